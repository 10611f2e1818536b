"""Plays variants of a game, and keeps only the sums that some metrics need."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil

import numpy as np
import polars as pl

from pgsim.game.simulator import Simulator
from pgsim.model.setup import Setup
from pgsim.parallel import map_unordered, pieces, stop_event
from pgsim.stats.by_deal import means
from pgsim.stats.intervals import Floats
from pgsim.study.metrics.games import SEAT_COLUMNS, Games
from pgsim.study.metrics.metric import Metric

TASK_GAMES = 10_000
PYTHON_TASK_GAMES = 200
SUMS = ("total", "rows", "deals", "total_total", "total_rows", "rows_rows")  # the moments of `by_deal`

Trial = tuple[Setup, range]  # a variant, and the deals to play it on


def play_trials(
    trials: Sequence[Trial], metrics: Sequence[Metric], seed: int, advance: Callable[[int], None]
) -> list[Floats]:
    """For each trial, a row of SUMS for each metric. Those of other deals can be added to them."""
    processes = any(setup.runs_python for setup, _ in trials)
    tasks = _tasks(trials, PYTHON_TASK_GAMES if processes else TASK_GAMES)
    sums = [np.zeros((len(metrics), len(SUMS))) for _ in trials]
    for index, games, found in map_unordered(partial(_play, metrics, seed), tasks, processes=processes):
        sums[index] += found
        advance(games)
    return sums


def estimates(sums: Floats, metrics: Sequence[Metric], setup: Setup, simultaneous: bool) -> pl.DataFrame:
    """A row for each metric's sums: `estimate`, `low`, `high` and `se`, null where no game counts."""
    ends = pl.DataFrame([m.possible(setup) for m in metrics], {"least": float, "most": float}, orient="row")
    return means(
        pl.DataFrame(sums, SUMS, orient="row").hstack(ends).with_row_index("metric"),
        ["metric"],
        share=[metric.is_share for metric in metrics],
        within=(pl.col("least"), pl.col("most")),
        simultaneous=simultaneous,
        alike=False,
    ).select("estimate", "low", "high", "se")


def _tasks(trials: Sequence[Trial], games: int) -> Iterator[tuple[int, Setup, range]]:
    for index, (setup, deals) in enumerate(trials):
        yield from ((index, setup, piece) for piece in pieces(deals, ceil(games / setup.rotations)))


def _play(metrics: Sequence[Metric], seed: int, task: tuple[int, Setup, range]) -> tuple[int, int, Floats]:
    index, setup, deals = task
    count = len(deals) * setup.rotations
    rows = Simulator(setup).play(seed, deals.start * setup.rotations, count, stop=stop_event())
    games = Games(
        setup, pl.DataFrame(rows.games), pl.DataFrame({name: rows.seats[name] for name in SEAT_COLUMNS})
    )
    sums = []
    for metric in metrics:
        total, per = (games.by_deal(values).astype(float) for values in metric.measure(games))
        products = (np.sum(a * b) for a, b in ((total, total), (total, per), (per, per)))
        sums.append([total.sum(), per.sum(), np.count_nonzero(per), *products])
    return index, count, np.array(sums)
