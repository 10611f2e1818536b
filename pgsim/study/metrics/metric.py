"""What a metric is: a ratio of two sums over some `Games`, with the words and the unit to report it in."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pgsim.game.columns import Columns
from pgsim.game.simulator import Rows
from pgsim.model.setup import Setup
from pgsim.stats.possible import COUNT, Range
from pgsim.study.store.columns import compact, readable, table_and_name
from pgsim.study.store.parts import MAIN_TABLES

Array = NDArray[Any]
SHARE = "share"
PIECE_GAMES = 30_000  # whose rounds or auctions are in memory at once


class Tables(NamedTuple):
    """A cell's whole tables, for the metrics that need more than a few columns."""

    rows: Callable[[str, range, bool], pl.LazyFrame]  # of a table and some games; as users see them, if true
    detail: int  # games from this one on have no rounds and auctions


def tables_of(rows: Rows) -> Tables:
    """Those of games that have just been played."""

    def some(table: str, games: range, as_users_see: bool) -> pl.LazyFrame:
        frame = compact(0, [getattr(rows, table)]).lazy()
        frame = frame.filter(pl.col("game") >= games.start, pl.col("game") < games.stop)
        return readable(frame, rows.setup) if as_users_see else frame

    return Tables(some, sys.maxsize)


class Games:
    """Whole deals. `games["rounds"]` has a value for each game, and `games["seats.win"]` for each seat."""

    def __init__(self, setup: Setup, columns: Columns, tables: Tables | None = None) -> None:
        self.setup = setup
        self._columns = columns
        self._tables = tables
        self._worked_out: dict[object, Array] = {}
        self.finished = columns["finished"]

    @classmethod
    def of(cls, rows: Rows, columns: Iterable[str]) -> "Games":
        """Games that have just been played."""
        places = {column: table_and_name(column) for column in columns}
        return cls(
            rows.setup,
            {key: getattr(rows, table)[name] for key, (table, name) in places.items()},
            tables_of(rows),
        )

    def __len__(self) -> int:
        return len(self.finished)

    def __getitem__(self, column: str) -> Array:
        return self._columns[column]

    def rows(self, table: str, *, readable: bool = False) -> Iterator[pl.LazyFrame]:
        """These games' rows in any table, a few games at a time. Like `put`, it needs the column `game`."""
        if self._tables is None or not len(self):
            return
        games = range(int(self["game"][0]), int(self["game"][-1]) + 1)
        size = len(games)
        if table not in MAIN_TABLES:
            games, size = range(games.start, min(games.stop, self._tables.detail)), PIECE_GAMES
        for start in range(0, len(games), size):
            yield self._tables.rows(table, games[start : start + size], readable)

    def put(self, by_game: Array, games: Array, values: Array) -> None:
        """Write values into an array of these games, by the games' numbers. Other games are passed over."""
        places = np.searchsorted(self["game"], games).clip(max=len(self) - 1)
        own = self["game"][places] == games
        by_game[places[own]] = values[own]

    def once(self, work_out: Callable[["Games"], Array]) -> Array:
        """What a function gives for these games, however often it is asked for."""
        if work_out not in self._worked_out:
            self._worked_out[work_out] = work_out(self)
        return self._worked_out[work_out]

    def win_where(self, column: str, *values: int) -> Array:
        """The share of each game that went to the seats whose `column` is one of `values`."""
        seat, game, share = self._winners
        return np.bincount(game, share * np.isin(self[column][seat], values, kind="sort"), len(self))

    def by_deal(self, values: Array) -> Array:
        """The sums over each deal's games."""
        rotations = self.setup.rotations
        return values if rotations == 1 else values.reshape(-1, rotations) @ np.ones(rotations)

    @cached_property
    def _winners(self) -> tuple[Array, Array, Array]:
        """The row, the game and the share of each winner: most seats can then be passed over."""
        seat = np.flatnonzero(self["seats.win"] > 0)
        return seat, seat // self.setup.players, self["seats.win"][seat]


def from_values(
    values: Callable[[Games], Array], per: str = "finished"
) -> tuple[Callable[[Games], Array], Callable[[Games], Array]]:
    """A metric's `value` and `per`, from a figure for each game that is NaN where the game does not count."""
    return (
        lambda games: np.nan_to_num(games.once(values)),
        lambda games: games[per] * (games.finished & ~np.isnan(games.once(values))),
    )


def _always(*setups: Setup) -> bool:
    return True


@dataclass(frozen=True)
class Metric:
    """The sum of `value` over the games that count, divided by the sum of `per`."""

    name: str
    label: str  # for a table's row or a chart's title
    meaning: str
    unit: str
    smallest_effect: float  # of interest, in `unit`, unless the study sets another; NaN: see `analyse`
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
    needs_detail: bool = False  # it reads the rounds or auctions, so only the first `detail` games count
    fractional: bool = False  # it is no count or share, and may vary by far less than 1
    added: bool = False  # the user defined it, or asked for it by name
    names_players: bool = False  # it reads who plays, so that other players cannot check it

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
