"""What is measured of a game: the `Metric` type, and the table of built-in metrics."""
