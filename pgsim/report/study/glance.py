"""The one table that stands under a study's answer: the main metrics in the main cells."""

from collections.abc import Sequence

from pgsim.report.document import Table
from pgsim.report.study import clauses, names, scope
from pgsim.report.study.lead import Lead
from pgsim.report.wording import MISSING, Row
from pgsim.stats.verdicts import EFFECT, NEGLIGIBLE
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

MOST_ROWS, MOST_COLUMNS = 13, 3
USUAL_METRICS = ("step2_round", "step3_round", "margin", "plants_sold", "overbid")  # if nothing changes
MARKS = {
    "=": "= marks a figure that is too close to its baseline to matter.",
    "?": "? marks a figure that the games cannot tell from its baseline.",
}


def main_cells(stored: ResultStore, summary: Summary, lead: Lead, most: int = MOST_ROWS) -> list[Cell]:
    """The arms, or the cells if nothing is compared. Of too many, those that the first metric moves most."""
    if not (arms := scope.arms(stored)):
        return stored.cells[:most]
    rows = summary.effects.filter(metric=lead.metrics(1)[0]).drop_nulls("estimate")
    sizes = dict(rows.select("cell", rows["estimate"].abs()).rows())
    largest = sorted(arms, key=lambda arm: (arm is not lead.cell, -sizes.get(arm.index, 0)))[:most]
    return sorted(largest, key=lambda arm: arm.index)


def table(stored: ResultStore, summary: Summary, lead: Lead, most: int = MOST_ROWS) -> Table:
    """A row for each arm. One baseline has a row of its own, and several stand before arrows."""
    cells, everything = main_cells(stored, summary, lead, most), scope.arms(stored) or stored.cells
    several = len(stored.groups) > 1 and bool(scope.arms(stored))
    if len(cells) == 1 and not several:
        return _one_cell(stored, summary, lead, cells[0], most)
    metrics = [summary.metrics[name] for name in _shown(summary, lead, MOST_COLUMNS)]
    figures = _Figures(summary)
    rows = [
        [_name(stored, cell), *(figures.text(metric, cell, arrow=several) for metric in metrics)]
        for cell in _with_baseline(stored, cells)
    ]
    title = "Averages"
    if several:
        changes = list(scope.arms_by_change(stored))
        baseline = names.arm_label(stored, stored.cells[cells[0].baseline])
        title += f": {baseline} → {changes[0] if len(changes) == 1 else 'each variant'}"
    if len(cells) < len(everything):
        which = "that differ most" if scope.arms(stored) else "that come first"
        title += f" (the {len(cells)} of {len(everything):,} {which})"
    headers = ["", *(metric.label for metric in metrics)]
    return Table(title, headers, rows, range(1, len(headers)), key=key_to_marks(rows))


def _shown(summary: Summary, lead: Lead, most: int) -> list[str]:
    """The user's own metrics follow the first, whether or not they change: they were asked for."""
    return list(dict.fromkeys([*lead.metrics(1), *scope.own_metrics(summary), *lead.metrics(most)]))[:most]


def _one_cell(stored: ResultStore, summary: Summary, lead: Lead, cell: Cell, most: int) -> Table:
    """With one comparison there is room for a row for each metric that changes."""
    cells, figures = _with_baseline(stored, [cell]), _Figures(summary)
    usual = () if lead.changed else USUAL_METRICS
    shown = [*_shown(summary, lead, most), *usual]
    chosen = [summary.metrics[name] for name in shown if name in summary.metrics]
    rows = [[metric.label, *(figures.text(metric, each) for each in cells)] for metric in chosen]
    headers = ["", *(names.cell_label(stored, each) for each in cells)]
    kept = len(set(shown) & set(lead.changed))
    cut = f" ({kept} of the {len(lead.changed)} measures that change)" * (kept < len(lead.changed))
    return Table(f"Averages{cut}", headers, rows, range(1, len(headers)), key=key_to_marks(rows))


def _with_baseline(stored: ResultStore, cells: Sequence[Cell]) -> list[Cell]:
    has_one = len(stored.groups) == 1 and len(stored.cells) > 1
    return [stored.cells[cells[0].baseline]] * has_one + list(cells)


def _name(stored: ResultStore, cell: Cell) -> str:
    if cell.index != cell.baseline:
        return scope.comparison_label(stored, cell)
    return names.cell_label(stored, cell) + " (baseline)" * (len(stored.groups[0]) > 1)


def mark(verdict: str) -> str:
    """What stands before a figure that has this verdict on its difference from the baseline."""
    return {EFFECT: "", NEGLIGIBLE: "= "}.get(verdict, "? ")


def key_to_marks(rows: Sequence[Sequence[str]]) -> str:
    """The meaning of each mark that a table's rows have."""
    used = {text[0] for row in rows for text in row[1:]}
    return "\n".join(meaning for sign, meaning in MARKS.items() if sign in used)


class _Figures:
    """Levels as text, each marked unless it is shown to differ from its baseline's."""

    def __init__(self, summary: Summary) -> None:
        self._levels = scope.levels(summary)
        self._effects: dict[tuple[int, str], Row] = {
            (row["cell"], row["metric"]): row for row in summary.effects.iter_rows(named=True)
        }

    def text(self, metric: Metric, cell: Cell, *, arrow: bool = False) -> str:
        before, after = (self._levels.get((index, metric.name)) for index in (cell.baseline, cell.index))
        if after is None:
            return MISSING
        verdict = self._effects.get((cell.index, metric.name), {"verdict": EFFECT})["verdict"]
        texts = (
            clauses.figure(metric, level, clauses.places(metric)) for level in [before] * arrow + [after]
        )
        return mark(verdict) + " → ".join(texts)
