"""Checks a map and a deck as their designer would."""
