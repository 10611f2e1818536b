"""The report of a study: its sentences, its tables, and the documents made of them."""
