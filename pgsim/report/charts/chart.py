"""A chart is a few panels. They make one figure in Python, and a picture each in the page, to fit a phone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from pgsim.report.charts.style import (
    FAINT,
    FONT_SIZE,
    new_figure,
    plain,
    series_style,
    style_axes,
    styled,
    wrapped,
)

PANEL_WIDTH = 4.3  # inches, like the heights
FRAME_HEIGHT = 0.85  # what the title and the x axis take
TITLE_LETTERS = 44  # that fit in a panel's width
NOTE_LETTERS, LEGEND_LETTERS = 16, 13  # that fit in an inch


@dataclass(frozen=True)
class Panel:
    """One pair of axes."""

    title: str
    draw: Callable[[Axes], object]
    x: str = ""
    y: str = ""
    height: float = 2.7
    width: float = PANEL_WIDTH  # more only for a panel that stands alone

    def draw_on(self, ax: Axes) -> None:
        """Style the axes and draw. The title starts at the panel's edge, whatever the labels' width."""
        style_axes(ax, x=self.x, y=self.y)
        title = plain(wrapped(self.title, TITLE_LETTERS, 2))
        ax.figure.suptitle(title, x=0.01, ha="left", fontsize=FONT_SIZE + 1, fontweight="bold")
        self.draw(ax)

    @styled
    def figure(self) -> Figure:
        """The panel by itself."""
        figure = new_figure(self.width, self.height)
        self.draw_on(figure.add_subplot())
        return figure


@dataclass(frozen=True)
class Chart:
    """Panels with the names of their series, and a note on how to read them."""

    panels: Sequence[Panel]
    legend: Sequence[str] = ()
    note: str = ""

    @styled
    def figure(self) -> Figure:
        """All the panels, over the legend and the note."""
        columns = _columns(self.panels)
        width = max([PANEL_WIDTH * max(len(columns), 1.4), *(panel.width for panel in self.panels)])
        note = wrapped(
            self.note if self.panels else "There is nothing to show.", int(NOTE_LETTERS * width), 8
        )
        legend = [plain(wrapped(label, int(LEGEND_LETTERS * width), 1)) for label in self.legend]
        across = max(int(LEGEND_LETTERS * width / (max(map(len, legend), default=0) + 8)), 1)
        foot = 0.2 * ceil(len(legend) / across) + 0.14 * len(note.splitlines()) + 0.15
        body = max(map(_height, columns))
        figure = new_figure(width, body + foot)
        top, bottom = _stack(figure, [body, foot])
        for column, place in zip(columns, top.subfigures(1, len(columns), squeeze=False).flat, strict=True):
            heights = [panel.height for panel in column]
            for panel, cell in zip(column, _stack(place, [*heights, body - sum(heights)]), strict=False):
                panel.draw_on(cell.add_subplot())
        if legend:
            handles = [Line2D([], [], linestyle="", **series_style(series)) for series in range(len(legend))]
            bottom.legend(
                handles,
                legend,
                loc="upper center",
                ncols=across,
                frameon=False,
                fontsize=FONT_SIZE,
                borderaxespad=0,
            )
        bottom.text(
            0.5, 0.05 / foot, plain(note), ha="center", va="bottom", fontsize=FONT_SIZE - 1, color=FAINT
        )
        return figure


def _columns(panels: Sequence[Panel]) -> list[Sequence[Panel]]:
    """Up to three panels stand side by side; more run down two columns of much the same height."""
    if len(panels) <= 3:
        return [[panel] for panel in panels] or [[]]
    split = min(range(1, len(panels)), key=lambda at: abs(_height(panels[:at]) - _height(panels[at:])))
    return [panels[:split], panels[split:]]


def _height(panels: Sequence[Panel]) -> float:
    return sum(panel.height for panel in panels)


def _stack(figure: Figure | SubFigure, heights: Sequence[float]) -> list[SubFigure]:
    ratios = [max(height, 0.01) for height in heights]
    return list(figure.subfigures(len(ratios), 1, height_ratios=ratios, hspace=0, squeeze=False).flat)
