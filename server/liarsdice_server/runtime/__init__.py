"""Runs games: transactions, matchmaking, timers, watches and webhooks."""
