"""Makes the findings, the strategy guide and the README's result from real games, and runs the notebooks."""
