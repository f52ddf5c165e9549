"""The API, independent of any transport."""
