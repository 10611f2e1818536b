"""The axis on which a game's chances are drawn: one place for each round's opening and each move."""

from bisect import bisect_right
from collections.abc import Iterable

import polars as pl

from pgsim.experiments.review.result import Review
from pgsim.game.records.turns import Turn


class Timeline:
    """Places count from 0, the opening of round 1."""

    def __init__(self, turns: Iterable[Turn]) -> None:
        self._moves = [(turn.round, turn.number) for turn in turns]
        self.last = len(self._moves) - 1
        self.openings = [place for place, (_, number) in enumerate(self._moves) if not number]

    def after(self, round: int, move: int) -> int:
        """The place just after a move."""
        return max(bisect_right(self._moves, (round, move)) - 1, 0)

    def before(self, round: int, move: int) -> int:
        """The place at which a move was chosen."""
        return self.after(round, move - 1)

    def chances(self, review: Review, seat: int) -> list[tuple[int, float, float, float]]:
        """A seat's place, win share, low and high in order, wherever they are known."""
        rows = review.chances.filter(pl.col("win_share").is_finite(), seat=seat).sort("round", "move")
        ends = pl.col("low", "high").fill_nan(None).fill_null(pl.col("win_share"))
        columns = rows.select("round", "move", "win_share", ends).iter_rows()
        return [(self.after(round, move), share, low, high) for round, move, share, low, high in columns]
