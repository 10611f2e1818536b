"""Picks out the rows of a table of effects that are worth a sentence."""

from collections.abc import Iterable

from pgsim.report.wording import Row
from pgsim.stats.verdicts import EFFECT


def shown(rows: Iterable[Row]) -> list[Row]:
    """Those that are shown not to be zero."""
    return [row for row in rows if row["verdict"] == EFFECT]


def size(row: Row) -> float:
    """How large a difference is, whatever its sign."""
    return float(abs(row["estimate"]))


def sizes(rows: Iterable[Row]) -> dict[str, float]:
    """The size of the largest effect that is shown on each metric."""
    return {row["metric"]: size(row) for row in sorted(shown(rows), key=size)}


def reversal(rows: Iterable[Row], effect: Row) -> Row | None:
    """The largest effect that is shown to go the other way, if any."""
    opposite = [row for row in shown(rows) if row["estimate"] * effect["estimate"] < 0]
    return max(opposite, key=size, default=None)
