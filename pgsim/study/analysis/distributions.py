"""How many finished games had each length, each winner's score and each margin."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import polars as pl

from pgsim.study.metrics.games import Games

COUNTED = ("rounds", "winner_powered", "margin", "step2_round", "step3_round")


class Distributions:
    """Counts by cell, metric and value. A Step that never came is counted at round 0."""

    def __init__(self) -> None:
        self._games: Counter[tuple[int, str, int]] = Counter()

    def add(self, chunk: Mapping[int, Games]) -> None:
        """Count a range of deals."""
        for index, games in chunk.items():
            for metric in COUNTED:
                counts = np.bincount(games[metric][games.finished])
                for value in np.flatnonzero(counts):
                    self._games[index, metric, int(value)] += int(counts[value])

    def frame(self) -> pl.DataFrame:
        """The counts so far: `cell`, `metric`, `value`, `games`."""
        rows = [(*key, games) for key, games in sorted(self._games.items())]
        return pl.DataFrame(rows, {"cell": int, "metric": str, "value": int, "games": int}, orient="row")
