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
    "View": "pgsim.core.view",
    "balance": "pgsim.lab.balance",
    "load": "pgsim.api",
    "run": "pgsim.api",
    "value_cash": "pgsim.lab.value_rounds",
    "value_cities": "pgsim.lab.value_cities",
    "value_order": "pgsim.lab.value_rounds",
    "value_plants": "pgsim.lab.value_plants",
    "what_if": "pgsim.lab.what_if",
}

if TYPE_CHECKING:
    from pgsim.api import load as load
    from pgsim.api import run as run
    from pgsim.core.player import Player as Player
    from pgsim.core.view import View as View
    from pgsim.errors import InputError as InputError
    from pgsim.errors import PgsimError as PgsimError
    from pgsim.lab.balance import balance as balance
    from pgsim.lab.value_cities import value_cities as value_cities
    from pgsim.lab.value_plants import value_plants as value_plants
    from pgsim.lab.value_rounds import value_cash as value_cash
    from pgsim.lab.value_rounds import value_order as value_order
    from pgsim.lab.what_if import what_if as what_if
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
