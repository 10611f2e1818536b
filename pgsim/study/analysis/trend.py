"""How a metric follows a numeric key: whether it moves, its slope, and whether a straight line fits.

Every figure is a weighted sum over cells, so its interval allows for the deals that they share.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import comb, isfinite
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from pgsim.stats.intervals import with_intervals
from pgsim.stats.verdicts import EFFECT, INCONCLUSIVE, NEGLIGIBLE, judge
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell

Row = Mapping[str, Any]

MOST_PROBES = 16  # points of a line that are tested for a bend
# Distances from the fitted line, as shares of the curve's height: one that counts if it is shown to be
# real, and one at which no slope is told even if it may be chance.
BEND, PLAIN_BEND = 0.1, 0.25


def as_number(value: object) -> float | None:
    """A key's value on a scale. Fractions are stored as text."""
    try:
        number = float(str(value))
    except ValueError:
        return None
    return number if isfinite(number) else None


class Line(NamedTuple):
    """Cells that differ only in a numeric key, from its lowest value up."""

    key: str
    cells: Sequence[Cell]

    @property
    def values(self) -> list[float]:
        """The key's value in each cell."""
        return [float(str(cell.keys[self.key])) for cell in self.cells]


@dataclass(frozen=True)
class Trend:
    """One metric along a line, in the cells where it could be measured."""

    metric: Metric
    line: Line
    levels: Sequence[Row]  # the estimate in each cell
    slope: Row  # of the least-squares line, for one unit of the key
    has_slope: bool  # the slope is shown not to be zero
    verdict: str  # on whether the metric moves at all
    bend: int | None  # the point furthest from the fitted line, if the curve is shown not to be straight
    is_straight: bool  # enough for the slope to describe it

    @property
    def height(self) -> float:
        """The highest estimate less the lowest."""
        return float(np.ptp([row["estimate"] for row in self.levels]))


def trends(summary: Summary, lines: Sequence[Line], metrics: Sequence[Metric]) -> list[Trend]:
    """Each metric along each line, judged as one family of tests."""
    estimates = summary.estimates.filter(pl.col("metric").is_in([metric.name for metric in metrics]))
    levels = {(row["metric"], row["cell"]): row for row in estimates.drop_nulls("estimate").rows(named=True)}
    curves = []
    for metric, line in product(metrics, lines):
        cells = [cell for cell in line.cells if (metric.name, cell.index) in levels]
        if len(cells) > 1 and not (metric.has_par and len({cell.setup.players for cell in cells}) > 1):
            curves.append((metric, Line(line.key, cells), [levels[metric.name, c.index] for c in cells]))
    if not curves:
        return []
    wanted = [
        (metric.name, _without_zeros(weights), metric.smallest_effect, number, *named)
        for number, (metric, line, rows) in enumerate(curves)
        for weights, *named in _contrasts(line, rows)
    ]
    table = summary.moments.contrasts(wanted, smallest_effect=float, curve=int, kind=str, at=int)
    # The widest gap is picked from all pairs of cells, so its interval has to hold for them all.
    pairs = sum(comb(len(line.cells), 2) for _, line, _ in curves)
    table = judge(with_intervals(table, comparisons=np.where(table["kind"] == "gap", pairs, 1)))
    parts = table.partition_by("curve", maintain_order=True)
    return [_trend(*curve, part.rows(named=True)) for curve, part in zip(curves, parts, strict=True)]


def _contrasts(line: Line, levels: Sequence[Row]) -> Iterator[tuple[dict[int, float], str, int]]:
    """The fitted line's rise from end to end, the widest gap, and the points' distances from that line."""
    indexes = [cell.index for cell in line.cells]
    centred = np.array(line.values) - np.mean(line.values)
    slope = centred / (centred @ centred)
    yield dict(zip(indexes, slope * np.ptp(centred), strict=True)), "rise", 0
    lowest, *_, highest = sorted(levels, key=lambda row: row["estimate"])
    yield {highest["cell"]: 1.0, lowest["cell"]: -1.0}, "gap", 0
    if len(indexes) > 2:
        for at in np.unique(np.linspace(0, len(indexes) - 1, MOST_PROBES).round().astype(int)).tolist():
            weights = (np.arange(len(indexes)) == at) - 1 / len(indexes) - centred[at] * slope
            yield dict(zip(indexes, weights, strict=True)), "residual", at


def _without_zeros(weights: Mapping[int, float]) -> dict[int, float]:
    """The middle of an even sweep has no weight, and nothing times an unbounded range is not a number."""
    return {index: weight for index, weight in weights.items() if weight}


def _trend(metric: Metric, line: Line, levels: Sequence[Row], rows: Sequence[Row]) -> Trend:
    rise, gap, *residuals = rows
    height, width = gap["estimate"], line.values[-1] - line.values[0]
    bends = [row for row in residuals if row["verdict"] == EFFECT and abs(row["estimate"]) > BEND * height]
    bend = max(bends, key=lambda row: abs(row["estimate"]))["at"] if bends else None
    is_straight = not bends and all(abs(row["estimate"]) <= PLAIN_BEND * height for row in residuals)
    slope = {end: None if rise[end] is None else rise[end] / width for end in ("estimate", "low", "high")}
    verdict = INCONCLUSIVE
    if gap["low"] is not None:
        if gap["high"] < metric.smallest_effect and all(row["verdict"] == NEGLIGIBLE for row in rows):
            verdict = NEGLIGIBLE
        elif rise["verdict"] == EFFECT or bends or (gap["low"] > 0 and gap["verdict"] == EFFECT):
            verdict = EFFECT
    return Trend(metric, line, levels, slope, rise["verdict"] == EFFECT, verdict, bend, is_straight)
