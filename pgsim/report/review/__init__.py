"""The reports of `pgsim review`: a page to step through, and a short text."""
