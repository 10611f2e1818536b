"""What people read. Each report is a `Document`, which terminal.py and html.py render."""
