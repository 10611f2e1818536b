"""What a comparison of stored results says."""
