"""Figures as text: in the game's units, and to no more digits than their intervals bear."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from pgsim.analysis.metric import SHARE

Row = Mapping[str, Any]  # a row with `estimate`, `low` and `high`
MISSING = "–"


def scale(unit: str) -> int:
    """Shares are shown in per cent."""
    return 100 if unit == SHARE else 1


def difference_unit(unit: str) -> str:
    """The unit of a difference between two figures in `unit`."""
    return {SHARE: "percentage points", "par": "times par"}.get(unit, unit)


def size(difference: float, unit: str) -> str:
    """A difference that is exact, with its unit."""
    return f"{difference * scale(unit):g} {difference_unit(unit)}"


def decimals(row: Row, unit: str) -> int:
    """Two places, or one for per cent; one more if the interval is very narrow, one fewer if it is wide."""
    usual = 1 if unit == SHARE else 2
    if row["low"] is None or row["low"] == row["high"]:
        return usual
    last_digits: float = (row["high"] - row["low"]) / 2 * scale(unit) * 10**usual
    return usual + (last_digits < 2) - (last_digits >= 100)


def number(value: float | None, unit: str, places: int, *, signed: bool = False) -> str:
    """One figure, without its unit. What rounds to nothing has no sign."""
    if value is None:
        return MISSING
    rounded = round(value * scale(unit), places)
    sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
    return f"{sign}{abs(rounded):.{places}f}"


def estimate(row: Row, unit: str, *, signed: bool = False, places: int | None = None) -> str:
    """A row's estimate. A share has its % sign, but a difference of shares is in points and has none."""
    text = number(row["estimate"], unit, decimals(row, unit) if places is None else places, signed=signed)
    return text + "%" if unit == SHARE and not signed and text != MISSING else text


def interval(row: Row, unit: str, *, signed: bool = False) -> str:
    """A row's interval."""
    if row["low"] is None:
        return MISSING
    if row["low"] == row["high"]:
        return "by rule"
    return " to ".join(number(row[end], unit, decimals(row, unit), signed=signed) for end in ("low", "high"))


def with_interval(row: Row, unit: str, *, signed: bool = False) -> str:
    """A row's estimate, then its interval in brackets if it has one."""
    text = estimate(row, unit, signed=signed)
    return text if row["low"] is None else f"{text} ({interval(row, unit, signed=signed)})"


def plus_minus(row: Row, unit: str, *, signed: bool = False) -> str:
    """A row's estimate and the longer side of its interval, for a narrow column."""
    text = estimate(row, unit, signed=signed)
    if row["low"] is not None and row["low"] < row["high"]:
        text += f" {doubt([row], unit, decimals(row, unit))}"
    return text + " pt" if signed and unit == SHARE and row["estimate"] is not None else text


def doubt(rows: Sequence[Row], unit: str, places: int) -> str:
    """The longest side of the rows' intervals, rounded up so that it never claims too much."""
    side = max(max(row["high"] - row["estimate"], row["estimate"] - row["low"]) for row in rows)
    return f"±{ceil(side * scale(unit) * 10**places) / 10**places:.{places}f}"
