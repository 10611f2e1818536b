"""The report of each experiment: its sentences, tables and chart."""
