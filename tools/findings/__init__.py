"""Makes docs/findings.md from real runs, and stores the notebooks' outputs."""
