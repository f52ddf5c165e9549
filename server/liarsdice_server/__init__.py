"""The Liar's Dice engine and its server."""
