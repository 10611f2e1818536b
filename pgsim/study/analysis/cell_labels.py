"""Names for settings and cells, as a study file would write them."""

from collections.abc import Iterable
from itertools import groupby

from pgsim.study.labels import one_line
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore


def setting(key: str, value: object) -> str:
    """A key and its value. The name of an arm stands alone, and so does a table of strategies."""
    if key == "strategies" and ", " in str(value):
        runs = [(name, len(list(seats))) for name, seats in groupby(str(value).split(", "))]
        return " + ".join(name if seats == 1 else f"{seats} × {name}" for name, seats in runs)
    return str(value) if key == "arm" else f"{key} = {one_line(value)}"


def group_keys(stored: ResultStore) -> list[str]:
    """The keys that set the groups apart."""
    return [key for key in (*stored.study.across, "population") if key in stored.cells[0].keys]


def changed_keys(stored: ResultStore, arm: Cell) -> list[str]:
    """The compared keys in which an arm is not as its baseline."""
    baseline = stored.cells[arm.baseline].keys
    return [key for key in stored.study.compare if arm.keys[key] != baseline[key]]


def group_label(stored: ResultStore, cell: Cell) -> str:
    """What sets the cell's group apart from the others; empty if there is only one."""
    return _settings(cell, group_keys(stored))


def arm_label(stored: ResultStore, cell: Cell) -> str:
    """The cell's compared keys; empty if nothing is compared."""
    return _settings(cell, stored.study.compare)


def cell_label(stored: ResultStore, cell: Cell) -> str:
    """The cell's group and arm."""
    return as_one_label(group_label(stored, cell), arm_label(stored, cell))


def as_one_label(*labels: str) -> str:
    """Labels as one, without the empty ones."""
    return ", ".join(filter(None, labels)) or "all games"


def _settings(cell: Cell, keys: Iterable[str]) -> str:
    return ", ".join(setting(key, cell.keys[key]) for key in keys)
