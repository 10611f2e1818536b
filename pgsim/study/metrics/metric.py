"""What a metric is: a ratio of two sums over games, with the words and the unit to report it in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
import polars as pl

from pgsim.model.setup import Setup
from pgsim.stats.possible import COUNT, Range
from pgsim.study.metrics.games import Array, Games

SHARE = "share"


def _always(*setups: Setup) -> bool:
    return True


@dataclass(frozen=True)
class Metric:
    """The sum of `value` over the games that count, divided by the sum of `per`."""

    name: str
    label: str  # for a table's row or a chart's title
    meaning: str
    unit: str
    smallest_effect: float  # of interest, in `unit`, unless the study sets another
    change: str  # a difference in words: {} is its size, and [up|down] its direction
    columns: tuple[str, ...]  # all that `value` and `per` read, such as "rounds" or "seats.win"
    value: Callable[[Games], Array] | None = None  # for each game; if not given, the first of `columns`
    per: Callable[[Games], Array] = attrgetter("finished")  # a whole number: 0 if the game does not count
    limits: Callable[[Setup], Range] = lambda _: COUNT  # what the rules allow
    applies: Callable[[Setup], bool] = _always  # false where it has no value
    varies: Callable[[Setup], bool] = _always  # false where the rules fix its value
    wanted: Callable[[Setup, Setup], bool] = _always  # a study shows it if so for an arm and its baseline
    has_par: bool = False  # it goes with 1 / players, so other player counts are not compared with it
    has_histogram: bool = False  # its value is a small whole number, whose distribution is kept
    counts_rule: bool = False  # it shows how often a rule acts, and so is no finding about play
    strategy: str = ""  # the one whose win share it is
    family: str = ""  # a name that stands for it and its like in a study's settings
    family_label: str = ""  # for running text that speaks of them all

    @property
    def is_share(self) -> bool:
        """Whether it lies between 0 and 1."""
        return self.unit == SHARE

    def possible(self, setup: Setup) -> Range:
        """The least and the most that it can be."""
        lowest, highest = self.limits(setup)
        return lowest, min(highest, 1) if self.is_share else highest

    def measure(self, games: Games) -> tuple[Array, Array]:
        """What each game adds above and below the line."""
        per = self.per(games)
        return (self.value(games) if self.value else games[self.columns[0]]) * (per > 0), per

    def by_game(self, games: Games) -> pl.DataFrame:
        """The same as the columns `value` and `per`, with each game's `deal`."""
        value, per = self.measure(games)
        return pl.DataFrame(
            {"deal": np.arange(len(games)) // games.setup.rotations, "value": value, "per": per}
        )


def columns_of(metrics: Iterable[Metric]) -> set[str]:
    """What must be read to measure them."""
    return {"finished"}.union(*(metric.columns for metric in metrics))
