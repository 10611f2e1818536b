"""The parameters that a search may move, and the strategy at each point."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.strategy import parameters
from pgsim.model.frozen import FrozenDict
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.training.arena import Vector

PROBE_GAMES = (10, 200)


@dataclass(frozen=True)
class Space:
    """The parameters that may move, each scaled so that its range is 0 to 1."""

    start: Strategy
    names: tuple[str, ...]

    @cached_property
    def _ranges(self) -> tuple[Vector, Vector]:
        low, high = ranges_of(self.names)
        return low, high - low

    @property
    def origin(self) -> Vector:
        """The start's point."""
        low, width = self._ranges
        return (values_of(self.start, self.names) - low) / width

    def strategy(self, point: Vector) -> Strategy:
        """The strategy nearest to a point."""
        low, width = self._ranges
        return with_values(self.start, self.names, low + width * point.clip(0, 1))


def ranges_of(names: Sequence[str]) -> Vector:
    """These parameters' lowest values, and their highest."""
    return np.array([(parameters()[name].low, parameters()[name].high) for name in names], float).T


def values_of(strategy: Strategy, names: Sequence[str]) -> Vector:
    """The strategy's values of these parameters."""
    return np.array([strategy.parameters[name] for name in names], float)


def with_values(strategy: Strategy, names: Sequence[str], values: Vector) -> Strategy:
    """The strategy, with these parameters at the nearest whole numbers."""
    return with_parameters(strategy, dict(zip(names, np.rint(values).astype(int).tolist(), strict=True)))


def with_parameters(strategy: Strategy, changes: Mapping[str, int]) -> Strategy:
    """The strategy, with some parameters set."""
    return replace(strategy, parameters=FrozenDict({**strategy.parameters, **changes}))


def live_parameters(start: Strategy, setups: Sequence[Setup], held: Sequence[str] = ()) -> tuple[str, ...]:
    """The tunable parameters that change some game here. The others would only drift.

    They are tried in a middling strategy too, as the start may have switched a whole idea off.
    """
    tunable = [each for each in parameters().values() if each.tuned and each.name not in held]
    probe = replace(start, kind="heuristic", python=None)
    middling = with_parameters(probe, {each.name: each.middle for each in tunable})
    dead = tunable
    for games, setup, strategy in product(PROBE_GAMES, setups, (probe, middling)):
        usual = _outcomes(setup, strategy, games)
        dead = [
            each
            for each in dead
            if all(
                _outcomes(setup, with_parameters(strategy, {each.name: value}), games) == usual
                for value in (each.low, each.high)
            )
        ]
    return tuple(each.name for each in tunable if each not in dead)


def _outcomes(setup: Setup, strategy: Strategy, games: int) -> str:
    return signature(Simulator(setup.with_strategies([strategy])).play(0, 0, games))
