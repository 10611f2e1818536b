"""One game from Python: playing it, seeing it, recording it and telling it."""
