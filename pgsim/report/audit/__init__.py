"""The report of `pgsim audit`."""
