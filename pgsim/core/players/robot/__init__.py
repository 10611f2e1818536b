"""The robot: fixed rules of thumb, the baseline for strength and speed."""
