"""Searches for strong parameters of the heuristic player."""
