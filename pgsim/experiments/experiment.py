"""Hands fresh deals to the workers to fork, and gathers what they find."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from pgsim.experiments.forks import Fork, fork_deals
from pgsim.game.player_checks import warn_if_unrepeatable, warn_of_misspelt_methods
from pgsim.game.simulator import Simulator
from pgsim.loading.record_header import record_header
from pgsim.loading.setup import Game, as_setup
from pgsim.loading.values import parse_seed
from pgsim.parallel import map_unordered, pieces, progress
from pgsim.parallel.budget import games_to_play, task_size
from pgsim.stats import possible
from pgsim.stats.by_deal import means, moments, pooled

TASK_DEALS = 100
SURVEY_GAMES = 1500
MOST_ROUNDS = 20

Tables = dict[str, pl.DataFrame]


def estimated(sums: pl.DataFrame, value: str, by: Sequence[str]) -> pl.DataFrame:
    """A table from the moments of `value`, which is a `win` share or else a gain in one."""
    return means(sums, by, share=value == "win", within=possible.GAIN, simultaneous=True).drop("rows")


class Experiment:
    """The games of one set-up and seed. Each call takes deals that no earlier call has seen."""

    def __init__(self, game: Game, games: int, seed: int) -> None:
        self.setup = as_setup(game)
        self.games = games_to_play(games, self.setup)
        self.seed = parse_seed(seed)
        self._deals = 0
        warn_of_misspelt_methods(self.setup.strategies)
        warn_if_unrepeatable([self.setup], self.seed)

    @property
    def forked(self) -> int:
        """How many games have been taken."""
        return self._deals * self.setup.rotations

    def rows(self, fork: Fork, columns: Mapping[str, type], games: int, label: str) -> pl.DataFrame:
        """What `fork` yields for so many games, with their `deal`."""
        return pl.concat(self._batches(fork, columns, games, label)).sort("deal", maintain_order=True)

    def estimates(
        self,
        fork: Fork,
        columns: Mapping[str, type],
        games: int,
        wanted: Sequence[tuple[str, Sequence[str]]],
    ) -> list[pl.DataFrame]:
        """For each (value, keys), the value's mean by those keys, with simultaneous intervals."""
        sums: list[list[pl.DataFrame]] = [[] for _ in wanted]
        for batch in self._batches(fork, columns, games, "Forking"):
            for parts, (value, by) in zip(sums, wanted, strict=True):
                parts[:] = [pooled([*parts, moments(batch, value, by)], by)]
        return [estimated(parts[0], value, by) for parts, (value, by) in zip(sums, wanted, strict=True)]

    def _batches(
        self, fork: Fork, columns: Mapping[str, type], games: int, label: str
    ) -> Iterator[pl.DataFrame]:
        rotations = self.setup.rotations
        deals = range(self._deals, self._deals + -(-games // rotations))
        self._deals = deals.stop
        tasks = pieces(deals, task_size(TASK_DEALS, self.setup))
        # Most of the time between playouts is Python's, so threads would queue for it.
        done = map_unordered(partial(fork_deals, self.setup, self.seed, fork), tasks, processes=True)
        with progress(len(deals) * rotations, label) as advance:
            for played, rows in done:
                advance(played)
                yield pl.DataFrame(rows, {"deal": int, **columns}, orient="row")

    @cached_property
    def lengths(self) -> np.ndarray:
        """The rounds of some plain games, to plan by; 0 for one that is unfinished."""
        games = Simulator(self.setup).play(self.seed, 0, min(self.games, SURVEY_GAMES)).games
        return np.asarray(games["rounds"] * games["finished"])

    @property
    def unfinished(self) -> float:
        """The share of games that stop at the round limit."""
        return float(np.mean(self.lengths == 0))

    def last_round(self, share: float) -> int:
        """The last round that this share of games reaches."""
        lengths = np.where(self.lengths > 0, self.lengths, self.setup.rules.round_limit)
        return min(int(np.quantile(lengths, 1 - share, method="lower")), MOST_ROUNDS)

    def facts(self) -> dict[str, Any]:
        """What was played, as JSON data."""
        strategies = [strategy.name for strategy in self.setup.strategies]
        game = record_header(self.setup)
        return {"game": game, "strategies": strategies, "seed": self.seed, "games": self.forked}
