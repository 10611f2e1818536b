"""Each seat's chances in a position."""
