"""The report of `pgsim balance`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import polars as pl
from matplotlib.figure import Figure

from pgsim.experiments.balance.run import NOT_MET, NOT_SHOWN, Balancing
from pgsim.experiments.balance.spec import Goal, Point
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart
from pgsim.report.document import Document, Passage, Table
from pgsim.report.experiments.phrases import figure_of, rows_by, too_few, unforeseen, who_plays
from pgsim.study.labels import one_line
from pgsim.study.metrics.metric import Metric
from pgsim.words import count, listed

SIDES = {"before": "Study's rules", "after": "Variant"}  # the table's columns, and their headings


def balance_document(title: str, found: Balancing, path: Path | None, overruled: Sequence[str]) -> Document:
    """What moved, the metrics before and after, and how to use the variant if it was written to `path`."""
    goal = found.goal
    played = (
        f"{who_plays(goal.before)}: {count(found.variants, 'variant was', 'variants were')} tried in "
        f"{found.search_games:,} games. The best variant and the study's own rules then played "
        f"{found.games:,} fresh games each, with seed {goal.seed}."
    )
    told = [*_sentences(goal, found.table, found.verdict, found.point), *unforeseen(goal.before)]
    if path:
        told.append(f"The variant is in {path}. To play it, give that file as the edition.")
    if keys := ", ".join(overruled):
        told.append(f"The map overrules an edition's {keys}: copy that into the study's [game].")
    tables = [_rule_table(goal, found.point), _metric_table(found.table, found.metrics)]
    return Document(title, played, tables, [Passage("", told)], partial(_chart, found.table, goal))


def _rule_table(goal: Goal, point: Point) -> Table:
    """What moved."""
    rows = [
        [
            rule.key,
            " to ".join(one_line(rule.value(end)) for end in (rule.low, rule.high)),
            one_line(goal.value_before(rule)),
            one_line(rule.value(after)),
        ]
        for rule, after in zip(goal.ranges, point, strict=True)
    ]
    return Table("Rules", ["Rule", "Range searched", *SIDES.values()], rows, range(1, 4))


def _metric_table(found: pl.DataFrame, metrics: Sequence[Metric]) -> Table:
    """The targets, and then what else a change of rules may upset."""
    rows = []
    for metric, row in zip(metrics, found.iter_rows(named=True), strict=True):
        figures = [figure_of(row, side) for side in SIDES]
        sides = [wording.plus_minus(figure, metric.unit) if figure else wording.MISSING for figure in figures]
        scale, sign = wording.scale(metric.unit), "%" * metric.is_share
        aim = f"{row['target'] * scale:.4g}{sign} ±{row['tolerance'] * scale:g}" if row["verdict"] else ""
        rows.append([metric.label, aim, *sides, row["verdict"] or ""])
    return Table("On fresh deals", ["Metric", "Target", *SIDES.values(), "Verdict"], rows, range(1, 4))


def _sentences(goal: Goal, found: pl.DataFrame, verdict: str, point: Point) -> Iterator[str]:
    """The verdict, and what might be done about it."""
    yield f"The target is {verdict}."
    aimed = found.head(len(goal.targets)).drop_nulls("after")
    yield from too_few(aimed, "targets", "after_low")
    if verdict == NOT_SHOWN and aimed["after_low"].count():
        yield "Every estimate is within its tolerance, but an interval reaches outside. Play more games."
    if verdict == NOT_MET:
        yield "These are the nearest values that the search found; it does not try every combination."
        pairs = zip(goal.ranges, point, strict=True)
        if ends := [d.key for d, setting in pairs if setting in (d.low, d.high) and not d.is_switch]:
            yield f"At the end of the range: {listed(ends)}."
    if unfinished := rows_by(found, "metric")["unfinished"]["after"]:
        yield f"{unfinished:.2%} of the variant's games stop at the round limit, and are left out."
    yield (
        "After a target, ± gives the tolerance. After a result, it gives the 95% confidence interval. "
        + wording.simultaneous("The intervals of the metrics with a target")
    )
    yield "The players were not tuned again for the variant, and others may need other values."


def _chart(found: pl.DataFrame, goal: Goal) -> Figure:
    """How far each target is missed, before and after. Metrics in one unit share a panel."""
    aimed = found.head(len(goal.targets)).with_columns(
        label=pl.Series(target.metric.label for target in goal.targets),
        unit=pl.Series(target.metric.unit for target in goal.targets),
    )
    misses = pl.concat(
        aimed.select(
            "label",
            "unit",
            *(
                (pl.col(side + end) - pl.col("target")).alias(end[1:] or "estimate")
                for end in ("", "_low", "_high")
            ),
            band="tolerance",
            series=series,
        )
        for series, side in enumerate(SIDES)
    )
    shown = [
        panels.forest(
            "Off the target", panels.scaled(part, wording.scale(unit)), wording.difference_unit(unit), 0
        )
        for (unit,), part in misses.group_by("unit", maintain_order=True)
    ]
    note = f"Lines are 95% confidence intervals. {wording.simultaneous('Those of one colour')}"
    return Chart(shown, list(SIDES.values()), f"{note} The band is the tolerance.").figure()
