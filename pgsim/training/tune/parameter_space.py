"""The parameters that tuning may move, and the strategy at each point."""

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
from pgsim.training.tune.scoring import Vector

PROBE_GAMES = (10, 200)


@dataclass(frozen=True)
class ParameterSpace:
    """The parameters that may move, each scaled so that its range is 0 to 1."""

    start: Strategy
    names: tuple[str, ...]

    @cached_property
    def _ranges(self) -> tuple[Vector, Vector]:
        chosen = [parameters()[name] for name in self.names]
        low, high = np.array([(each.low, each.high) for each in chosen], float).T
        return low, high - low

    @property
    def origin(self) -> Vector:
        """The start's point."""
        low, width = self._ranges
        values: Vector = np.array([self.start.parameters[name] for name in self.names], float)
        return (values - low) / width

    def strategy(self, point: Vector) -> Strategy:
        """The strategy nearest to a point."""
        low, width = self._ranges
        values = np.rint(low + width * point.clip(0, 1)).astype(int).tolist()
        return with_parameters(self.start, dict(zip(self.names, values, strict=True)))


def with_parameters(strategy: Strategy, changes: Mapping[str, int]) -> Strategy:
    """The strategy, with some parameters set."""
    return replace(strategy, parameters=FrozenDict({**strategy.parameters, **changes}))


def relevant_parameters(start: Strategy, setup: Setup, held: Sequence[str] = ()) -> tuple[str, ...]:
    """The tunable parameters that change some game here. The others would only drift.

    They are tried in a middling strategy too, as the start may have switched a whole idea off.
    """
    tunable = [each for each in parameters().values() if each.tuned and each.name not in held]
    probe = replace(start, kind="heuristic", python=None)
    middling = with_parameters(probe, {each.name: each.middle for each in tunable})
    irrelevant = tunable
    for games, strategy in product(PROBE_GAMES, (probe, middling)):
        usual = _outcomes(setup, strategy, games)
        irrelevant = [
            each
            for each in irrelevant
            if all(
                _outcomes(setup, with_parameters(strategy, {each.name: value}), games) == usual
                for value in (each.low, each.high)
            )
        ]
    return tuple(each.name for each in tunable if each not in irrelevant)


def _outcomes(setup: Setup, strategy: Strategy, games: int) -> str:
    return signature(Simulator(setup.with_strategies([strategy])).play(0, 0, games))
