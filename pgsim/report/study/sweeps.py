"""Finds the sweeps and grids among a study's cells."""

from collections.abc import Sequence
from math import floor, log10
from typing import NamedTuple, TypeVar

import numpy as np

from pgsim.report.study import names
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.trend import Line, Trend, as_number, trends
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

FEWEST_VALUES = 3  # two are a before and an after, and no trend
MOST_LINES = 8  # of one key, which a chart can tell apart

Item = TypeVar("Item")


class Grid(NamedTuple):
    """Cells that differ only in two keys."""

    across: str
    down: str
    cells: Sequence[Cell]


def values_of(cells: Sequence[Cell], key: str) -> list[object]:
    """A key's values: numbers from the lowest up, and others as the study lists them."""
    values: list[object] = list(dict.fromkeys(cell.keys[key] for cell in cells))
    return sorted(values, key=lambda value: as_number(value) or 0) if is_numeric(cells, key) else values


def is_numeric(cells: Sequence[Cell], key: str) -> bool:
    """Whether the key's values can be drawn to scale."""
    values = {cell.keys[key] for cell in cells}
    return key not in ("arm", "population") and len(set(map(as_number, values)) - {None}) == len(values)


def keys_with(stored: ResultStore, fewest: int) -> list[str]:
    """The varied keys that have at least so many values."""
    return [key for key in names.varied_keys(stored) if len(values_of(stored.cells, key)) >= fewest]


def numeric_keys(stored: ResultStore, fewest: int = FEWEST_VALUES) -> list[str]:
    """Those of them that are numbers."""
    return [key for key in keys_with(stored, fewest) if is_numeric(stored.cells, key)]


def swept_keys(stored: ResultStore) -> list[str]:
    """The keys whose trend is the study's answer. There are none if it compares something else."""
    keys = numeric_keys(stored)
    return keys if len(stored.groups[0]) == 1 or set(keys) & set(stored.study.compare) else []


def lines(stored: ResultStore, key: str) -> list[Line]:
    """A line for each combination of the other keys."""
    place = {value: at for at, value in enumerate(values_of(stored.cells, key))}
    return [Line(key, sorted(cells, key=lambda cell: place[cell.keys[key]])) for cells in _split(stored, key)]


def thinned(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many, evenly spread from the first to the last."""
    return [items[at] for at in np.unique(np.linspace(0, len(items) - 1, most).round().astype(int))]


def trends_of(stored: ResultStore, summary: Summary, *more_keys: str) -> list[Trend]:
    """Every metric along every numeric key. They are always judged together, so that all views agree."""
    keys = dict.fromkeys([*numeric_keys(stored), *more_keys])
    chosen = [line for key in keys for line in thinned(lines(stored, key), MOST_LINES)]
    return trends(summary, chosen, list(summary.metrics.values()))


def curves(found: Sequence[Trend], key: str, metric: str) -> list[Trend]:
    """Those of one metric along one key."""
    return [trend for trend in found if (trend.line.key, trend.metric.name) == (key, metric)]


def grids(stored: ResultStore, across: str, down: str) -> list[Grid]:
    """A grid for each combination of the other keys."""
    return [Grid(across, down, cells) for cells in _split(stored, across, down)]


def _split(stored: ResultStore, *free: str) -> list[list[Cell]]:
    """The cells that differ only in those keys. The first baseline's come first."""
    fixed = [key for key in names.varied_keys(stored) if key not in free]
    found: dict[tuple[object, ...], list[Cell]] = {}
    for cell in stored.cells:
        found.setdefault(tuple(cell.keys[key] for key in fixed), []).append(cell)
    baseline = stored.cells[0].baseline
    return sorted(found.values(), key=lambda cells: all(cell.index != baseline for cell in cells))


def corners(stored: ResultStore) -> list[Cell]:
    """The cells at both ends of every swept key, and the baselines. They stand for a whole grid."""
    values = {key: values_of(stored.cells, key) for key in swept_keys(stored)}
    return [
        cell
        for cell in stored.cells
        if all(cell.keys[key] in (own[0], own[-1]) for key, own in values.items())
        or (cell.index == cell.baseline and len(stored.groups[0]) > 1)
    ]


def others_phrase(stored: ResultStore, cell: Cell, *free: str) -> str:
    """What is held fixed along a line or in a grid."""
    return names.phrase(cell, [key for key in keys_with(stored, 2) if key not in free])


def step(line: Line) -> float:
    """The round amount of the key that a slope is told for."""
    values = line.values
    size = 10.0 ** floor(log10((values[-1] - values[0]) / 2))
    return max(size, 1) if all(value.is_integer() for value in values) else size
