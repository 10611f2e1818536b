"""Some games of one set-up, as the arrays that metrics are written in."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.game.columns import Columns
from pgsim.game.simulator import Rows
from pgsim.model.setup import Setup
from pgsim.study.store.columns import table_and_name

Array = NDArray[Any]


class Games:
    """Whole deals. `games["rounds"]` has a value for each game, and `games["seats.win"]` for each seat."""

    def __init__(self, setup: Setup, columns: Columns) -> None:
        self.setup = setup
        self._columns = columns
        self.finished = columns["finished"]

    @classmethod
    def of(cls, rows: Rows, columns: Iterable[str]) -> "Games":
        """Games that have just been played."""
        places = {column: table_and_name(column) for column in columns}
        return cls(rows.setup, {key: getattr(rows, table)[name] for key, (table, name) in places.items()})

    def __len__(self) -> int:
        return len(self.finished)

    def __getitem__(self, column: str) -> Array:
        return self._columns[column]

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
