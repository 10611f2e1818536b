"""Position files: what lies on a real table, with no history."""
