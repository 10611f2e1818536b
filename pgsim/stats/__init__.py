"""Moments by deal, intervals, sequential tests and verdicts. Nothing here knows the game."""
