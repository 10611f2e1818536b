"""Figures as the page asks for them: looked up by name, put into words, and asked what they bear out."""

import re
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from pgsim.report import wording
from pgsim.stats.verdicts import EFFECT, NEGLIGIBLE
from pgsim.study.analysis import agreement
from pgsim.study.metrics.builtin import catalogue
from pgsim.study.metrics.metric import SHARE
from tools.findings.measure import JOIN, USUAL

UNITS = {"win": SHARE, "bought": SHARE} | dict(catalogue().select("metric", "unit").rows())
MARKS = {
    agreement.SIGN_AND_SIZE: "holds",
    agreement.NOTHING: "holds",
    agreement.SIGN: "sign",
    agreement.SIGN_NOT_SIZE: "sign",
    agreement.DEPENDS: "depends",
}


@dataclass(frozen=True)
class Figure:
    """One estimate or difference, with its interval."""

    row: dict[str, Any]

    def __getitem__(self, column: str) -> Any:
        return self.row[column]

    @property
    def parts(self) -> list[str]:
        """What its label names: an arm, a player count, a zone."""
        return str(self["label"]).split(JOIN)

    @property
    def name(self) -> str:
        """The value that the label begins with."""
        return self.parts[0].rpartition("=")[2]

    @property
    def title(self) -> str:
        """Its label for a table's row. Of several switches, only those that are on are named."""
        words = [re.sub(r"players=(\d)", r"\1 players", part) for part in self.parts]
        if all(word.endswith(("=true", "=false")) for word in words):
            return (
                " + ".join(word.removesuffix("=true") for word in words if word.endswith("=true")) or "none"
            )
        return ", ".join(word.replace("=", " = ") for word in words)

    @property
    def rises(self) -> bool:
        """Whether the difference is shown to be above zero, and not shown to be too small to matter."""
        return bool(self["verdict"] == EFFECT and self["estimate"] > 0)

    @property
    def falls(self) -> bool:
        """The same, below zero."""
        return bool(self["verdict"] == EFFECT and self["estimate"] < 0)

    @property
    def negligible(self) -> bool:
        """Whether it is shown to be too small to matter."""
        return bool(self["verdict"] == NEGLIGIBLE)

    @property
    def mark(self) -> str:
        """In a word, whether the other populations agree."""
        return MARKS.get(self["agreement"], "open")

    @property
    def holds(self) -> bool:
        """Whether every population shows the same sign, or that nothing matters."""
        return self.mark in ("holds", "sign")

    def above(self, other: "Figure | float") -> bool:
        """Whether its whole interval lies above a number, or above another's interval."""
        return bool(self["low"] > (other["high"] if isinstance(other, Figure) else other))

    def below(self, other: "Figure | float") -> bool:
        """Whether its whole interval lies below a number, or below another's interval."""
        return bool(self["high"] < (other["low"] if isinstance(other, Figure) else other))

    def within(self, size: float) -> bool:
        """Whether its whole interval lies nearer to zero than that."""
        return self.above(-size) and self.below(size)

    @property
    def count(self) -> int:
        """A share of games as a number of games."""
        return round(float(self["estimate"] * self["games"]))

    def __str__(self) -> str:
        unit, signed = UNITS[self["metric"]], self["kind"] == "effect"
        places = 1 if unit == SHARE else 2  # the players are far less certain than a further digit would be
        text = f"{wording.estimate(self.row, unit, signed=signed, places=places)} "
        # A very narrow interval would be written with two equal ends, so it gets one more digit.
        narrow = len({wording.number(self[end], unit, places) for end in ("low", "high")}) == 1
        error = wording.error(self.row, unit, places, signed=signed)
        if narrow and " to " in error:
            error = wording.error(self.row, unit, places + 1, signed=signed)
        return text + error + (" pt" if signed and unit == SHARE else "")

    @property
    def size(self) -> str:
        """A difference without its sign, for a sentence that gives the direction in words."""
        return str(self).lstrip("+−").replace(" pt", " points")

    @property
    def entry(self) -> str:
        """For a table: an effect is bold, and is followed by whether it holds."""
        text = f"**{self}**" if self["verdict"] == EFFECT else str(self)
        return f"{text} *{self.mark}*" if self["agreement"] else text


@dataclass
class Figures:
    """The figures of one study. Remembers which were asked for."""

    rows: list[dict[str, Any]]
    asked: set[int] = field(default_factory=set)

    def each(self, kind: str, metric: str, *parts: str, players: str = USUAL) -> list[Figure]:
        """Those of a kind and a metric whose label has all of `parts`."""
        found = {
            at: Figure(row)
            for at, row in enumerate(self.rows)
            if (row["kind"], row["metric"], row["players"]) == (kind, metric, players)
            and set(parts) <= set(Figure(row).parts)
        }
        self.asked.update(found)
        return list(found.values())

    def one(self, kind: str, metric: str, *parts: str, players: str = USUAL) -> Figure:
        """The only such figure."""
        found = self.each(kind, metric, *parts, players=players)
        if len(found) != 1:
            raise LookupError(f"{len(found)} figures are the {kind} of {metric} for {parts}, {players}")
        return found[0]

    def effect(self, metric: str, *parts: str, players: str = USUAL) -> Figure:
        """An arm's difference from its baseline."""
        return self.one("effect", metric, *parts, players=players)

    def estimate(self, metric: str, *parts: str, players: str = USUAL) -> Figure:
        """A cell's own figure."""
        return self.one("estimate", metric, *parts, players=players)


def by_study(table: pl.DataFrame) -> dict[str, Figures]:
    """The table of `measure`, ready to be asked."""
    return {part["study"][0]: Figures(part.to_dicts()) for part in table.partition_by("study")}
