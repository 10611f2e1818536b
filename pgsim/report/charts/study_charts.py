"""The charts of a study's answer: its effects, estimates, distributions and seats."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import polars as pl

from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.study import scope
from pgsim.report.study.names import arm_label, cell_label, change_label, group_label, reworded
from pgsim.stats.verdicts import EFFECT
from pgsim.study.analysis.cell_labels import as_one_label
from pgsim.study.analysis.first_order import win_by_order
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.study.metrics.metric import SHARE
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

MOST_SERIES = 6
EFFECTS_NOTE = (
    "Lines are 95% confidence intervals. A filled mark is an effect, after allowing for the number of "
    "comparisons. Inside the grey band a difference is too small to matter."
)
SIMULTANEOUS = f"Lines are 95% confidence intervals. {wording.simultaneous('Those of one variant')}"
ORDER_TITLE = "Win share by first order"
UNIT_TITLES = {
    "rounds": "Length and Steps",
    "cities": "The finish",
    "times": "The lead",
    "plants": "Plants sold",
    "Elektro": "Plant prices",
    "par": "Wins against an even share",
    SHARE: "Shares of games",
}


def of_cells(frame: pl.DataFrame, cells: Sequence[Cell], **columns: Callable[[Cell], object]) -> pl.DataFrame:
    """The figures of those cells, in their order, with a column for each function of a cell."""
    extra = pl.DataFrame(
        [{"cell": cell.index} | {name: of(cell) for name, of in columns.items()} for cell in cells]
    )
    return frame.join(extra.cast({"cell": frame["cell"].dtype}), on="cell", maintain_order="right_left")


def as_series(frame: pl.DataFrame, cells: Sequence[Cell]) -> pl.DataFrame:
    """The figures of those cells, each cell a `series`."""
    places = {cell.index: place for place, cell in enumerate(cells)}
    return of_cells(frame, cells, series=lambda cell: places[cell.index])


def _as_rows(
    stored: ResultStore, frame: pl.DataFrame, cells: Sequence[Cell], arm: Callable[[Cell], str]
) -> tuple[pl.DataFrame, list[str]]:
    """The figures with a `label` for each row, and the legend. A few groups of several arms are series."""
    groups = list(dict.fromkeys(group_label(stored, cell) for cell in cells))
    if 1 < len(groups) <= MOST_SERIES and len(cells) > len(groups):
        return of_cells(
            frame, cells, label=arm, series=lambda cell: groups.index(group_label(stored, cell))
        ), groups
    return of_cells(frame, cells, label=lambda cell: as_one_label(group_label(stored, cell), arm(cell))), []


def effects(
    stored: ResultStore, summary: Summary, arms: Sequence[Cell], metrics: Sequence[str] | None
) -> Chart:
    """A few arms are series, and the metrics rows. Many arms, or chosen metrics, have a panel a metric."""
    if not arms:
        return Chart([])
    frame = summary.effects
    changes = list(scope.arms_by_change(stored))
    which = changes[0] if len(changes) == 1 else "each arm"
    baseline = arm_label(stored, stored.cells[arms[0].baseline])
    note = (
        f"Differences are the figures for {which}, less those for the baseline ({baseline}). {EFFECTS_NOTE}"
    )
    if len(arms) <= MOST_SERIES and metrics is None:
        legend = [scope.comparison_label(stored, cell) for cell in arms]
        return Chart(_by_unit(summary, as_series(_marked(frame), arms)), legend, note)
    rows, legend = _as_rows(stored, frame, arms, lambda cell: change_label(stored, cell))
    return Chart(difference_panels(summary, rows, metrics or scope.headline_metrics(summary)), legend, note)


def factorial(
    stored: ResultStore, summary: Summary, metrics: Sequence[str] | None, most: int | None = None
) -> Chart:
    """Main effects and interactions, a panel for each metric."""
    groups = {cell.index: group_label(stored, cell) for cell in stored.cells}
    terms = summary.factorial.select("baseline", "term").rows()
    words = {term: reworded(stored, term) for term in {term for _, term in terms}}
    labels = [": ".join(filter(None, [groups[baseline], words[term]])) for baseline, term in terms]
    rows = summary.factorial.with_columns(label=pl.Series(labels, dtype=pl.String))
    rows = rows.filter(pl.col("label").is_in(list(dict.fromkeys(labels))[:most]))
    note = f"A row with × is an interaction: how one change's effect alters with the other. {EFFECTS_NOTE}"
    return Chart(difference_panels(summary, rows, metrics or scope.headline_metrics(summary)), note=note)


def _marked(differences: pl.DataFrame) -> pl.DataFrame:
    return differences.with_columns(hollow=pl.col("verdict") != EFFECT, band="smallest_effect")


def _difference_panel(title: str, rows: pl.DataFrame, unit: str) -> Panel:
    rows = panels.scaled(rows, wording.scale(unit))
    return panels.forest(title, rows, f"Difference ({wording.difference_unit(unit)})", reference=0)


def difference_panels(summary: Summary, rows: pl.DataFrame, metrics: Sequence[str]) -> list[Panel]:
    """A panel for each metric, from differences with a `label` and a verdict."""
    parts = _by_metric(_marked(rows), metrics)
    return [
        _difference_panel(summary.metrics[name].label, part, summary.metrics[name].unit)
        for name, part in parts.items()
    ]


def _by_metric(rows: pl.DataFrame, metrics: Sequence[str]) -> Mapping[str, pl.DataFrame]:
    parts = {name: rows.filter(pl.col("metric") == name) for name in metrics}
    return {name: part for name, part in parts.items() if part["estimate"].count()}


def _by_unit(summary: Summary, rows: pl.DataFrame) -> list[Panel]:
    """Metrics of one unit share a panel, but win shares are kept from the larger shares of games."""
    parts: dict[tuple[str, str], list[pl.DataFrame]] = {}
    for name, part in _by_metric(scope.of_play(summary, rows), list(summary.metrics)).items():
        metric = summary.metrics[name]
        title = "Who wins" if metric.has_par else UNIT_TITLES.get(metric.unit, metric.label)
        parts.setdefault((title, metric.unit), []).append(part.with_columns(label=pl.lit(metric.label)))
    return [_difference_panel(title, pl.concat(alike), unit) for (title, unit), alike in parts.items()]


def estimates(
    stored: ResultStore, summary: Summary, cells: Sequence[Cell], metrics: Sequence[str] | None
) -> Chart:
    """A panel for each metric, with a row for each cell."""
    rows, legend = _as_rows(stored, summary.estimates, cells, partial(arm_label, stored))
    found = []
    for name, part in _by_metric(rows, metrics or scope.headline_metrics(summary)).items():
        metric = summary.metrics[name]
        axis = wording.axis(metric.unit)
        found.append(panels.forest(metric.label, panels.scaled(part, wording.scale(metric.unit)), axis))
    return Chart(found, legend, "Lines are 95% confidence intervals.")


def before_and_after(
    stored: ResultStore, summary: Summary, arms: Sequence[Cell], metrics: Sequence[str]
) -> Chart:
    """The arms' own figures beside their baselines'. One change in several groups has a row for each."""
    baselines = [stored.cells[index] for index in dict.fromkeys(arm.baseline for arm in arms)]
    changes = list(scope.arms_by_change(stored))
    if len(baselines) > 1 and len(changes) > 1:
        return effects(stored, summary, arms, metrics)
    if len(baselines) == 1:
        rows = of_cells(summary.estimates, [*baselines, *arms], label=partial(arm_label, stored))
        legend, note = [], " The grey line is the baseline."
    else:
        rows = of_cells(
            summary.estimates,
            [*baselines, *arms],
            label=partial(group_label, stored),
            series=lambda cell: int(cell.index != cell.baseline),
        )
        legend, note = [f"{arm_label(stored, baselines[0])} (baseline)", changes[0]], ""
    found = []
    for name, part in _by_metric(rows, metrics).items():
        metric = summary.metrics[name]
        scaled = panels.scaled(part, wording.scale(metric.unit))
        before = None if legend else next(iter(scaled.filter(cell=baselines[0].index)["estimate"]), None)
        found.append(panels.forest(metric.label, scaled, wording.axis(metric.unit), reference=before))
    return Chart(found, legend, f"Averages, with their 95% confidence intervals.{note}")


def distributions(
    stored: ResultStore, summary: Summary, cells: Sequence[Cell], metrics: Sequence[str]
) -> Chart:
    """How the finished games of each cell are spread."""
    rows = (
        of_cells(summary.distributions, cells, label=lambda cell: cell_label(stored, cell))
        .with_columns(share=pl.col("games") / pl.col("games").sum().over("cell", "metric"))
        .filter(pl.col("metric").is_in(metrics))
    )
    found = [
        panels.histograms(summary.metrics[name].label, part, summary.metrics[name].unit.capitalize())
        for name in metrics
        if (part := rows.filter(pl.col("metric") == name).drop_nulls("value")).height
    ]
    steps = " A game that never reaches a Step has no bar for it." * rows["value"].has_nulls()
    return Chart(found, note=f"Shares of the finished games.{steps}")


def order(stored: ResultStore, summary: Summary, cells: Sequence[Cell]) -> Chart:
    """Win share by first order: a panel for each group, or for many cells a row for each."""
    shares = win_by_order(stored, summary).drop_nulls("estimate")
    note = f"{SIMULTANEOUS} The grey line is an even share of the wins."
    groups = [chosen for group in stored.groups if (chosen := [cell for cell in cells if cell in group])]
    arms = [arm_label(stored, cell) for cell in groups[0]]
    alike = all(
        [arm_label(stored, cell) for cell in group] == arms
        and len({cell.setup.players for cell in group}) == 1
        for group in groups
    )
    if shares.is_empty():
        return Chart([])
    if alike and len(groups) <= MOST_SERIES and len(arms) <= MOST_SERIES:
        return Chart(
            [_order_of_group(stored, shares, group) for group in groups], list(filter(None, arms)), note
        )
    places = [f"{nth} in order" for nth in ORDINALS[: max(cell.setup.players for cell in cells)]]
    if len(groups) <= MOST_SERIES and len(arms) > 1:
        found = [
            _order_as_rows(shares, group, group_label(stored, group[0]), partial(arm_label, stored))
            for group in groups
        ]
        return Chart(found, places, note)
    return Chart([_order_as_rows(shares, cells, "", lambda cell: cell_label(stored, cell))], places, note)


def _order_as_rows(
    shares: pl.DataFrame, cells: Sequence[Cell], title: str, label: Callable[[Cell], str]
) -> Panel:
    rows = of_cells(shares, cells, label=label).with_columns(
        pl.col(panels.FIGURES) - pl.col("par"), series=pl.col("start_order") - 1
    )
    return panels.forest(
        title or ORDER_TITLE, panels.scaled(rows, 100), "Points above an even share of wins", reference=0
    )


def _order_of_group(stored: ResultStore, shares: pl.DataFrame, group: Sequence[Cell]) -> Panel:
    return panels.curves(
        group_label(stored, group[0]) or ORDER_TITLE,
        panels.scaled(as_series(shares, group), 100).with_columns(x="start_order"),
        "Place in round 1's order",
        "Win share (%)",
        reference=100 / group[0].setup.players,
        joined=False,
    )
