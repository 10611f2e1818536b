"""A folder of results on disk: its manifest, its Parquet files, and reading them back."""
