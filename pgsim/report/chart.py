"""A chart is a few panels. They make one figure in Python, and a picture each in the page, to fit a phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pgsim.report.style import (
    FAINT,
    FONT_SIZE,
    new_figure,
    plain,
    series_style,
    style_axes,
    wrapped,
)

PANEL_WIDTH = 4.3  # inches, like the heights
FRAME_HEIGHT = 0.85  # what the title and the x axis take
TITLE_LETTERS, NOTE_LETTERS, LEGEND_LETTERS = 44, 72, 56  # that fit in a panel's width


@dataclass(frozen=True)
class Panel:
    """One pair of axes."""

    title: str
    draw: Callable[[Axes], object]
    x: str = ""
    y: str = ""
    height: float = 2.7

    def draw_on(self, ax: Axes) -> None:
        """Style the axes and draw. The title starts at the panel's edge, whatever the labels' width."""
        style_axes(ax, x=self.x, y=self.y)
        title = plain(wrapped(self.title, TITLE_LETTERS, 2))
        ax.figure.suptitle(title, x=0.01, ha="left", fontsize=FONT_SIZE + 1, fontweight="bold")
        self.draw(ax)

    def figure(self) -> Figure:
        """The panel by itself."""
        figure = new_figure(PANEL_WIDTH, self.height)
        self.draw_on(figure.add_subplot())
        return figure


@dataclass(frozen=True)
class Chart:
    """Panels with the names of their series, and a note on how to read them."""

    panels: Sequence[Panel]
    legend: Sequence[str] = ()
    note: str = ""

    def figure(self) -> Figure:
        """All the panels, in up to three columns, each taking the next place in the shortest."""
        count = 2 if len(self.panels) == 4 else min(len(self.panels), 3)
        columns: list[list[Panel]] = [[] for _ in range(count)]
        for panel in self.panels:
            min(columns, key=_height).append(panel)
        body = max(map(_height, columns), default=0.0)
        across = max(count, 1)
        note = wrapped(self.note if self.panels else "There is nothing to show.", NOTE_LETTERS * across, 8)
        legend = [wrapped(label, LEGEND_LETTERS, 1) for label in self.legend] if len(self.legend) > 1 else []
        legend_columns = across * (1 if max(map(len, legend), default=0) > LEGEND_LETTERS // 3 else 2)
        foot = 0.19 * ceil(len(legend) / legend_columns) + 0.15 * len(note.splitlines()) + 0.2
        figure = new_figure(PANEL_WIDTH * across, body + foot)
        top, bottom = figure.subfigures(2, 1, height_ratios=[body + 0.01, foot], squeeze=False).flat
        for column, place in zip(columns, top.subfigures(1, across, squeeze=False).flat, strict=False):
            heights = [*(panel.height for panel in column), body - _height(column) + 0.01]
            cells = place.subfigures(len(heights), 1, height_ratios=heights, squeeze=False).flat
            for panel, cell in zip(column, cells, strict=False):
                panel.draw_on(cell.add_subplot())
        if legend:
            handles = [Line2D([], [], linestyle="", **series_style(series)) for series in range(len(legend))]
            labels = [plain(label) for label in legend]
            bottom.legend(
                handles,
                labels,
                loc="upper center",
                ncols=legend_columns,
                frameon=False,
                fontsize=FONT_SIZE,
                borderaxespad=0,
            )
        bottom.text(0.5, 0.05, plain(note), ha="center", va="bottom", fontsize=FONT_SIZE - 1, color=FAINT)
        return figure


def _height(panels: Sequence[Panel]) -> float:
    return sum(panel.height for panel in panels)
