"""Estimates with their intervals, one label to a row."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pgsim.report.charts.style import FAINT, plain, series_style

SCALE_ON_TOP_FROM = 24  # rows, beyond which the scale below is out of sight


def label_rows(ax: Axes, labels: Sequence[str], reference: float | None = None) -> None:
    """Name rows 0, 1, … from the top down, and draw a line at `reference`."""
    if reference is not None:
        ax.axvline(reference, color=FAINT, linewidth=0.9, zorder=1.5)
    ax.set_yticks(range(len(labels)), [plain(label) for label in labels])
    ax.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    ax.tick_params(axis="x", labeltop=len(labels) > SCALE_ON_TOP_FROM)
    ax.grid(False, axis="y")
    ax.locator_params(axis="x", nbins=4)
    ax.use_sticky_edges = False
    ax.margins(x=0.07)


def draw_intervals(
    ax: Axes,
    rows: ArrayLike,
    estimates: ArrayLike,
    lows: ArrayLike,
    highs: ArrayLike,
    series: int = 0,
    hollow: ArrayLike = False,
) -> None:
    """Draw one series at the heights `rows`."""
    row, estimate, low, high = (np.asarray(values, dtype=float) for values in (rows, estimates, lows, highs))
    style = series_style(series)
    ax.hlines(row, low, high, color=style["color"], linewidth=1.4)
    is_hollow = np.broadcast_to(hollow, row.shape)
    for chosen, face in ((is_hollow, "white"), (~is_hollow, style["color"])):
        ax.plot(estimate[chosen], row[chosen], linestyle="", markerfacecolor=face, **style)
