"""The board, with its cities coloured by a statistic."""

from collections.abc import Collection, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm, Normalize
from rich.cells import cell_len

from pgsim.model.board import Board
from pgsim.report.charts.style import DIVERGING, FAINT, FONT_SIZE, INK, SEQUENTIAL, plain

Point = tuple[float, float]

NAME_SIZE = 6.5
DOT = 8.0  # a city's width; like the sizes below, in points
LETTER_WIDTH, LINE_HEIGHT, SPACE = 0.58 * NAME_SIZE, 1.2 * NAME_SIZE, 3.0
NUDGES, STEP = 300, 0.5  # in longer steps, cities leap over their neighbours


def draw_board(
    ax: Axes,
    board: Board,
    values: Mapping[str, float] | None = None,
    regions: Collection[str] | None = None,
    label: str = "",
    centre: float | None = None,
) -> dict[str, Point]:
    """Draw the links, cities and names of `regions` (all by default), and say where each city is.

    Cities are coloured by `values`, on a scale named `label` that diverges from `centre` if that is given.
    A city without a value is small and hollow. The dearer a link, the thinner its line, and a toll
    follows its city's name. Crowded cities are moved apart, so use the places that are returned.
    """
    shown = {
        city for name, cities in board.regions.items() if not regions or name in regions for city in cities
    }
    ax.set_axis_off()
    coloured = {city: value for city, value in (values or {}).items() if city in shown}
    scale = _scale(ax, list(coloured.values()), label, centre) if coloured else None
    names = {city: f"{city} ({board.tolls[city]})" if city in board.tolls else city for city in shown}
    places = _spread(ax, {city: place for city, place in board.positions().items() if city in shown}, names)
    _draw_links(ax, board, places)
    x, y = np.transpose(list(places.values()))
    ax.scatter(
        x, y, s=(DOT / 2 if scale else DOT) ** 2, c="white", edgecolors=FAINT, linewidths=0.7, zorder=2
    )
    if scale:
        x, y = np.transpose([places[city] for city in coloured])
        colours = scale.to_rgba(np.array(list(coloured.values())))
        ax.scatter(x, y, s=DOT**2, c=colours, edgecolors=INK, linewidths=0.7, zorder=2)
    _draw_names(ax, places, names)
    if board.tolls:
        note = "In brackets: the toll for entering"
        ax.text(0, 0, note, transform=ax.transAxes, fontsize=NAME_SIZE, color=FAINT, va="bottom")
    return places


def _draw_links(ax: Axes, board: Board, places: Mapping[str, Point]) -> None:
    links = [(one, other, cost) for one, other, cost in board.links if one in places and other in places]
    lines = [(places[one], places[other]) for one, other, _ in links]
    widths = [0.4 + 8 / (cost + 4) for _, _, cost in links]
    ax.add_collection(LineCollection(lines, colors="#C8C8C8", linewidths=widths, zorder=1))


def _draw_names(ax: Axes, places: Mapping[str, Point], names: Mapping[str, str]) -> None:
    for city, place in places.items():
        ax.annotate(
            plain(names[city]),
            place,
            (0, DOT / 2 + 1),
            textcoords="offset points",
            ha="center",
            va="bottom",
            fontsize=NAME_SIZE,
            color=INK,
            zorder=5,
        )


def _scale(ax: Axes, values: list[float], label: str, centre: float | None) -> ScalarMappable:
    """The colours of the values, with their key under the board."""
    norm, colours = (Normalize(), SEQUENTIAL) if centre is None else (CenteredNorm(centre), DIVERGING)
    norm.autoscale(values)
    scale = ScalarMappable(norm, colours)
    bar = ax.figure.colorbar(scale, ax=ax, location="bottom", fraction=0.035, pad=0.02, aspect=30, shrink=0.8)
    bar.set_label(plain(label), fontsize=FONT_SIZE, color=INK)
    bar.ax.tick_params(labelsize=FONT_SIZE - 1)
    return scale


def _spread(ax: Axes, places: Mapping[str, Point], names: Mapping[str, str]) -> dict[str, Point]:
    """Fit the cities to the axes, and nudge them apart until each has room for its name above it."""
    room = np.array(ax.get_window_extent().size) * 72 / ax.figure.dpi
    sizes = [(LETTER_WIDTH * cell_len(names[city]) + SPACE, DOT + LINE_HEIGHT + SPACE) for city in places]
    half = np.array(sizes) / 2
    true = np.array(list(places.values()), dtype=float)
    middle = (true.min(axis=0) + true.max(axis=0)) / 2
    points = 0.9 * np.min(room / np.maximum(np.ptp(true, axis=0), 1e-9))  # in one of the board's units
    at = (true - middle) * points
    for _ in range(NUDGES):
        gaps = at[:, None] - at
        overlap = np.maximum(half[:, None] + half - np.abs(gaps), 0)
        # Two names part along the axis on which they overlap least. Their order settles a tie.
        shortest = overlap == overlap.min(axis=2, keepdims=True)
        away = np.sign(gaps + 1e-6 * np.subtract.outer(range(len(at)), range(len(at)))[..., None])
        push = (overlap * shortest * away).sum(axis=1)
        at = np.clip(at + np.clip(0.3 * push, -STEP, STEP), half - room / 2, room / 2 - half)
        if np.abs(push).max() < 0.5:
            break
    centre = middle + np.array([0, LINE_HEIGHT / 2]) / points
    (left, bottom), (right, top) = centre - room / 2 / points, centre + room / 2 / points
    ax.set(xlim=(left, right), ylim=(bottom, top))
    return {city: (x, y) for city, (x, y) in zip(places, (middle + at / points).tolist(), strict=True)}
