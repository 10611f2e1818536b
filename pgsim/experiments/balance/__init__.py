"""The search for rule values that meet a target."""
