"""The compiled rules and players. Cython alone."""
