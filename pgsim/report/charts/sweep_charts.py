"""A metric against a numeric key, to scale, and against two keys as a heat map."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pgsim.report import rule_words, wording
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.charts.style import COLOURS, FONT_SIZE, SEQUENTIAL, plain, series_style, wrapped
from pgsim.report.study import clauses, names, scope, sweeps, trend_sentences
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.trend import Trend
from pgsim.study.labels import one_line
from pgsim.study.metrics.metric import Metric
from pgsim.study.store.result_store import ResultStore

MOST_TICKS = 12
MOST_WRITTEN = 9  # columns of a heat map that leave room for their figures
MOST_GRIDS = 6
AXIS_LETTERS = 44


def _axis(key: str) -> str:
    text = rule_words.quantity(key).removeprefix("the ")
    return wrapped(text[0].upper() + text[1:], AXIS_LETTERS, 2)


def sweep(stored: ResultStore, summary: Summary, metrics: Sequence[Metric], key: str) -> Chart:
    """A panel for each metric, and in it a curve for each combination of the other keys."""
    every = sweeps.lines(stored, key)
    lines = sorted(sweeps.thinned(every, sweeps.MOST_LINES), key=lambda line: line.cells[0].index)
    series = {cell.index: number for number, line in enumerate(lines) for cell in line.cells}
    legend = [names.label(sweeps.others_phrase(stored, line.cells[0], key)) for line in lines]
    judged = sweeps.trends_of(stored, summary, key)
    drawn, slopes = [], []
    for metric in metrics:
        if found := sweeps.curves(judged, key, metric.name):
            curves = {series[trend.line.cells[0].index]: trend for trend in found}
            drawn.append(_sweep_panel(metric, key, curves))
            slopes.append(f"{metric.label}: {_slopes(curves, legend)}.")
    note = "Bands join the 95% confidence intervals. Where a straight line fits, it is dashed."
    note += f" Only {len(lines)} of the {len(every)} curves are drawn." * (len(lines) < len(every))
    return Chart(drawn, legend if len(lines) > 1 else [], " ".join([note, *slopes]))


def _slopes(curves: dict[int, Trend], legend: Sequence[str]) -> str:
    """Those of the first and the last curve."""
    ends = dict.fromkeys([min(curves), max(curves)])
    return "; ".join(
        trend_sentences.slope_note(curves[at]) + f" ({legend[at]})" * (len(legend) > 1) for at in ends
    )


def _sweep_panel(metric: Metric, key: str, curves: dict[int, Trend]) -> Panel:
    values = sorted({value for trend in curves.values() for value in trend.line.values})

    def draw(ax: Axes) -> None:
        for number, trend in curves.items():
            _draw_curve(ax, trend, number)
        if len(values) <= MOST_TICKS and min(np.diff(values)) >= (values[-1] - values[0]) / MOST_TICKS:
            ax.set_xticks(values, [f"{value:g}" for value in values])
        else:
            ax.xaxis.set_major_locator(MaxNLocator(6, integer=all(value.is_integer() for value in values)))
        ax.locator_params(axis="y", nbins=5)
        ax.ticklabel_format(axis="y", useOffset=False)

    return Panel(metric.label, draw, x=_axis(key), y=wording.axis(metric.unit))


def _draw_curve(ax: Axes, trend: Trend, series: int) -> None:
    style, factor = series_style(series), wording.scale(trend.metric.unit)
    at = np.array(trend.line.values)
    estimate, low, high = (
        factor * np.array([row[end] for row in trend.levels], dtype=float)
        for end in ("estimate", "low", "high")
    )
    ax.fill_between(at, low, high, color=style["color"], alpha=0.2, linewidth=0)
    ax.plot(at, estimate, linewidth=1.2, **style)
    if trend.has_slope and trend.is_straight:
        fitted = estimate.mean() + factor * trend.slope["estimate"] * (at - at.mean())
        ax.plot(at, fitted, color=style["color"], linewidth=0.8, linestyle="--")


def grid(stored: ResultStore, summary: Summary, metrics: Sequence[Metric], across: str, down: str) -> Chart:
    """A heat map for each metric and each combination of the other keys. A metric has one scale in all."""
    every = sweeps.grids(stored, across, down)
    grids, levels = every[:MOST_GRIDS], scope.levels(summary)
    cells = [cell for each in grids for cell in each.cells]
    drawn, notes = [], []
    for metric in metrics:
        known = [level for cell in cells if (level := levels.get((cell.index, metric.name))) is not None]
        if known:
            limits = min(known), max(*known, min(known) + scope.faintest(summary, metric, cells))
            drawn += [_heat_map(stored, levels, metric, each, limits) for each in grids]
            notes.append(f"{metric.label}: {scope.margin_note(summary, metric, cells)}")
    notes += ["The baseline is framed."] * bool(scope.arms(stored))
    notes += [f"Only {len(grids)} of the {len(every)} grids are drawn."] * (len(grids) < len(every))
    return Chart(drawn, note=" ".join(notes))


def _heat_map(
    stored: ResultStore, levels: scope.Levels, metric: Metric, grid: sweeps.Grid, limits: tuple[float, float]
) -> Panel:
    columns, rows = (sweeps.values_of(grid.cells, key) for key in (grid.across, grid.down))
    spots = [(rows.index(cell.keys[grid.down]), columns.index(cell.keys[grid.across])) for cell in grid.cells]
    table = np.full((len(rows), len(columns)), np.nan)
    for spot, cell in zip(spots, grid.cells, strict=True):
        table[spot] = levels.get((cell.index, metric.name))
    factor = wording.scale(metric.unit)

    def draw(ax: Axes) -> None:
        low, high = (factor * limit for limit in limits)
        edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
        mesh = ax.pcolormesh(*edges, factor * table, cmap=SEQUENTIAL, vmin=low, vmax=high)
        ax.grid(False)
        ax.set_xticks(*_ticks(columns, MOST_WRITTEN))
        ax.set_yticks(*_ticks(rows, MOST_TICKS))
        if len(columns) <= MOST_WRITTEN and len(rows) <= MOST_TICKS:
            _write_levels(ax, metric, table, sum(limits) / 2)
        else:
            ax.figure.colorbar(mesh, ax=ax).ax.tick_params(labelsize=FONT_SIZE)
        for (y, x), cell in zip(spots, grid.cells, strict=True):
            if cell.index == cell.baseline and len(stored.groups[0]) > 1:
                frame = x + 0.46 * np.array([-1, 1, 1, -1, -1]), y + 0.44 * np.array([-1, -1, 1, 1, -1])
                ax.plot(*frame, color=COLOURS[1], linewidth=1.6)

    where = sweeps.others_phrase(stored, grid.cells[0], grid.across, grid.down)
    title = ", ".join(filter(None, [metric.label, where]))
    return Panel(title, draw, x=_axis(grid.across), y=_axis(grid.down), height=3.3)


def _ticks(values: Sequence[object], most: int) -> tuple[range, list[str]]:
    places = range(0, len(values), -(-len(values) // most))
    letters = max(AXIS_LETTERS // len(places), 6)
    texts = [("on" if v else "off") if isinstance(v, bool) else one_line(v) for v in values]
    return places, [plain(wrapped(texts[at], min(letters, 16), 3)) for at in places]


def _write_levels(ax: Axes, metric: Metric, table: np.ndarray, middle: float) -> None:
    for (y, x), level in np.ndenumerate(table):
        if not np.isnan(level):
            text = clauses.figure(metric, float(level), clauses.places(metric))
            colour = "black" if level > middle else "white"
            ax.text(x, y, text, ha="center", va="center", fontsize=FONT_SIZE - 1, color=colour)
