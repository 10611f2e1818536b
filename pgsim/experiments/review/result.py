"""What a review has found."""

from dataclasses import dataclass

import polars as pl

from pgsim.game.records.files import Record
from pgsim.model.setup import Setup

CHANCES = {"round": int, "move": int, "seat": int, "win_share": float, "low": float, "high": float}
MISTAKES = {
    **{"round": int, "move": int, "seat": int, "played": str, "better": str},
    **{"cost": float, "low": float, "high": float},
}


@dataclass(frozen=True)
class Review:
    """A move is numbered within its round, from 1. Win shares, and losses of them, are from 0 to 1."""

    record: Record  # it may stop at any move, and list only the cards seen
    setup: Setup
    names: tuple[str, ...]  # by seat
    chances: pl.DataFrame  # a row for each seat just after `move`; move 0 of round 1 is the start
    mistakes: pl.DataFrame  # worst first. `move` is the decision's first; the texts are `what-if`'s
    decisions: int  # how many were judged
    seed: int
