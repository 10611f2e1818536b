"""Reads, writes and replays game records."""
