"""The compiled rules engine and players, and the Python that feeds and reads them."""
