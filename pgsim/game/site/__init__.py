"""Turns games saved from boardgamers.space into records."""
