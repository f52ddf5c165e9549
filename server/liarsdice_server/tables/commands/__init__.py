"""What each call does to a table."""
