"""The pictures of the findings."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure as Picture

import pgsim
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart, Panel
from tools.findings.figures import UNITS, Figure, Figures
from tools.findings.measure import USUAL
from tools.findings.runs import OTHER_PLAYERS

POPULATIONS = (USUAL, *OTHER_PLAYERS)
AXES = {
    "rounds": ("Length of the game", "rounds"),
    "winner_powered": ("Cities powered by the winner", "cities"),
}


def pictures(studies: Mapping[str, Figures], results: Path) -> Iterator[tuple[str, Picture]]:
    """Each picture, with its name."""
    token = "What the discount token changes, in Recharged on Germany."
    yield (
        "token",
        _populations(studies["discount-token"], "effect", lambda figure: f"{figure.name} players", token),
    )
    market = "Recharged on Germany, four players, by the rules that clear the plant market."
    yield (
        "market",
        _populations(studies["token-and-culling"], "estimate", lambda figure: figure.title, market),
    )
    boards = "Four players. Recharged, but Deluxe on north-america and europe."
    yield "maps", _populations(studies["maps"], "estimate", lambda figure: figure.name, boards)
    yield "order", _order(studies["player-counts"])
    yield "tournament", pgsim.load(results / "strategies").plot.tournament()


def _frame(
    figures: Figures, kind: str, metric: str, label: Callable[[Figure], str], *parts: str
) -> pl.DataFrame:
    rows = [
        {"label": label(figure), "series": series} | {name: figure[name] for name in panels.FIGURES}
        for series, players in enumerate(POPULATIONS)
        for figure in figures.each(kind, metric, *parts, players=players)
    ]
    return panels.scaled(pl.DataFrame(rows), wording.scale(UNITS[metric]))


def _chart(drawn: list[Panel], note: str) -> Picture:
    return Chart(drawn, POPULATIONS, f"{note} Lines are 95% intervals, if wider than the mark.").figure()


def _populations(figures: Figures, kind: str, label: Callable[[Figure], str], note: str) -> Picture:
    before, reference = ("Change in ", 0.0) if kind == "effect" else ("", None)
    drawn = [
        panels.forest(title, _frame(figures, kind, metric, label), (before + unit).capitalize(), reference)
        for metric, (title, unit) in AXES.items()
    ]
    return _chart(drawn, note)


def _order(figures: Figures) -> Picture:
    drawn = []
    for count in range(2, 7):
        frame = _frame(figures, "order", "win", lambda f: f.parts[-1].rpartition("=")[2], f"players={count}")
        places = frame.with_columns(x=pl.col("label").cast(pl.Int64))
        axes = "Place in round 1's order", "Win share (%)"
        drawn.append(panels.curves(f"{count} players", places, *axes, reference=100 / count))
    return Chart(
        drawn, POPULATIONS, "Recharged on Germany. The grey line is par, and upright lines are 95% intervals."
    ).figure()
