"""The run loop: plays what a folder of results lacks, with tuning and analysis at its call."""
