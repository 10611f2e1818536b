"""The frozen types that describe a game."""
