"""Measures the bots' strength and speed. Run it with `make bench-bots`."""
