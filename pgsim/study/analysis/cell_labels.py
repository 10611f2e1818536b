"""Names for settings and cells, as a study file would write them."""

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


def group_label(stored: ResultStore, cell: Cell) -> str:
    """What sets the cell's group apart from the others; empty if there is only one."""
    keys = [key for key in (*stored.study.across, "population") if key in cell.keys]
    return ", ".join(setting(key, cell.keys[key]) for key in keys)


def arm_label(stored: ResultStore, cell: Cell) -> str:
    """The cell's compared keys; empty if nothing is compared."""
    return ", ".join(setting(key, cell.keys[key]) for key in stored.study.compare)


def change_label(stored: ResultStore, arm: Cell) -> str:
    """The compared keys in which an arm is not as its baseline."""
    baseline = stored.cells[arm.baseline].keys
    return ", ".join(
        setting(key, arm.keys[key]) for key in stored.study.compare if arm.keys[key] != baseline[key]
    )


def cell_label(stored: ResultStore, cell: Cell) -> str:
    """The cell's group and arm."""
    return joined(group_label(stored, cell), arm_label(stored, cell))


def joined(*labels: str) -> str:
    """Labels as one, without the empty ones."""
    return ", ".join(filter(None, labels)) or "all games"
