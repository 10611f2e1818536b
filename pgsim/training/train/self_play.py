"""The games of a training: who sits at each table, and how its games become samples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from pgsim.game.samples import Samples, Sampling
from pgsim.game.simulator import Simulator
from pgsim.loading.strategy import DEFAULT, resolve_strategy
from pgsim.model.frozen import FrozenDict
from pgsim.model.network import Network
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy

TASK_GAMES = 12
HEURISTIC_SEATS = 0.15  # of the rivals in self-play, so that it keeps meeting other habits than its own
HEURISTICS = (DEFAULT, DEFAULT, DEFAULT, "bargainer", "builder", "hoarder", "staller", "tycoon")
WATCHING = Sampling(keep=20, gifts=15, trace_decay=0.95)
PLAYING = Sampling(keep=50, gifts=15, trace_decay=0.75)


@dataclass(frozen=True)
class Task:
    """A few games at one table, whose first strategy is the learner's."""

    number: int
    table: Setup
    teacher: Network
    sampling: Sampling
    seed: int

    def play(self) -> tuple[int, Samples]:
        """What a worker runs."""
        deals = range(self.number * TASK_GAMES, (self.number + 1) * TASK_GAMES)
        return self.number, Simulator(self.table).sample(self.seed, deals, self.teacher, self.sampling)


@dataclass(frozen=True)
class SelfPlay:
    """Each task draws one of `tables`, whose first strategy has the learner's parameters."""

    tables: Sequence[Setup]
    opponent: Strategy | None
    seed: int

    def task(self, number: int, network: Network, noise: int | None) -> Task:
        """With no noise given, the network only watches the heuristics, as it cannot yet play."""
        random = np.random.default_rng([self.seed, number])
        table = self.tables[int(random.integers(len(self.tables)))]
        heuristics = [_preset(name, table.players) for name in random.choice(HEURISTICS, table.players)]
        if noise is None:
            return Task(number, table.with_strategies(heuristics), network, WATCHING, self.seed)
        parameters = FrozenDict({**table.strategies[0].parameters, "noise": noise})
        learner = replace(
            table.strategies[0], kind="learned", network=network, parameters=parameters, python=None
        )
        rivals = [
            self.opponent or (each if random.random() < HEURISTIC_SEATS else learner) for each in heuristics
        ]
        return Task(number, table.with_strategies([learner, *rivals[1:]]), network, PLAYING, self.seed)


_preset = cache(resolve_strategy)
