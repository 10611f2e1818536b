"""A worker may play only if its pgsim is the one that asked."""

from collections.abc import Callable
from functools import cache

from pgsim.errors import PgsimError


def release_reporter() -> Callable[[], str]:
    """Return a function that names the pgsim of whichever process calls it.

    It is nested so that it is pickled whole, and runs on a worker with any pgsim or none.
    """

    def release() -> str:
        try:
            from pgsim import version
            from pgsim.core.behaviour import behaviour
        except ImportError:
            return "no working pgsim"
        return f"pgsim {version.__version__} (engine {behaviour()})"

    return release


own_release = cache(release_reporter())


def check_release(worker: str, found: str, wanted: str) -> None:
    """Refuse a worker whose games could differ from ours."""
    if found != wanted:
        raise PgsimError(
            f"The worker {worker} has {found}, but this run uses {wanted}. Install the same on every worker."
        )
