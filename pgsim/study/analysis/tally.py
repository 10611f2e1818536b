"""Running sums from which the variance of any comparison of cells follows, in memory that does not grow."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from pgsim.stats.intervals import Floats
from pgsim.study.metrics.games import Games
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell

# The cost of a game grows with the number of cells whose covariances are all kept.
MOST_CELLS = 64


class Contrast(NamedTuple):
    """A weighted sum of one metric over cells, as `with_intervals` takes it."""

    estimate: float
    variance: float
    grain: float
    deals: int
    games: int
    lowest: float
    highest: float


class Tally:
    """One metric in some cells of a group: its numerators and denominators by deal, and their products."""

    def __init__(self, metric: Metric, cells: Sequence[Cell]) -> None:
        self.metric = metric
        self.cells = cells
        self.varies = np.array([metric.varies(cell.setup) for cell in cells])
        self.possible = np.array([metric.possible(cell.setup) for cell in cells])
        self.place = {cell.index: place for place, cell in enumerate(cells)}
        self.sums = np.zeros((2, len(cells)))
        self.products = np.zeros((2 * len(cells), 2 * len(cells)))
        self.deals = np.zeros(len(cells), dtype=np.int64)
        self.games = np.zeros(len(cells), dtype=np.int64)

    def add(self, chunk: Mapping[int, Games]) -> None:
        """Count a range of deals. A cell may lack the last of them; they then add nothing to its sums."""
        present = {place: chunk[index] for index, place in self.place.items() if index in chunk}
        deals = max((games.deals for games in present.values()), default=0)
        by_deal = np.zeros((2, len(self.cells), deals))
        for place, games in present.items():
            value, per = self.metric.measure(games)
            counted = games.by_deal(per)
            by_deal[0, place, : len(counted)] = games.by_deal(value)
            by_deal[1, place, : len(counted)] = counted
            self.deals[place] += np.count_nonzero(counted)
            self.games[place] += np.count_nonzero(per)
        self.sums += by_deal.sum(axis=2)
        flat = by_deal.reshape(len(self.products), deals)
        self.products += flat @ flat.T

    def contrast(self, weights: Mapping[int, float]) -> Contrast:
        """The weighted sum of the cells' estimates, once all deals are counted."""
        places = [self.place[index] for index in weights]
        weight = np.array(list(weights.values()))
        deals, games = int(self.deals[places].min()), int(self.games[places].min())
        lowest, highest = np.sort(weight[:, None] * self.possible[places]).sum(axis=0).tolist()
        if deals == 0:
            return Contrast(np.nan, np.nan, np.nan, 0, 0, lowest, highest)
        totals, counts = self.sums[:, places]
        varies = self.varies[places]
        covariance = self._covariance[np.ix_(places, places)]
        variance = float(weight @ covariance @ weight) if varies.any() else 0.0
        # One event moves an estimate by one unit in the sum, or by what a usual deal does if that is more.
        steps = np.maximum(1 / counts, np.sqrt(np.abs(covariance.diagonal()) / self.deals[places]))
        grain = float(np.max(np.abs(weight) * varies * steps))
        estimate = float(weight @ (totals / counts))
        return Contrast(estimate, max(variance, 0.0), grain, deals, games, lowest, highest)

    @cached_property
    def _covariance(self) -> Floats:
        """Of the cells' ratios, from each deal's residual (value − ratio × per) / total per."""
        totals, counts = self.sums[0], np.maximum(self.sums[1], 1)
        scale = np.sqrt(self.deals / np.maximum(self.deals - 1, 1)) / counts
        residual = np.hstack([np.diag(scale), np.diag(-scale * totals / counts)])
        series = np.array([deal_series(cell) for cell in self.cells])
        paired = series[:, None] == series
        return np.asarray(residual @ self.products @ residual.T * paired)


def deal_series(cell: Cell) -> int:
    """Cells of one series share their deals, as far as their rules allow. Each player count is a series."""
    return cell.setup.players


class Tallies:
    """The tallies of a whole study."""

    def __init__(self) -> None:
        self._holding: dict[tuple[str, int], list[Tally]] = defaultdict(list)

    def open(self, group: Sequence[Cell], metrics: Sequence[Metric]) -> list[Tally]:
        """New tallies for a group's cells. A large group is split, with its baseline in every part."""
        opened = []
        for metric in metrics:
            cells = [cell for cell in group if metric.applies(cell.setup)]
            if not any(metric.varies(cell.setup) for cell in cells):
                continue
            first, *others = sorted(cells, key=lambda cell: cell.index != cell.baseline)
            for start in range(0, max(len(others), 1), MOST_CELLS - 1):
                opened.append(Tally(metric, [first, *others[start : start + MOST_CELLS - 1]]))
        for tally in opened:
            for index in tally.place:
                self._holding[tally.metric.name, index].append(tally)
        return opened

    def has(self, metric: str, *cells: int) -> bool:
        """Whether the metric was measured in all these cells."""
        return all((metric, index) in self._holding for index in cells)

    def contrast(self, metric: str, weights: Mapping[int, float]) -> Contrast:
        """The weighted sum of a metric over any cells.

        Standard errors from different tallies are added, which is safe whatever their correlation.
        """
        parts: dict[Tally, dict[int, float]] = {}
        for index in sorted(weights, key=lambda index: len(self._holding[metric, index])):
            holders = self._holding[metric, index]
            tally = next((holder for holder in holders if holder in parts), holders[0])
            parts.setdefault(tally, {})[index] = weights[index]
        estimates, variances, grains, deals, games, lowest, highest = zip(
            *(tally.contrast(part) for tally, part in parts.items()), strict=True
        )
        se = sum(variance**0.5 for variance in variances)
        return Contrast(sum(estimates), se**2, max(grains), min(deals), min(games), sum(lowest), sum(highest))

    def frame(self, wanted: Sequence[tuple[str, Mapping[int, float]]]) -> pl.DataFrame:
        """A row for each (metric, weights): `metric` and the fields of its contrast."""
        schema = {"metric": str} | Contrast.__annotations__
        rows = [(metric, *self.contrast(metric, weights)) for metric, weights in wanted]
        return pl.DataFrame(rows, schema, orient="row")
