"""A game with its players, credentials and clocks. Pure: time and randomness are arguments."""
