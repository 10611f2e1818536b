"""The one path from pgsim to many cores or many machines, and what the user sees meanwhile."""

from pgsim.parallel.feedback import notice, progress
from pgsim.parallel.pool import workers
from pgsim.parallel.tasks import map_unordered, pieces, stop_event

__all__ = ["map_unordered", "notice", "pieces", "progress", "stop_event", "workers"]
