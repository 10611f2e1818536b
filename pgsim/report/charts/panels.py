"""The kinds of panel, each drawn from a frame of `estimate`, `low` and `high`."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from pgsim.report.charts.chart import FRAME_HEIGHT, Panel
from pgsim.report.charts.style import BAND, COLOURS, FAINT, GRID, plain, series_style, wrapped
from pgsim.stats.intervals import floats

FIGURES = ("estimate", "low", "high")
LABEL_LETTERS, LABEL_LINES = 27, 8
LINE_HEIGHT, SERIES_HEIGHT = 0.15, 0.075  # inches
SCALE_ON_TOP_FROM = 24  # rows, beyond which the scale below is out of sight


def scaled(frame: pl.DataFrame, factor: float) -> pl.DataFrame:
    """The figures in another unit, such as per cent."""
    return frame.with_columns(pl.col(name) * factor for name in (*FIGURES, "band") if name in frame.columns)


def _row_labels(labels: Sequence[str], series: int = 1) -> tuple[list[str], float]:
    """The labels as they fit, and the height of a panel with a row for each."""
    texts = [wrapped(label, LABEL_LETTERS, LABEL_LINES) for label in labels]
    lines = max((text.count("\n") + 1 for text in texts), default=1)
    row = max(lines * LINE_HEIGHT, series * SERIES_HEIGHT) + 0.08
    return texts, FRAME_HEIGHT + 0.1 + row * len(texts)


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
