"""Experiments that fork or vary games. They return tables and facts, and print nothing."""
