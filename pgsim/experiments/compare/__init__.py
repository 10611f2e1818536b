"""Stored studies and playtests side by side, without playing."""
