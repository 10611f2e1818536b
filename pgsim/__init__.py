"""A Monte Carlo balance laboratory for the board game Power Grid.

results = pgsim.run("discount-token", games=10_000)
results.effects
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pgsim.version import __version__ as __version__

# Each name is imported when it is first used, so that the command line starts quickly.
_EXPORTS = {
    "InputError": "pgsim.errors",
    "PgsimError": "pgsim.errors",
    "Player": "pgsim.core.player",
    "Results": "pgsim.results",
    "Study": "pgsim.study.spec",
    "load": "pgsim.api",
    "run": "pgsim.api",
}

if TYPE_CHECKING:
    from pgsim.api import load as load
    from pgsim.api import run as run
    from pgsim.core.player import Player as Player
    from pgsim.errors import InputError as InputError
    from pgsim.errors import PgsimError as PgsimError
    from pgsim.results import Results as Results
    from pgsim.study.spec import Study as Study
else:
    __all__ = list(_EXPORTS)

    def __getattr__(name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'pgsim' has no attribute {name!r}")
        return getattr(import_module(_EXPORTS[name]), name)

    def __dir__() -> list[str]:
        return [*_EXPORTS, "__version__"]
