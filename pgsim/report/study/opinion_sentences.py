"""The second opinion in words: whether the experts find what the study's own players found."""

import polars as pl

from pgsim.report import wording
from pgsim.report.document import Block, Paragraph, Passage
from pgsim.report.study import clauses, names, scope
from pgsim.report.study.clauses import sentence
from pgsim.report.study.lead import Lead
from pgsim.report.wording import Row, sign_of
from pgsim.stats.verdicts import TOO_FEW
from pgsim.study.analysis.second_opinion import AGREE, DISAGREE
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore
from pgsim.words import listed

MOST_TOLD = 4  # comparisons that get a sentence of their own
MOST_NAMED = 8  # further metrics
DEPENDS = "The answer depends on who plays"
DISAGREEMENT = f"{DEPENDS}: the second opinion disagrees."


def on_the_answer(stored: ResultStore, summary: Summary, lead: Lead) -> list[str]:
    """What the experts make of the answer's first figure, in a sentence. Nothing if they did not play."""
    metric = summary.metrics[lead.metrics(1)[0]]
    rows = summary.second_opinion.rows(named=True)
    rows = [row for row in rows if row["metric"] == metric.name and row["verdict"] != TOO_FEW]
    if not rows:
        return []
    told = lead.cell.index if lead.cell else None
    row = max(rows, key=lambda r: (r["cell"] == told, r["verdict"] == DISAGREE, abs(r["study_estimate"])))
    name_cell = len(rows) > 1 and (row["cell"] != told or len(rows) > scope.MOST_ARMS_TOLD)
    opinion = _opinion(stored, metric, row, name_cell)
    return [f"A second opinion from `expert`, a strong computer player, {opinion}."]


def _opinion(stored: ResultStore, metric: Metric, row: Row, name_cell: bool) -> str:
    """A row's verdict and its figure, as the rest of a sentence about the second opinion."""
    cell, direction = stored.cells[row["cell"]], sign_of(row)
    is_arm, topic = cell.index != cell.baseline, clauses.topic(metric)
    if row["verdict"] in (AGREE, DISAGREE):
        verb = f"{row['verdict']}s"
    elif is_arm and direction and direction == sign_of(own_figures(row)):
        verb = "points the same way"
    else:
        return f"shows no disagreement on {topic}, but has too few games to confirm it"
    where = names.comparison_phrase(stored, cell) if name_cell else ""
    if row["verdict"] == AGREE and not direction:
        return f"agrees on {topic} {where}".rstrip()
    finding = f"it finds that {_finding(metric, cell, row)}"
    if name_cell and is_arm and direction:
        finding += f" than {names.baseline_phrase(stored, cell)}"
    return f"{verb}: {where}, {finding}" if where else f"{verb}: {finding}"


def warnings(stored: ResultStore, summary: Summary) -> list[str]:
    """Where the second opinion disagrees, as one piece of text."""
    found = _disagreement(stored, summary)
    return [" ".join([DISAGREEMENT, *found])] if found else []


def disagreements(stored: ResultStore, summary: Summary) -> list[Block]:
    """The same as a list, for a report in full."""
    found = _disagreement(stored, summary)
    return [Paragraph(DISAGREEMENT, "warning"), Passage("", found)] if found else []


def own_figures(row: Row) -> Row:
    """The study's side of a row of the second opinion."""
    return {name: row[f"study_{name}"] for name in ("estimate", "low", "high")}


def _finding(metric: Metric, cell: Cell, row: Row, *, with_interval: bool = False) -> str:
    """An arm's effect as a clause, or a cell's level if nothing is compared."""
    decimals = wording.decimals(row, metric.unit) if with_interval else None
    if cell.index == cell.baseline:
        text = clauses.level(
            metric, clauses.figure(metric, row["estimate"], decimals or clauses.places(metric))
        )
        span = wording.interval(row, metric.unit)
    elif sign_of(row):
        text, span = clauses.change(metric, row["estimate"], decimals), clauses.span(metric, row, decimals)
    else:
        text = f"there is no clear change in {clauses.topic(metric)}"
        span = wording.interval(row, metric.unit, signed=True)
    return text + f" (95% confidence interval {span})" * with_interval


def _disputed(summary: Summary) -> list[Row]:
    """The figures on which the second opinion disagrees: the headlines, then the widest gaps."""
    rows = [row for row in summary.second_opinion.rows(named=True) if row["verdict"] == DISAGREE]
    return sorted(
        rows, key=lambda r: (r["metric"] not in scope.HEADLINES, -abs(r["gap"]) / r["smallest_effect"])
    )


def brief_disagreement(stored: ResultStore, summary: Summary, lead: Lead) -> str:
    """One example, a reversal if there is one, and all that is disputed of the arm that the answer tells."""
    if not (rows := _disputed(summary)):
        return ""
    own = [row for row in rows if lead.cell and row["cell"] == lead.cell.index]
    reversed_ = [row for row in rows if sign_of(row) * sign_of(own_figures(row)) < 0]
    example = (reversed_ or own or rows)[0]
    text = f"{DEPENDS}. {_both_figures(stored, summary, example)}"
    ranked = [*lead.changed, *summary.metrics]
    others = sorted({row["metric"] for row in own or rows if row is not example}, key=ranked.index)
    if not others:
        return text
    where = names.comparison_phrase(stored, lead.cell) if lead.cell and own and len(stored.cells) > 2 else ""
    return f"{text} {sentence(f'{where} they also disagree on {clauses.topics(summary, others)}'.lstrip())}"


def _disagreement(stored: ResultStore, summary: Summary) -> list[str]:
    """The comparisons in which they differ most, with both figures; then where else they differ."""
    if not (rows := _disputed(summary)):
        return []
    cells = list(dict.fromkeys(row["cell"] for row in rows))
    each = len(scope.HEADLINES) if len(cells) == 1 else 1
    told = [
        row for cell in sorted(cells[:MOST_TOLD]) for row in [r for r in rows if r["cell"] == cell][:each]
    ]
    sentences = [_both_figures(stored, summary, row, with_interval=True) for row in told]
    others = {row["metric"] for row in rows} - {row["metric"] for row in told}
    if topics := clauses.topics(summary, [name for name in summary.metrics if name in others], MOST_NAMED):
        sentences.append(f"They also disagree on {topics}.")
    checked = summary.second_opinion.filter(pl.col("verdict") != TOO_FEW)["cell"].n_unique()
    if checked > len(cells[:MOST_TOLD]):
        kind = "comparisons" if scope.arms(stored) else "settings"
        sentences.append(f"A disagreement is shown in {len(cells)} of the {checked} {kind} checked.")
    return sentences


def _both_figures(stored: ResultStore, summary: Summary, row: Row, *, with_interval: bool = False) -> str:
    cell, metric = stored.cells[row["cell"]], summary.metrics[row["metric"]]
    seated = list(dict.fromkeys(f"`{strategy.name}`" for strategy in cell.setup.strategies))
    players = (
        f"{'retuned ' * bool(stored.study.retune)}{listed(seated)} {'finds' if len(seated) == 1 else 'find'}"
    )
    own, experts = (
        _finding(metric, cell, side, with_interval=with_interval) for side in (own_figures(row), row)
    )
    where = names.comparison_phrase(stored, cell)
    return sentence(f"{where}, " * bool(where) + f"{players} that {own}, but `expert` finds that {experts}")
