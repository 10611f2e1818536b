"""The heuristic: rules of thumb with parameters. `balanced` and its styles are presets of it."""
