"""Figures as text: in the game's units, and to no more digits than their intervals bear."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import ceil, floor
from statistics import median_low
from typing import Any

from pgsim.stats.verdicts import TOO_FEW
from pgsim.study.metrics.metric import SHARE

Row = Mapping[str, Any]  # a row with `estimate`, `low` and `high`
MISSING = "–"
NO_INTERVAL = f"{TOO_FEW} for an interval"
SEAT_SHARES = 60  # a win, shared among any number of seats, is a whole number of these parts
LOPSIDED = 1.5  # an interval with one side so many times the other is not written with ±


def scale(unit: str) -> int:
    """Shares are shown in per cent."""
    return 100 if unit == SHARE else 1


def difference_unit(unit: str) -> str:
    """The unit of a difference between two figures in `unit`."""
    return {SHARE: "percentage points", "par": "times an even share"}.get(unit, unit)


def axis(unit: str) -> str:
    """The name of an axis of figures in `unit`."""
    return {SHARE: "Per cent", "par": "Times an even share"}.get(unit, unit[:1].upper() + unit[1:])


def with_difference_unit(amount: str, unit: str) -> str:
    """A difference that is already text, then its unit: "1 percentage point", "0.5 rounds"."""
    name = difference_unit(unit)
    return f"{amount} {name.removesuffix('s') if amount == '1' and unit == SHARE else name}".rstrip()


def size(difference: float, unit: str) -> str:
    """A difference that is exact, with its unit."""
    return with_difference_unit(f"{difference * scale(unit):g}", unit)


def sign_of(row: Row) -> int:
    """1 or -1 if a row's whole interval is on that side of zero, and otherwise 0."""
    return 0 if row["low"] is None else int(row["low"] > 0) - int(row["high"] < 0)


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
    return Column.of([row], unit, signed=signed).interval(row)


def with_interval(row: Row, unit: str, *, signed: bool = False) -> str:
    """A row's estimate, then its interval in brackets."""
    return Column.of([row], unit, signed=signed).with_interval(row)


def plus_minus(row: Row, unit: str, *, signed: bool = False) -> str:
    """A row's estimate and its `error`, for a narrow column."""
    return Column.of([row], unit, signed=signed).plus_minus(row)


@dataclass(frozen=True)
class Column:
    """Writes figures of one kind to the same number of decimal places, so that they line up in a table."""

    unit: str
    places: int
    signed: bool = False

    @classmethod
    def of(cls, rows: Iterable[Row], unit: str, *, signed: bool = False) -> "Column":
        """With the places that suit the middle one of these rows."""
        return cls(unit, median_low([decimals(row, unit) for row in rows] or [0]), signed)

    def interval(self, row: Row) -> str:
        """Both ends, or why there are none."""
        if row["low"] is None:
            return TOO_FEW
        if row["low"] == row["high"]:
            return "by rule"
        return _ends(row, self.unit, self.places, self.signed)

    def with_interval(self, row: Row) -> str:
        """As in "25.3% (24.1 to 26.5)"."""
        text = estimate(row, self.unit, signed=self.signed, places=self.places)
        return text if text == MISSING else f"{text} ({self.interval(row)})"

    def plus_minus(self, row: Row) -> str:
        """As in "25.3% ±1.2"."""
        text = estimate(row, self.unit, signed=self.signed, places=self.places)
        if row["low"] is not None and row["low"] < row["high"]:
            text += f" {error(row, self.unit, self.places, signed=self.signed)}"
        return text + " pt" if self.signed and self.unit == SHARE and row["estimate"] is not None else text


def simultaneous(which: str) -> str:
    """The sentence that says of some intervals, such as "The intervals of a panel", that they all hold."""
    return f"{which} are simultaneous: they are widened so that all of them hold at once with 95% confidence."


def _ends(row: Row, unit: str, places: int, signed: bool) -> str:
    return " to ".join(number(row[end], unit, places, signed=signed) for end in ("low", "high"))


def error(row: Row, unit: str, places: int, *, signed: bool = False) -> str:
    """What follows an estimate: ± the longer side of its interval, or both ends where ± would mislead.

    That is where the interval is lopsided or was cut, or where ± would pass a whole number that it does
    not: what is possible ends at one (none, all the games, the round limit), or at a seat's share of one.
    """
    shorter, longer = sorted((row["estimate"] - row["low"], row["high"] - row["estimate"]))
    factor = scale(unit)
    side = ceil(longer * factor * 10**places) / 10**places  # rounded up, so that it never claims too much
    shown = round(row["estimate"] * factor, places)
    low, high = (round(shown + sign * side, places) / factor for sign in (-1, 1))
    cut = any(round(row[end] * SEAT_SHARES, 9) % 1 == 0 for end in ("low", "high"))
    if not cut and floor(row["low"]) <= low and high <= ceil(row["high"]) and longer <= LOPSIDED * shorter:
        return f"±{side:.{places}f}"
    return f"({_ends(row, unit, places, signed)})"
