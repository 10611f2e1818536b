"""What people read of a study: the terminal tables, the charts and the page."""
