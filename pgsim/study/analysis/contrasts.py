"""Any weighted sum of a metric over cells, with its variance, from moments whose size does not grow."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from pgsim.stats.by_deal import Moments
from pgsim.stats.intervals import Floats
from pgsim.study.metrics.metric import Games, Metric
from pgsim.study.plan import Cell, baseline_first

# The cost of a game grows with the number of cells whose covariances are all kept.
MOST_CELLS = 64
RETUNING_COLUMNS = ("retunings", "se_deals")  # which only a study of several retunings has


class Contrast(NamedTuple):
    """A weighted sum of one metric over cells, as `with_intervals` takes it."""

    estimate: float
    variance: float
    event_size: float
    deals: int
    games: int
    lowest: float
    highest: float
    retunings: int  # that the variance was measured over; 0 if it was over the deals
    se_deals: float  # the standard error that the deals alone cause


class CellMoments:
    """The moments of one metric in some cells of a group."""

    def __init__(
        self, metric: Metric, cells: Sequence[Cell], retunings: int, share_deals: bool = True
    ) -> None:
        self.metric = metric
        self.place = {cell.index: place for place, cell in enumerate(cells)}
        self._varies = np.array([metric.varies(cell.setup) for cell in cells])
        self._possible = np.array([metric.possible(cell.setup) for cell in cells])
        self._series = np.array([deal_series(cell) if share_deals else cell.index for cell in cells])
        self._moments = Moments.of(np.zeros((2 * len(cells), 0)))
        self._games = np.zeros(len(cells), dtype=np.int64)
        self._retuned = np.array([retunings > 1 and cell.setup.can_adapt for cell in cells])
        self._by_retuning = np.zeros((2 * len(cells), retunings))
        self._least = np.full(len(cells), np.inf)  # of a fractional metric's values, like the next
        self._most = np.full(len(cells), -np.inf)

    def add(self, chunk: Mapping[int, Games]) -> None:
        """Count a range of deals. A cell may lack the last of them; they then add nothing to its sums."""
        present = {place: chunk[index] for index, place in self.place.items() if index in chunk}
        deals = max((len(games) // games.setup.rotations for games in present.values()), default=0)
        by_deal = np.zeros((2 * len(self.place), deals))
        for place, games in present.items():
            value, per = self.metric.measure(games)
            counts = games.by_deal(per)
            by_deal[place, : len(counts)] = games.by_deal(value)
            by_deal[len(self.place) + place, : len(counts)] = counts
            self._games[place] += np.count_nonzero(per)
            if self.metric.fractional:
                self._least[place] = np.min(value, where=per > 0, initial=self._least[place])
                self._most[place] = np.max(value, where=per > 0, initial=self._most[place])
        self._moments += Moments.of(by_deal)
        if self._retuned.any() and deals:
            games, retunings = next(iter(present.values())), self._by_retuning.shape[1]
            first = int(games["game"][0]) // games.setup.rotations
            for retuning in range(retunings):
                own = by_deal[:, (retuning - first) % retunings :: retunings]
                self._by_retuning[:, retuning] += own.sum(axis=1)

    def contrast(self, weights: Mapping[int, float]) -> Contrast:
        """The weighted sum of the cells' estimates, once all deals are counted."""
        places, moments = [self.place[index] for index in weights], self._moments
        weight = np.array(list(weights.values()))
        deals, games = int(moments.deals[places].min()), int(self._games[places].min())
        lowest, highest = np.sort(weight[:, None] * self._possible[places]).sum(axis=0).tolist()
        if deals == 0:
            return Contrast(np.nan, np.nan, np.nan, 0, 0, lowest, highest, 0, np.nan)
        varies, series = self._varies[places], self._series[places]
        covariance = moments.covariance[np.ix_(places, places)] * (series[:, None] == series)
        variance = float(weight @ covariance @ weight) if varies.any() else 0.0
        # One event moves an estimate by one unit in the sum, or by what a usual deal does if that is more.
        usual = np.sqrt(np.abs(covariance.diagonal()) / moments.deals[places])
        event = np.maximum(self._event(places) / moments.counts[places], usual)
        event_size = float(np.max(np.abs(weight) * varies * event))
        estimate = float(weight @ moments.means[places])
        variance = max(variance, 0.0)
        found = Contrast(estimate, variance, event_size, deals, games, lowest, highest, 0, variance**0.5)
        return (
            self._over_retunings(found, places, weight) if (self._retuned[places] & varies).any() else found
        )

    def _event(self, places: list[int]) -> float:
        """One unit, unless the metric lives on a finer scale: then the whole range that it has shown."""
        span = float(self._most[places].max() - self._least[places].min())
        return span if 0 < span < 1 else 1

    def _over_retunings(self, found: Contrast, places: list[int], weight: Floats) -> Contrast:
        """With the retuning as the unit: its figure carries the luck of its tuning and of its deals.

        A few retunings can agree by chance, so the variance by deal is kept where it is the larger.
        """
        moments = Moments.of(self._by_retuning)
        variance = float(weight @ moments.covariance[np.ix_(places, places)] @ weight)
        return found._replace(
            variance=max(variance, found.variance), retunings=int(moments.deals[places].min())
        )


def deal_series(cell: Cell) -> int:
    """Cells of one series share their deals, as far as their rules allow. Each player count is a series."""
    return cell.setup.players


class StudyMoments:
    """The moments of every metric in every cell."""

    def __init__(self, retunings: int = 1) -> None:
        self._retunings = retunings
        self._holding: dict[tuple[str, int], list[CellMoments]] = defaultdict(list)

    def open(
        self, group: Sequence[Cell], metrics: Sequence[Metric], *, share_deals: bool = True
    ) -> list[CellMoments]:
        """New moments for a group's cells. A large group is split into blocks, each with its baseline."""
        opened = []
        for metric in metrics:
            cells = [cell for cell in group if metric.applies(cell.setup)]
            if not any(metric.varies(cell.setup) for cell in cells):
                continue
            first, *others = baseline_first(cells)
            for start in range(0, max(len(others), 1), MOST_CELLS - 1):
                together = [first, *others[start : start + MOST_CELLS - 1]]
                opened.append(CellMoments(metric, together, self._retunings, share_deals))
        for block in opened:
            for index in block.place:
                self._holding[block.metric.name, index].append(block)
        return opened

    def has(self, metric: str, *cells: int) -> bool:
        """Whether the metric was measured in all these cells."""
        return all((metric, index) in self._holding for index in cells)

    def _contrast(self, metric: str, weights: Mapping[int, float]) -> Contrast:
        """The weighted sum of a metric over any cells.

        Standard errors from different blocks of cells are added, which is safe whatever their correlation.
        """
        parts: dict[CellMoments, dict[int, float]] = {}
        for index in sorted(weights, key=lambda index: len(self._holding[metric, index])):
            holders = self._holding[metric, index]
            block = next((holder for holder in holders if holder in parts), holders[0])
            parts.setdefault(block, {})[index] = weights[index]
        estimates, variances, grains, deals, games, lowest, highest, retunings, se_deals = zip(
            *(block.contrast(part) for block, part in parts.items()), strict=True
        )
        se = sum(variance**0.5 for variance in variances)
        extent = min(deals), min(games), sum(lowest), sum(highest)
        fewest = min(filter(None, retunings), default=0)
        return Contrast(sum(estimates), se**2, max(grains), *extent, fewest, sum(se_deals))

    def contrasts(self, wanted: Sequence[tuple[Any, ...]], **labels: type) -> pl.DataFrame:
        """A row for each (metric, weights, *labels): `metric`, the labels, and the fields of its contrast."""
        rows = [(metric, *named, *self._contrast(metric, weights)) for metric, weights, *named in wanted]
        table = pl.DataFrame(rows, {"metric": str} | labels | Contrast.__annotations__, orient="row")
        if self._retunings == 1:
            return table.drop(RETUNING_COLUMNS)
        return table.with_columns(pl.col("retunings").replace(0, None), pl.col("se_deals").fill_nan(None))
