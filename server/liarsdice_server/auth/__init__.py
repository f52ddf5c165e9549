"""Turns a credential into a caller."""
