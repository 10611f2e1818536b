"""Game records: JSON Lines, one game a line. Reading, writing, replaying and telling them."""
