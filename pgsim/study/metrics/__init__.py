"""What is measured of a game: the `Metric` type, the built-in metrics, and the user's own."""
