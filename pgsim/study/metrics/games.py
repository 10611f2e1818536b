"""One cell's games from one chunk of a study, as the arrays that the metrics are written in."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pgsim.model.setup import Setup

Array = NDArray[Any]

SEAT_COLUMNS = ["win", "start_order", "strategy", "step2_place"]


class Games:
    """Whole deals of one cell. `games["rounds"]` has a value a game; `games.seats(...)` a row a game."""

    def __init__(self, setup: Setup, games: pl.DataFrame, seats: pl.DataFrame) -> None:
        self.setup = setup
        self.rotations = setup.rotations
        self.deals = games.height // self.rotations
        self._games = games
        self._seats = seats

    def __len__(self) -> int:
        return self._games.height

    def __getitem__(self, column: str) -> Array:
        return self._games[column].to_numpy()

    def seats(self, column: str) -> Array:
        """A column of the seats, by game and seat."""
        return self._seats[column].to_numpy().reshape(-1, self.setup.players)

    @cached_property
    def finished(self) -> Array:
        """Whether each game came to its end."""
        return self["finished"]

    def reached(self, step: int) -> Array:
        """Whether each game came to that Step."""
        return self[f"step{step}_round"] > 0

    def win_where(self, column: str, *values: int) -> Array:
        """The share of each game that went to the seats whose `column` is one of `values`."""
        seat, game, share = self._winners
        chosen = np.isin(self.seats(column).ravel()[seat], values, kind="sort")
        return np.bincount(game, share * chosen, len(self))

    def by_deal(self, values: Array) -> Array:
        """The sums over each deal's games."""
        if self.rotations == 1:
            return values
        return np.asarray(values.reshape(self.deals, self.rotations) @ np.ones(self.rotations))

    @cached_property
    def _winners(self) -> tuple[Array, Array, Array]:
        """The row, the game and the share of each winner: most seats can then be passed over."""
        win = self.seats("win").ravel()
        seat = np.flatnonzero(win > 0)
        return seat, seat // self.setup.players, win[seat]
