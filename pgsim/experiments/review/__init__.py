"""A recorded game judged move by move."""
