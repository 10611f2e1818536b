"""Turns a study's stored rows into estimates, effects and statistics."""
