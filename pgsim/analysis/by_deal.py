"""The mean of any column, with an interval that takes the deal, not the row, as the unit."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from pgsim.analysis.intervals import with_intervals


def mean_by_deal(
    frame: pl.DataFrame,
    value: str,
    by: Sequence[str] = (),
    *,
    share: bool = False,
    simultaneous: bool = False,
) -> pl.DataFrame:
    """The mean of `value` for each level of `by`: `estimate`, `low`, `high`, `se`, `deals` and `rows`.

    `frame` has a `deal` column; null values are left out. A `share` lies between 0 and 1. With
    `simultaneous`, all the intervals of the table hold at once.
    """
    return means(moments(frame, value, by), by, share=share, simultaneous=simultaneous)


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


def means(sums: pl.DataFrame, by: Sequence[str], *, share: bool, simultaneous: bool) -> pl.DataFrame:
    """The table of `mean_by_deal`, from `moments`."""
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
    )
    comparisons = np.count_nonzero(table["deals"].to_numpy() > 1) if simultaneous else 1
    table = with_intervals(table, share=share, comparisons=comparisons)
    return table.select(*by, "estimate", "low", "high", "se", "deals", "rows")
