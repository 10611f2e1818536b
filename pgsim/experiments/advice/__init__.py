"""The best moves in a position, and the most that is worth paying at an auction."""
