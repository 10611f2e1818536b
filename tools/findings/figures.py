"""Figures as the pages ask for them: looked up by name, put into words, and asked what they bear out."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from pgsim.report import wording
from pgsim.study.metrics.builtin import catalogue
from pgsim.study.metrics.metric import SHARE
from tools.findings.studies import EXPERT
from tools.findings.tables import JOIN

UNITS = {
    **dict.fromkeys(["win", "bought", "usual_opening", "gain"], SHARE),
    "price": "Elektro",
    **dict(catalogue().select("metric", "unit").rows()),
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
    def names(self) -> list[str]:
        """The parts without their keys."""
        return [part.rpartition("=")[2] for part in self.parts]

    @property
    def name(self) -> str:
        """The first of the names."""
        return self.names[0]

    @property
    def unit(self) -> str:
        """Its metric's unit."""
        return UNITS[self["metric"]]

    @property
    def is_difference(self) -> bool:
        """Whether it is written with its sign, and a share in points."""
        return bool(self["kind"] == "effect" or self["metric"] == "gain")

    def above(self, other: "Figure | float") -> bool:
        """Whether its whole interval lies above a number, or above another's interval."""
        return bool(self["low"] > (other["high"] if isinstance(other, Figure) else other))

    def below(self, other: "Figure | float") -> bool:
        """Whether its whole interval lies below a number, or below another's interval."""
        return bool(self["high"] < (other["low"] if isinstance(other, Figure) else other))

    def between(self, least: float, most: float) -> bool:
        """Whether its whole interval lies between two numbers."""
        return self.above(least) and self.below(most)

    def within(self, size: float) -> bool:
        """Whether its whole interval lies nearer to zero than that."""
        return self.between(-size, size)

    def holds(self, value: float) -> bool:
        """Whether its interval holds the number."""
        return not self.above(value) and not self.below(value)

    def __str__(self) -> str:
        """For a table: the estimate and its interval."""
        places = 1 if self.unit in (SHARE, "Elektro") else 2
        estimate = wording.estimate(self.row, self.unit, signed=self.is_difference, places=places)
        return f"{estimate} {wording.error(self.row, self.unit, places, signed=self.is_difference)}"

    @property
    def about(self) -> str:
        """For a sentence: rounded, and without the sign of a difference, which the words give."""
        value = abs(self["estimate"]) if self.is_difference else self["estimate"]
        text = wording.number(value, self.unit, 0 if self.unit in (SHARE, "Elektro") else 1)
        return f"{text}%" if self.unit == SHARE and not self.is_difference else text


@dataclass(frozen=True)
class Source:
    """The figures of one study or experiment."""

    figures: list[Figure]

    def each(self, kind: str, metric: str, *parts: str, players: str = EXPERT) -> list[Figure]:
        """Those of a kind and a metric whose label has all of `parts`."""
        return [
            figure
            for figure in self.figures
            if (figure["kind"], figure["metric"], figure["players"]) == (kind, metric, players)
            and set(parts) <= set(figure.parts)
        ]

    def one(self, kind: str, metric: str, *parts: str, players: str = EXPERT) -> Figure:
        """The only such figure."""
        found = self.each(kind, metric, *parts, players=players)
        if len(found) != 1:
            raise LookupError(f"{len(found)} figures are the {kind} of {metric} for {parts}, {players}")
        return found[0]

    def effect(self, metric: str, *parts: str, players: str = EXPERT) -> Figure:
        """An arm's difference from its baseline."""
        return self.one("effect", metric, *parts, players=players)

    def estimate(self, metric: str, *parts: str, players: str = EXPERT) -> Figure:
        """A cell's own figure."""
        return self.one("estimate", metric, *parts, players=players)

    def gain(self, case: str, players: str = EXPERT) -> Figure:
        """What an experiment gains in one of its cases."""
        return self.one("by_case", "gain", case, players=players)

    def by_all(self, kind: str, metric: str, *parts: str) -> list[Figure]:
        """As `each`, for every kind of player that played."""
        players = dict.fromkeys(figure["players"] for figure in self.figures)
        return [figure for each in players for figure in self.each(kind, metric, *parts, players=each)]


def by_source(table: pl.DataFrame) -> dict[str, Source]:
    """The table of figures, ready to be asked."""
    parts = table.partition_by("source")
    return {part["source"][0]: Source([Figure(row) for row in part.to_dicts()]) for part in parts}
