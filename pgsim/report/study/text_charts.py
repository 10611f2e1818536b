"""A sweep and a heat map in plain characters, which read the same in a pipe and without colour."""

import numpy as np

from pgsim.report import rule_words, wording
from pgsim.report.document import Block, Paragraph, Section, Table
from pgsim.report.study import clauses, names, scope, sweeps, trend_sentences
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.trend import Trend
from pgsim.study.labels import one_line
from pgsim.study.metrics.metric import Metric
from pgsim.study.store.result_store import ResultStore

HEIGHT, WIDTH = 9, 60  # of a sweep, in characters
MARKS = "ox+"
BAND = ":"
SHADES = "·░▒▓█"
MOST_ACROSS, MOST_DOWN = 7, 10


def sweep(stored: ResultStore, summary: Summary, metric: Metric, key: str) -> list[Block]:
    """The metric against the key, both to scale, with a mark for each of the first few lines."""
    lines = sweeps.lines(stored, key)
    found = sweeps.curves(sweeps.trends_of(stored, summary), key, metric.name)
    if not found:
        return []
    found = sweeps.thinned(found, len(MARKS))
    legend = []
    for mark, trend in zip(MARKS, found, strict=False):
        where = names.label(sweeps.others_phrase(stored, trend.line.cells[0], key)) or "measured"
        legend.append(f"{mark} {where}; {trend_sentences.slope_note(trend)}")
    legend.append(f"{BAND * 3} 95% confidence band")
    title = f"{metric.label}, by {rule_words.quantity(key)}"
    title += f" ({len(found)} of {len(lines)} lines)" * (len(found) < len(lines))
    return [
        Section(
            title,
            [Paragraph("\n".join(_plot(metric, found)), "verbatim"), Paragraph("\n".join(legend), "note")],
        )
    ]


def _ends(trend: Trend, end: str) -> list[float]:
    return [row["estimate"] if row[end] is None else row[end] for row in trend.levels]


def _plot(metric: Metric, found: list[Trend]) -> list[str]:
    values = sorted({value for trend in found for value in trend.line.values})
    bottom, top = min(min(_ends(t, "low")) for t in found), max(max(_ends(t, "high")) for t in found)

    def column(value: float) -> int:
        return round((value - values[0]) / (values[-1] - values[0]) * (WIDTH - 1))

    def row(level: float) -> int:
        return round((top - level) / (top - bottom or 1) * (HEIGHT - 1))

    canvas = np.full((HEIGHT, WIDTH), " ")
    for trend in found:
        columns = [column(value) for value in trend.line.values]
        for at in range(columns[0], columns[-1] + 1):
            high, low = (row(float(np.interp(at, columns, _ends(trend, end)))) for end in ("high", "low"))
            canvas[high : low + 1, at] = BAND
    for mark, trend in zip(MARKS, found, strict=False):
        for value, level in zip(trend.line.values, trend.levels, strict=True):
            canvas[row(level["estimate"]), column(value)] = mark
    ticks = {0: top, HEIGHT // 2: (top + bottom) / 2, HEIGHT - 1: bottom} if top > bottom else {0: top}
    decimals = clauses.places(metric, *ticks.values())
    scale = {at: clauses.figure(metric, level, decimals) for at, level in ticks.items()}
    margin = max(map(len, scale.values()))
    rows = [f"{scale.get(at, ''):>{margin}} |{''.join(line)}".rstrip() for at, line in enumerate(canvas)]
    return [*rows, " " * (margin + 2) + _scale({column(value): f"{value:g}" for value in values})]


def _scale(labels: dict[int, str]) -> str:
    """Each label at its column, but for those that would touch the one before, or crowd out the last."""
    *others, (end, last) = labels.items()
    text = ""
    for at, label in others:
        if (not text or at > len(text)) and at + len(label) < end:
            text = text.ljust(at) + label
    return text.ljust(end) + last


def grid(stored: ResultStore, summary: Summary, metric: Metric, across: str, down: str) -> list[Block]:
    """The metric's level in each cell, beside a shade that is darker the higher it is."""
    cells = sweeps.grids(stored, across, down)[0].cells
    levels = scope.levels(summary)
    found: dict[tuple[object, object], float | None] = {
        (cell.keys[across], cell.keys[down]): levels.get((cell.index, metric.name)) for cell in cells
    }
    known = [level for level in found.values() if level is not None]
    if not known:
        return []
    lowest, highest = min(known), max(known)
    reach = max(highest - lowest, scope.faintest(summary, metric, cells))
    decimals = clauses.places(metric)

    def shaded(level: float | None) -> str:
        if level is None:
            return wording.MISSING
        shade = SHADES[min(int((level - lowest) / reach * len(SHADES)), len(SHADES) - 1)]
        return f"{shade * 2} {clauses.figure(metric, level, decimals)}"

    columns = sweeps.thinned(sweeps.values_of(cells, across), MOST_ACROSS)
    rows = [
        [one_line(y), *(shaded(found.get((x, y))) for x in columns)]
        for y in sweeps.thinned(sweeps.values_of(cells, down), MOST_DOWN)
    ]
    title = (
        f"{metric.label}, by {rule_words.quantity(down)} (down) and {rule_words.quantity(across)} (across)"
    )
    title = ", ".join(filter(None, [title, sweeps.others_phrase(stored, cells[0], across, down)]))
    key = f"Shades run from low to high: {' '.join(SHADES)}. {scope.margin_note(summary, metric, cells)}"
    key += " The report has the values left out here." * (len(columns) * len(rows) < len(cells))
    return [Table(title, ["", *map(one_line, columns)], rows, range(len(columns) + 1), key=key)]
