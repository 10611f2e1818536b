"""Is a place in the first player order favoured?"""

import polars as pl

from pgsim.stats.intervals import with_intervals
from pgsim.stats.verdicts import judge
from pgsim.study.analysis.summary import Summary, with_keys
from pgsim.study.metrics.builtin import BY_ORDER
from pgsim.study.store.result_store import ResultStore


def win_by_order(stored: ResultStore, summary: Summary) -> pl.DataFrame:
    """Win share by first order in each cell, with a verdict on its distance from `par`.

    The intervals of a cell are simultaneous, and the verdicts are adjusted over the whole table.
    """
    wanted = [
        (
            metric.name,
            {cell.index: 1},
            cell.index,
            place,
            cell.setup.players,
            summary.metrics[metric.name].smallest_effect,
        )
        for cell in stored.cells
        for place, metric in enumerate(BY_ORDER[: cell.setup.players], start=1)
    ]
    table = summary.moments.contrasts(wanted, cell=int, start_order=int, players=int, smallest_effect=float)
    table = with_intervals(table, share=True, comparisons=table["players"]).with_columns(
        par=1 / table["players"]
    )
    # The test is of par, so it takes the error that a share at par has, if that is the larger.
    par = pl.col("par")
    at_par = (par * (1 - par) / pl.col("games")).sqrt()
    tests = judge(table.with_columns(estimate=pl.col("estimate") - par, se=pl.max_horizontal("se", at_par)))
    figures = table.select("cell", "start_order", "estimate", "low", "high", "games", "par")
    return with_keys(stored, figures.hstack(tests.select("p_adjusted", "verdict")))
