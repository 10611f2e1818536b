"""Search: compares a few whole-turn moves by playing each out."""
