"""Shares a replica's CPU time, memory, watches and streams between its callers."""
