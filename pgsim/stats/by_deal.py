"""The mean of any column, with an interval that takes the deal, not the row, as the unit."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from pgsim.stats.intervals import FEWEST_DEALS, floats, with_intervals
from pgsim.study.metrics.possible import ANYTHING, RangeByRow


def mean_by_deal(
    frame: pl.DataFrame,
    value: str,
    by: Sequence[str] = (),
    *,
    share: bool = False,
    within: RangeByRow = ANYTHING,
    simultaneous: bool = False,
) -> pl.DataFrame:
    """The mean of `value` for each level of `by`: `estimate`, `low`, `high`, `se`, `deals` and `rows`.

    `frame` has a `deal` column; null values are left out. A `share` lies between 0 and 1, and anything
    `within` its range. With `simultaneous`, all the intervals hold at once, and a row of few deals has none.
    """
    return means(moments(frame, value, by), by, share=share, within=within, simultaneous=simultaneous)


def moments(frame: pl.DataFrame | pl.LazyFrame, value: str, by: Sequence[str]) -> pl.DataFrame:
    """All that `means` needs of `frame`. The moments of different deals can be `pooled`."""
    measured = pl.col(value).cast(pl.Float64).fill_nan(None)
    total, rows = pl.col("total"), pl.col("rows")
    deals = (
        frame.lazy()
        .filter(measured.is_not_null())
        .group_by(*by, "deal")
        .agg(total=measured.sum(), rows=pl.len().cast(pl.Int64))
    )
    sums = [
        total.sum(),
        rows.sum(),
        pl.len().cast(pl.Int64).alias("deals"),
        (total * total).sum().alias("total_total"),
        (total * rows).sum().alias("total_rows"),
        (rows * rows).sum().alias("rows_rows"),
    ]
    return (deals.group_by(by).agg(sums) if by else deals.select(sums)).collect()


def pooled(parts: Iterable[pl.DataFrame], by: Sequence[str]) -> pl.DataFrame:
    """The moments of several sets of deals as one."""
    return pl.concat(parts).group_by(by).sum()


def means(
    sums: pl.DataFrame,
    by: Sequence[str],
    *,
    share: ArrayLike = False,
    within: RangeByRow = ANYTHING,
    simultaneous: bool,
    alike: bool = True,
) -> pl.DataFrame:
    """The table of `mean_by_deal`, from `moments`. Rows are `alike` if they measure the same thing."""
    rows, deals = pl.col("rows").cast(pl.Float64), pl.col("deals")
    mean = pl.col("total") / rows
    squares = pl.col("total_total") - 2 * mean * pl.col("total_rows") + mean**2 * pl.col("rows_rows")
    table = (sums.sort(by, nulls_last=True) if by else sums).select(
        *by,
        "deals",
        "rows",
        estimate=mean,
        variance=squares.clip(0) / rows**2 * deals / (deals - 1),
        grain=1 / rows,
        lowest=within[0],
        highest=within[1],
    )
    table = _together(table, share, alike) if simultaneous else with_intervals(table, share=share)
    return table.select(*by, "estimate", "low", "high", "se", "deals", "rows")


def _together(table: pl.DataFrame, share: ArrayLike, alike: bool) -> pl.DataFrame:
    """Among many rows, some have met none of their rare deals, and so seem surer than they are.

    Such a deal is taken to lie a standard deviation out: the row's own, or that of rows `alike` if larger.
    """
    variance, deals = floats(table, "variance", "deals")
    enough = deals >= FEWEST_DEALS
    of_a_deal = variance * deals
    usual = np.average(of_a_deal[enough], weights=deals[enough]) if alike and enough.any() else 0
    jump = np.sqrt(np.maximum(of_a_deal, usual)) / np.maximum(deals, 1)
    table = with_intervals(table, share=share, comparisons=enough.sum(), jump=jump)
    return table.with_columns(pl.when(pl.col("deals") >= FEWEST_DEALS).then(pl.col("low", "high")))
