"""The package's version, in a module that the build can read without importing the rest."""

__version__ = "0.1.0"
