"""The learned player: a small network judges the table after each of a few whole-turn moves."""
