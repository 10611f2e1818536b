"""Plays variants of a game, and keeps only the sums that some metrics need."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import ceil

import polars as pl

from pgsim.game.simulator import Simulator
from pgsim.model.setup import Setup
from pgsim.parallel import map_unordered, pieces, stop_event
from pgsim.stats.by_deal import means, moments
from pgsim.study.metrics.games import Games
from pgsim.study.metrics.metric import Metric, columns_of

TASK_GAMES = 10_000
PYTHON_TASK_GAMES = 200

VariantDeals = tuple[Setup, range]  # a variant, and the deals to play it on


def play_variants(
    runs: Sequence[VariantDeals], metrics: Sequence[Metric], seed: int, advance: Callable[[int], None]
) -> list[pl.DataFrame]:
    """For each run, a row of moments for each metric. Those of other deals can be added to them."""
    processes = any(setup.runs_python for setup, _ in runs)
    tasks = _tasks(runs, PYTHON_TASK_GAMES if processes else TASK_GAMES)
    sums = dict[int, pl.DataFrame]()
    for index, games, found in map_unordered(partial(_play, metrics, seed), tasks, processes=processes):
        sums[index] = found + sums.get(index, 0)
        advance(games)
    return [sums[index] for index in sorted(sums)]


def estimates(
    sums: pl.DataFrame, metrics: Sequence[Metric], setup: Setup, simultaneous: bool
) -> pl.DataFrame:
    """A row for each metric's sums: `estimate`, `low`, `high` and `se`, null where no game counts."""
    ends = pl.DataFrame([m.possible(setup) for m in metrics], {"least": float, "most": float}, orient="row")
    return means(
        sums.hstack(ends).with_row_index("metric"),
        ["metric"],
        share=[metric.is_share for metric in metrics],
        within=(pl.col("least"), pl.col("most")),
        simultaneous=simultaneous,
        alike=False,
    ).select("estimate", "low", "high", "se")


def _tasks(runs: Sequence[VariantDeals], games: int) -> Iterator[tuple[int, Setup, range]]:
    for index, (setup, deals) in enumerate(runs):
        yield from ((index, setup, piece) for piece in pieces(deals, ceil(games / setup.rotations)))


def _play(
    metrics: Sequence[Metric], seed: int, task: tuple[int, Setup, range]
) -> tuple[int, int, pl.DataFrame]:
    index, setup, deals = task
    count = len(deals) * setup.rotations
    rows = Simulator(setup).play(seed, deals.start * setup.rotations, count, stop=stop_event())
    games = Games.of(rows, columns_of(metrics))
    return index, count, pl.concat(moments(metric.by_game(games), "value", [], "per") for metric in metrics)
