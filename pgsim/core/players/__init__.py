"""The compiled players, as inline Cython. They see the table and never the deck."""
