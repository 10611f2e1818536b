"""Each seat's chances through a game, drawn with matplotlib."""

from collections.abc import Sequence
from functools import partial
from math import ceil

import numpy as np
from matplotlib.axes import Axes

from pgsim.experiments.review.result import Review
from pgsim.game.records.turns import Turn
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.charts.style import FONT_SIZE, INK, series_style
from pgsim.report.review.timeline import Timeline

MOST_TICKS, MARKERS_A_LINE, MOST_MISTAKES = 20, 12, 10
NOTE = "Bands are 95% confidence intervals. The numbers mark the costliest decisions; 1 is the worst."


def chances_chart(review: Review, turns: Sequence[Turn]) -> Chart:
    """A line for each seat, with the rounds and the mistakes marked."""
    draw = partial(_draw, review, Timeline(turns))
    panel = Panel("Chances of winning", draw, "Round", "Win share (%)", height=3.6, width=8.0)
    return Chart([panel], review.names, NOTE)


def _draw(review: Review, timeline: Timeline, ax: Axes) -> None:
    for seat in range(review.setup.players):
        if rows := timeline.chances(review, seat):
            places, share, low, high = np.transpose(rows)
            style, every = series_style(seat), ceil(len(rows) / MARKERS_A_LINE)
            ax.fill_between(places, 100 * low, 100 * high, color=style["color"], alpha=0.15, linewidth=0)
            ax.plot(places, 100 * share, linewidth=1.3, markevery=(seat % every, every), **style)
    mistakes = review.mistakes.head(MOST_MISTAKES).select("round", "move", "seat").iter_rows()
    for rank, (round, move, seat) in enumerate(mistakes, 1):
        place = timeline.before(round, move)
        so_far = [share for at, share, *_ in timeline.chances(review, seat) if at <= place]
        _mark(ax, rank, place, 100 * (so_far[-1] if so_far else 1 / review.setup.players), seat)
    every = ceil(len(timeline.openings) / MOST_TICKS)
    ax.set_xticks(timeline.openings[::every], map(str, range(1, len(timeline.openings) + 1, every)))
    ax.set(xlim=(0, max(timeline.last, 1)), ylim=(0, 100))


def _mark(ax: Axes, rank: int, place: int, share: float, seat: int) -> None:
    ring = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "edgecolor": series_style(seat)["color"]}
    ax.text(place, share, str(rank), ha="center", va="center", size=FONT_SIZE - 1, color=INK, bbox=ring)
