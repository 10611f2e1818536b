"""A Monte Carlo balance laboratory for the board game Power Grid.

results = pgsim.run("discount-token", games=10_000)
results.effects
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pgsim.version import __version__ as __version__

# Each name is imported when it is first used, so that the command line starts quickly.
_EXPORTS = {
    "Duel": "pgsim.training.duel",
    "InputError": "pgsim.errors",
    "PgsimError": "pgsim.errors",
    "PgsimWarning": "pgsim.notices",
    "PlayedGame": "pgsim.played_game",
    "Player": "pgsim.game.player",
    "Results": "pgsim.results",
    "Study": "pgsim.study.spec",
    "Tuning": "pgsim.training.tune.run",
    "View": "pgsim.game.view",
    "balance": "pgsim.experiments.balance.run",
    "duel": "pgsim.training.duel",
    "load": "pgsim.api",
    "play": "pgsim.played_game",
    "run": "pgsim.api",
    "tune": "pgsim.training.tune.run",
    "value_cash": "pgsim.experiments.value.rounds",
    "value_cities": "pgsim.experiments.value.cities",
    "value_order": "pgsim.experiments.value.rounds",
    "value_plants": "pgsim.experiments.value.plants",
    "what_if": "pgsim.experiments.what_if.chances",
}

if TYPE_CHECKING:
    from pgsim.api import load as load
    from pgsim.api import run as run
    from pgsim.errors import InputError as InputError
    from pgsim.errors import PgsimError as PgsimError
    from pgsim.experiments.balance.run import balance as balance
    from pgsim.experiments.value.cities import value_cities as value_cities
    from pgsim.experiments.value.plants import value_plants as value_plants
    from pgsim.experiments.value.rounds import value_cash as value_cash
    from pgsim.experiments.value.rounds import value_order as value_order
    from pgsim.experiments.what_if.chances import what_if as what_if
    from pgsim.game.player import Player as Player
    from pgsim.game.view import View as View
    from pgsim.notices import PgsimWarning as PgsimWarning
    from pgsim.played_game import PlayedGame as PlayedGame
    from pgsim.played_game import play as play
    from pgsim.results import Results as Results
    from pgsim.study.spec import Study as Study
    from pgsim.training.duel import Duel as Duel
    from pgsim.training.duel import duel as duel
    from pgsim.training.tune.run import Tuning as Tuning
    from pgsim.training.tune.run import tune as tune
else:
    __all__ = list(_EXPORTS)

    def __getattr__(name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'pgsim' has no attribute {name!r}")
        return getattr(import_module(_EXPORTS[name]), name)

    def __dir__() -> list[str]:
        return [*_EXPORTS, "__version__"]
