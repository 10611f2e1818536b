"""The master: search on top of the learned player."""
