"""A worker may play only if its pgsim is the one that asked."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pgsim.errors import PgsimError


def release_reporter() -> Callable[[], str]:
    """Return a function that names the pgsim of whichever process calls it.

    It is nested so that it is pickled whole, and runs on a worker with any pgsim or none.
    """

    def release() -> str:
        try:
            from pgsim import version
        except ImportError:
            return "no working pgsim"
        package, digest = Path(version.__file__).parent, hashlib.sha256()
        folders = ("data", "model", "loading", "core", "game")
        files = [path for folder in folders for path in (package / folder).rglob("*")]
        for path in sorted(files, key=Path.as_posix):
            if path.suffix in (".py", ".pyx", ".pxd", ".pxi", ".h", ".toml"):
                digest.update(path.read_text(encoding="utf-8").encode())
        return f"pgsim {version.__version__} (source {digest.hexdigest()[:16]})"

    return release


own_release = cache(release_reporter())


def check_release(worker: str, found: str, wanted: str) -> None:
    """Refuse a worker whose games could differ from ours."""
    if found != wanted:
        raise PgsimError(
            f"The worker {worker} has {found}, but this run uses {wanted}. Install the same on every worker."
        )
