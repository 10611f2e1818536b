"""A comparison's tables, with their figures as text."""

from collections.abc import Sequence

from pgsim.experiments.compare.pairs import Pair
from pgsim.experiments.compare.run import Comparison
from pgsim.report import rule_words, wording
from pgsim.report.compare import names
from pgsim.report.document import Table
from pgsim.report.study import clauses
from pgsim.report.study.glance import key_to_marks, mark
from pgsim.report.study.tables import VERDICT_KEY
from pgsim.report.wording import MISSING, Row
from pgsim.stats.verdicts import EFFECT
from pgsim.study.labels import one_line_or_none
from pgsim.study.metrics.metric import Metric


def _effects(found: Comparison, pair: Pair) -> dict[str, Row]:
    return {row["metric"]: row for row in found.effects.filter(pair=pair.index).iter_rows(named=True)}


def of_pair(found: Comparison, pair: Pair, metrics: Sequence[str], title: str) -> Table:
    """A row for each metric: both averages, their difference and its verdict."""
    effects, rows = _effects(found, pair), []
    for metric in (found.summary.metrics[name] for name in metrics if name in effects):
        row = effects[metric.name]
        places = wording.decimals(row, metric.unit)
        levels = [clauses.figure(metric, row[side], places) for side in ("baseline_mean", "mean")]
        rows.append(
            [metric.label, *levels, wording.plus_minus(row, metric.unit, signed=True), row["verdict"]]
        )
    strong = [place for place, row in enumerate(rows) if row[-1] == EFFECT]
    headers = ["", pair.baseline.name, pair.other.name, "Difference", "Verdict"]
    return Table(title, headers, rows, range(1, 4), strong, VERDICT_KEY)


def overview(found: Comparison, metrics: Sequence[str], most: int) -> Table:
    """A row for each pair, with the baseline's average before each arrow."""
    chosen, rows = [found.summary.metrics[name] for name in metrics], []
    for pair in found.pairs[:most]:
        effects = _effects(found, pair)
        rows.append([names.label(found, pair), *(_arrow(each, effects.get(each.name)) for each in chosen)])
    cut = f" (the first {most} of {len(found.pairs):,})" * (len(found.pairs) > most)
    other = found.sources[1].name if len(found.sources) == 2 else "each of the others"
    title = f"Averages: {found.sources[0].name} → {other}{cut}"
    headers = ["", *(metric.label for metric in chosen)]
    return Table(title, headers, rows, range(1, len(headers)), key=key_to_marks(rows))


def _arrow(metric: Metric, row: Row | None) -> str:
    if row is None or row["estimate"] is None:
        return MISSING
    levels = (clauses.figure(metric, row[side], clauses.places(metric)) for side in ("baseline_mean", "mean"))
    return mark(row["verdict"]) + " → ".join(levels)


def differences(pair: Pair) -> Table:
    """Every key of the set-up that differs."""
    rows = [
        [rule_words.quantity(key), *map(one_line_or_none, values)] for key, values in pair.differences.items()
    ]
    return Table("What differs in the set-up", ["", pair.baseline.name, pair.other.name], rows)
