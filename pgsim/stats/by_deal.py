"""Means and their variances, with the deal and not the row as the unit: a deal's rows are not independent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from pgsim.stats.intervals import FEWEST_DEALS, Floats, floats, with_intervals
from pgsim.stats.possible import ANYTHING, RangeByRow


@dataclass(frozen=True)
class Moments:
    """Sums over deals, for some means that are each a total divided by a count.

    Means that are measured on the same deals lie along the last axis. Any axes before it hold unrelated ones.
    """

    sums: Floats  # of the totals, and then of the counts
    products: Floats  # of every two of those, deal by deal
    deals: Floats  # with a count above 0

    @classmethod
    def of(cls, by_deal: Floats) -> "Moments":
        """From a row of totals for each mean, then a row of counts for each, with a column for each deal."""
        counted = np.count_nonzero(by_deal[len(by_deal) // 2 :], axis=1)
        return cls(by_deal.sum(axis=1), by_deal @ by_deal.T, counted)

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.sums + other.sums, self.products + other.products, self.deals + other.deals)

    @cached_property
    def counts(self) -> Floats:
        """What each mean is divided by; NaN if nothing was counted."""
        return np.where(self.deals > 0, np.split(self.sums, 2, axis=-1)[1], np.nan)

    @cached_property
    def means(self) -> Floats:
        """Each total over its count."""
        return np.split(self.sums, 2, axis=-1)[0] / self.counts

    @cached_property
    def covariance(self) -> Floats:
        """Of every two means, from each deal's residual: (total − mean × count) / all counts."""
        scale = np.sqrt(self.deals / np.maximum(self.deals - 1, 1)) / self.counts
        matrix = self.products
        for _ in range(2):  # residuals take the place of totals and counts in the columns, then in the rows
            totals, counts = np.split(matrix, 2, axis=-1)
            matrix = ((totals - self.means[..., None, :] * counts) * scale[..., None, :]).swapaxes(-1, -2)
        return matrix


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


def moments(
    frame: pl.DataFrame | pl.LazyFrame, value: str, by: Sequence[str], per: str | None = None
) -> pl.DataFrame:
    """`Moments` as a table, with a row for each level of `by`. Those of different deals can be `pooled`.

    Each row of `frame` counts once, or else as often as its column `per` says.
    """
    measured = pl.col(value).cast(pl.Float64).fill_nan(None)
    total, rows = pl.col("total"), pl.col("rows")
    deals = (
        frame.lazy()
        .filter(measured.is_not_null())
        .group_by(*by, "deal", maintain_order=True)  # or the last digits of the sums vary from run to run
        .agg(total=measured.sum(), rows=(pl.col(per).sum() if per else pl.len()).cast(pl.Int64))
    )
    sums = [
        total.sum(),
        rows.sum(),
        (rows > 0).sum().cast(pl.Int64).alias("deals"),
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
    sums = sums.sort(by, nulls_last=True) if by else sums
    products = np.column_stack(floats(sums, "total_total", "total_rows", "total_rows", "rows_rows"))
    found = Moments(
        np.column_stack(floats(sums, "total", "rows")), products.reshape(-1, 2, 2), sums[["deals"]].to_numpy()
    )
    table = sums.with_columns(
        estimate=found.means.ravel(),
        variance=found.covariance.ravel().clip(0),
        event_size=1 / found.counts.ravel(),
        lowest=within[0],
        highest=within[1],
    )
    table = _simultaneous(table, share, alike) if simultaneous else with_intervals(table, share=share)
    return table.select(*by, "estimate", "low", "high", "se", "deals", "rows")


def _simultaneous(table: pl.DataFrame, share: ArrayLike, alike: bool) -> pl.DataFrame:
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
