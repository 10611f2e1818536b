"""The board, with its cities coloured by a statistic."""

from collections.abc import Collection, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm, Normalize

from pgsim.model.board import Board
from pgsim.report.style import DIVERGING, FAINT, FONT_SIZE, INK, SEQUENTIAL, plain

Point = tuple[float, float]

NAME_SIZE = 6.5
DOT = 9.0  # a city's width; like the sizes below, in points
LETTER_WIDTH, LINE_HEIGHT = 0.6 * NAME_SIZE, 1.15 * NAME_SIZE
# Where a name may go, the best first: above, below, right, left, then the corners.
SIDES = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))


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
    A city without a value is small and hollow. The dearer a link, the thinner its line.
    """
    shown = {
        city for name, cities in board.regions.items() if not regions or name in regions for city in cities
    }
    places = {city: place for city, place in board.positions().items() if city in shown}
    links = [(one, other, cost) for one, other, cost in board.links if one in shown and other in shown]
    lines = [(places[one], places[other]) for one, other, _ in links]
    widths = [0.4 + 8 / (cost + 4) for _, _, cost in links]
    ax.add_collection(LineCollection(lines, colors="#C8C8C8", linewidths=widths, zorder=1))
    x, y = np.transpose(list(places.values()))
    ax.scatter(x, y, s=(DOT / 2 if values else DOT) ** 2, c="white", edgecolors=FAINT, linewidths=0.7)
    ax.set_aspect("equal")
    ax.margins(0.1, 0.05)
    ax.set_axis_off()
    if coloured := {city: value for city, value in (values or {}).items() if city in shown}:
        _colour(ax, [places[city] for city in coloured], list(coloured.values()), label, centre)
    _name(ax, places)
    return places


def _colour(ax: Axes, places: list[Point], values: list[float], label: str, centre: float | None) -> None:
    norm, colours = (Normalize(), SEQUENTIAL) if centre is None else (CenteredNorm(centre), DIVERGING)
    x, y = np.transpose(places)
    dots = ax.scatter(x, y, s=DOT**2, c=values, cmap=colours, norm=norm, edgecolors=INK, linewidths=0.7)
    bar = ax.figure.colorbar(dots, ax=ax, location="bottom", fraction=0.035, pad=0.02, aspect=30, shrink=0.8)
    bar.set_label(plain(label), fontsize=FONT_SIZE, color=INK)
    bar.ax.tick_params(labelsize=FONT_SIZE - 1)


def _name(ax: Axes, places: Mapping[str, Point]) -> None:
    """Put each name on the side of its city where it covers least, the crowded cities choosing first."""
    ax.autoscale_view()
    ax.apply_aspect()
    centres = ax.transData.transform(list(places.values())) * 72 / ax.figure.dpi
    boxes = np.hstack([centres, np.full_like(centres, DOT / 2)])  # x, y, half a width, half a height
    crowding = (np.linalg.norm(centres[:, None] - centres, axis=2) < 4 * DOT).sum(axis=1)
    cities = list(places)
    for index in np.argsort(-crowding, kind="stable"):
        half = np.array([LETTER_WIDTH * len(cities[index]), LINE_HEIGHT]) / 2
        offsets = np.array([np.multiply(side, half + (DOT / 2 + 1) / np.hypot(*side)) for side in SIDES])
        gaps = np.abs(centres[index] + offsets[:, None] - boxes[:, :2])
        covered = np.maximum(half + boxes[:, 2:] - gaps, 0).prod(axis=2).sum(axis=1)
        offset = offsets[np.argmin(covered)]
        boxes = np.vstack([boxes, [*(centres[index] + offset), *half]])
        ax.annotate(
            plain(cities[index]),
            places[cities[index]],
            tuple(offset),
            textcoords="offset points",
            ha="center",
            va="center",
            fontsize=NAME_SIZE,
            color=INK,
            zorder=5,
        )
