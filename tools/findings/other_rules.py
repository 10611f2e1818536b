"""Moves a game in progress under other rules, so that a rule can be tested in the very same position."""

from functools import cache
from typing import Any

from pgsim.experiments.forks import RealGame
from pgsim.game.match import Match
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import as_setup

Changes = tuple[tuple[str, Any], ...]  # keys of a study's [game], with their values


def under_rules(game: RealGame, changes: Changes, key: int, **position: int) -> Match:
    """The game's position, with any of its fields replaced, in the default game with these changes."""
    simulator = _simulator(game.setup.strategies[0].name, game.match.view().zone, changes)
    return simulator.lay_out_position(game.match.position() | position, 0, key)


@cache
def _simulator(strategy: str, zone: tuple[str, ...], changes: Changes) -> Simulator:
    return Simulator(as_setup({"strategies": strategy, "zone": list(zone), **dict(changes)}))
