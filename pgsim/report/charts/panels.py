"""The kinds of panel, each drawn from a frame of `estimate`, `low` and `high`."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator

from pgsim.report.charts.chart import FRAME_HEIGHT, Panel
from pgsim.report.charts.forest import draw_intervals, label_rows
from pgsim.report.charts.style import BAND, COLOURS, FAINT, GRID, series_style, wrapped
from pgsim.stats.intervals import floats

FIGURES = ("estimate", "low", "high")
LABEL_LETTERS, LABEL_LINES = 27, 8
LINE_HEIGHT, SERIES_HEIGHT = 0.15, 0.075  # inches


def scaled(frame: pl.DataFrame, factor: float) -> pl.DataFrame:
    """The figures in another unit, such as per cent."""
    return frame.with_columns(pl.col(name) * factor for name in (*FIGURES, "band") if name in frame.columns)


def _row_labels(labels: Sequence[str], series: int = 1) -> tuple[list[str], float]:
    """The labels as they fit, and the height of a panel with a row for each."""
    texts = [wrapped(label, LABEL_LETTERS, LABEL_LINES) for label in labels]
    lines = max((text.count("\n") + 1 for text in texts), default=1)
    row = max(lines * LINE_HEIGHT, series * SERIES_HEIGHT) + 0.08
    return texts, FRAME_HEIGHT + 0.1 + row * len(texts)


def forest(title: str, frame: pl.DataFrame, x: str, reference: float | None = None) -> Panel:
    """A row for each `label`. Optional columns: `series`, `hollow`, and a `band` about the reference."""
    defaults = {"series": 0, "hollow": False, "band": 0.0}
    frame = frame.with_columns(
        **{name: value for name, value in defaults.items() if name not in frame.columns}
    )
    labels = frame["label"].unique(maintain_order=True).to_list()
    series = int(frame["series"].to_numpy().max(initial=0)) + 1
    frame = frame.with_columns(
        row=pl.Series([labels.index(label) for label in frame["label"]], dtype=pl.Int64)
    )
    texts, height = _row_labels(labels, series)

    def draw(ax: Axes) -> None:
        label_rows(ax, texts, reference)
        bands = frame.filter(pl.col("band") > 0).select("row", "band").unique(maintain_order=True).rows()
        _boxes(ax, [(-band, band, row - 0.44, row + 0.44) for row, band in bands], BAND)
        if series > 1:
            for row in range(1, len(labels)):
                ax.axhline(row - 0.5, color=GRID, linewidth=0.7, zorder=0.6)
        for (number,), part in frame.group_by("series", maintain_order=True):
            rows = part["row"].to_numpy() + (number - (series - 1) / 2) * 0.8 / series
            estimate, low, high = floats(part, *FIGURES)
            draw_intervals(ax, rows, estimate, low, high, number, part["hollow"].to_numpy())

    return Panel(title, draw, x=x, height=height)


def curves(
    title: str,
    frame: pl.DataFrame,
    x: str,
    y: str,
    *,
    reference: float | None = None,
    joined: bool = True,
) -> Panel:
    """Each `series` against the whole numbers `x`. Series that are not `joined` stand side by side."""
    series = int(frame["series"].to_numpy().max(initial=0)) + 1

    def draw(ax: Axes) -> None:
        if reference is not None:
            ax.axhline(reference, color=FAINT, linewidth=0.9, zorder=1.5)
        for (number,), part in frame.sort("x").group_by("series", maintain_order=True):
            at, estimate, low, high = floats(part, "x", *FIGURES)
            at = at if joined else at + (number - (series - 1) / 2) * 0.5 / series
            style = series_style(number)
            if len(at) > 12:
                style["markersize"] = 3
            ax.vlines(at, low, high, color=style["color"], linewidth=1.1)
            ax.plot(at, estimate, linestyle="-" if joined else "", linewidth=1.1, **style)
        ax.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        ax.locator_params(axis="y", nbins=5)

    return Panel(title, draw, x=x, y=y)


def histograms(title: str, frame: pl.DataFrame, x: str) -> Panel:
    """For each `label`, a row of bars as high as the `share` of each `value`."""
    labels = frame["label"].unique(maintain_order=True).to_list()
    texts, height = _row_labels(labels, series=4 if len(labels) <= 12 else 1)
    tallest = float(frame["share"].to_numpy().max())

    def draw(ax: Axes) -> None:
        label_rows(ax, texts)
        floors = np.array([labels.index(label) for label in frame["label"]]) + 0.42
        value, share = floats(frame, "value", "share")
        ax.hlines(
            np.unique(floors), value.min() - 0.5, value.max() + 0.5, color=GRID, linewidth=0.7, zorder=0.5
        )
        _boxes(
            ax,
            np.column_stack([value - 0.42, value + 0.42, floors, floors - 0.84 * share / tallest]),
            COLOURS[0],
        )
        ax.xaxis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
        ax.margins(x=0.01)

    return Panel(title, draw, x=f"{x} (tallest bar: {tallest:.0%} of games)", height=height)


def _boxes(ax: Axes, edges: Sequence[Sequence[float]] | np.ndarray, colour: str) -> None:
    """Rectangles, each given as left, right, bottom, top. As one collection they cost little to draw."""
    corners = [[(left, low), (right, low), (right, high), (left, high)] for left, right, low, high in edges]
    if corners:
        ax.add_collection(PolyCollection(corners, facecolors=colour, linewidths=0, zorder=0.7))
        ax.autoscale_view(scaley=False)
