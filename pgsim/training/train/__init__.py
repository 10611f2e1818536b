"""Trains the learned player, by temporal differences in self-play."""
