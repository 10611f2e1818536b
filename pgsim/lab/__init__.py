"""Experiments that drive the core: duels, tuning, values and balancing."""
