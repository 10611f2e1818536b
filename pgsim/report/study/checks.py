"""A study's checks on itself in words: what the experts found, stalled play, and idle house rules."""

import shlex

import polars as pl

from pgsim.game.columns import acts_column
from pgsim.report import wording
from pgsim.report.document import Block, Paragraph, Passage, Table
from pgsim.report.study import effect_sentences, scope
from pgsim.report.wording import Row
from pgsim.stats.verdicts import TOO_FEW
from pgsim.study.analysis import stalls
from pgsim.study.analysis.cell_labels import arm_label, cell_label, change_label, group_label, joined
from pgsim.study.analysis.second_opinion import AGREE, DISAGREE
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import SHARE, Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore
from pgsim.words import count, listed

HEADLINES = ("rounds", "winner_powered")
MOST_TOLD = 4  # comparisons that get a sentence of their own
MOST_NAMED = 8  # further metrics
DISAGREEMENT = "The answer depends on who plays: the second opinion disagrees"


def warnings(stored: ResultStore, summary: Summary) -> list[str]:
    """The checks that failed, each as one piece of text."""
    disagreement, stall = _disagreement(stored, summary), _stall(stored, summary)
    found = [" ".join([f"{DISAGREEMENT}.", *disagreement])] if disagreement else []
    return found + ([" ".join(stall)] if stall else []) + _idle_rules(stored, summary)


def failed(stored: ResultStore, summary: Summary, *, name_folder: bool) -> list[Block]:
    """The same, for the top of the answer."""
    blocks: list[Block] = []
    if disagreement := _disagreement(stored, summary):
        blocks += [Paragraph(f"{DISAGREEMENT}.", "warning"), Passage("", disagreement)]
    if stall := _stall(stored, summary, name_folder):
        where, *signs, command = stall
        blocks += [Paragraph(where, "warning"), Paragraph(" ".join(signs)), Paragraph(command, "verbatim")]
    return blocks + [Paragraph(sentence, "warning") for sentence in _idle_rules(stored, summary)]


def _idle_rules(stored: ResultStore, summary: Summary) -> list[str]:
    """A house rule that never acts has no effect, which would be taken for a finding."""
    most = dict(summary.estimates.group_by("metric").agg(pl.col("estimate").max()).rows())
    return [
        f"The house rule {name} never acted in a finished game. An act that changes nothing is not counted."
        for name in stored.house_rules
        if most.get(acts_column(name)) == 0
    ]


def passed(stored: ResultStore, summary: Summary) -> str:
    """What a second opinion that does not disagree has shown. Empty if it disagrees, or if there is none."""
    rows, experts = summary.second_opinion, stored.second_opinion
    if experts is None or rows.is_empty() or not rows["agrees"].all():
        return ""
    size = f"{count(experts.games, 'game')} in {count(len(experts.cells), 'cell')}"
    opening = f"A second opinion from `expert` ({size})"
    if (rows["verdict"] == AGREE).all():
        return f"{opening} agrees on every metric."
    return f"{opening} shows no disagreement, though it has too few games to rule out all that would matter."


def table(stored: ResultStore, summary: Summary, most: int) -> Table:
    """Both kinds of player's figures: for the headline metrics, and wherever they disagree."""
    rows: list[list[str]] = []
    signed = bool(scope.arms(stored))
    if summary.second_opinion.height:
        shown = summary.second_opinion.filter(pl.col("metric").is_in(HEADLINES) | ~pl.col("agrees"))
        for (index,), part in shown.group_by("cell", maintain_order=True):
            cell = stored.cells[index]
            rows.append([joined(group_label(stored, cell), change_label(stored, cell))])
            for row in part.iter_rows(named=True):
                metric = summary.metrics[row["metric"]]
                both = (wording.plus_minus(side, metric.unit, signed=signed) for side in (_own(row), row))
                rows.append([metric.label, *both, row["verdict"]])
    title = f"The second opinion: {'effects on ' * signed}length, the winner's cities and any disagreement"
    title += f" (the first {most} rows of {len(rows)})" * (len(rows) > most)
    strong = [place for place, row in enumerate(rows[:most]) if row[-1] == DISAGREE]
    return Table(title, ["", "The study", "Experts", "Verdict"], rows[:most], range(1, 3), strong)


def _own(row: Row) -> Row:
    return {name: row[f"study_{name}"] for name in ("estimate", "low", "high")}


def _disagreement(stored: ResultStore, summary: Summary) -> list[str]:
    """The comparisons in which they differ most, with both figures; then where else they differ."""
    if summary.second_opinion.is_empty():
        return []
    judged = summary.second_opinion.filter(pl.col("verdict") != TOO_FEW)
    found = judged.filter(verdict=DISAGREE).sort(
        pl.col("metric").is_in(HEADLINES),
        pl.col("gap").abs() / pl.col("smallest_effect"),
        descending=True,
        maintain_order=True,
    )
    if found.is_empty():
        return []
    widest = found["cell"].unique(maintain_order=True).head(MOST_TOLD).sort()
    sentences, told = [], set()
    for cell in (stored.cells[index] for index in widest):
        rows = found.filter(cell=cell.index).head(len(HEADLINES) if len(widest) == 1 else 1).rows(named=True)
        figures = (_both_figures(stored, cell, summary.metrics[row["metric"]], row) for row in rows)
        sentences.append(_setting(stored, cell) + " ".join(figures))
        told |= {row["metric"] for row in rows}
    others = set(found["metric"]) - told
    if topics := effect_sentences.topics(summary, [name for name in summary.metrics if name in others]):
        sentences.append(f"They disagree also on: {listed(topics, MOST_NAMED)}.")
    if (checked := judged["cell"].n_unique()) > len(widest):
        kind = "comparisons" if scope.arms(stored) else "cells"
        sentences.append(
            f"A disagreement is shown in {found['cell'].n_unique()} of the {checked} {kind} checked."
        )
    return sentences


def _setting(stored: ResultStore, cell: Cell) -> str:
    group = group_label(stored, cell)
    if cell.index == cell.baseline:
        return f"With {group}: " if group else ""
    where = f", where {group}" if group else ""
    baseline = arm_label(stored, stored.cells[cell.baseline])
    return f"With {change_label(stored, cell)}, against {baseline}{where}: "


def _both_figures(stored: ResultStore, cell: Cell, metric: Metric, row: Row) -> str:
    names = list(dict.fromkeys(f"`{strategy.name}`" for strategy in cell.setup.strategies))
    players = f"{'retuned ' * bool(stored.study.retune)}{listed(names)}"
    if cell.index == cell.baseline:
        own, experts = (wording.plus_minus(side, metric.unit) for side in (_own(row), row))
        return (
            f"{metric.label} averages {own} when played by {players}, but {experts} when played by `expert`."
        )
    own, experts = _finding(metric, _own(row)), _finding(metric, row)
    return f"{players} {'finds' if len(names) == 1 else 'find'} {own}, but `expert` finds {experts}."


def _finding(metric: Metric, row: Row) -> str:
    """An effect in words. It has a direction only if its interval does."""
    if row["low"] > 0 or row["high"] < 0:
        return f"that {effect_sentences.change(metric, [{**row, 'smallest_effect': 0}])}"
    size = f"{wording.estimate(row, metric.unit, signed=True)} {wording.difference_unit(metric.unit)}"
    span = wording.interval(row, metric.unit, signed=True)
    return f"no clear change in “{metric.label}” ({size}; 95% interval {span})"


def _stall(stored: ResultStore, summary: Summary, name_folder: bool = True) -> list[str]:
    """Where play has stalled, how it shows in the worst cell, and last the command that tells such a game."""
    if summary.stalls.is_empty():
        return []
    worst, *others = (stored.cells[index] for index in summary.stalls["cell"].unique(maintain_order=True))
    signs = summary.stalls.filter(cell=worst.index).rows(named=True)
    where = f" with {cell_label(stored, worst)}" if len(stored.cells) > 1 else ""
    if others:
        where = f" in {len(others) + 1} of the {len(stored.cells)} cells, most of all{where}"
    folder = str(stored.folder) if name_folder else "DIR"
    hint = "" if name_folder else ", with the `folder` of these results as DIR"
    command = ["pgsim", "show", f"./{folder}" if folder.startswith("-") else folder]
    return [
        f"Play has stalled{where}.",
        *(_sign(worst, row) for row in signs),
        f"Figures from such games may say more about these players than about the rules. To read one{hint}:",
        shlex.join([*command, "--cell", str(worst.index), "--game", str(signs[0]["game"])]),
    ]


def _sign(cell: Cell, row: Row) -> str:
    share = f"{wording.number(row['estimate'], SHARE, 0)}% of these games"
    if row["sign"] == stalls.NO_SALES:
        return f"In {share} no plant is sold in at least half the rounds."
    return (
        f"In {share} the winner powers {stalls.weak_winner_cities(cell.setup)} cities or fewer, "
        f"though it takes {stalls.end_threshold(cell.setup)} to end the game."
    )
