"""A study's answer in plain sentences, made from its figures."""

import polars as pl

from pgsim.report import wording
from pgsim.report.document import Block, Paragraph, Passage
from pgsim.report.study import checks, effect_sentences, scope
from pgsim.report.wording import Row
from pgsim.stats.verdicts import EFFECT, NEGLIGIBLE
from pgsim.study.analysis.cell_labels import arm_label, cell_label, group_label, joined
from pgsim.study.analysis.first_order import win_by_order
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import Tournament, tournaments
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.study.metrics.metric import SHARE
from pgsim.study.store.result_store import ResultStore
from pgsim.words import count, listed

MOST_TOURNAMENTS = 4


def answer(stored: ResultStore, summary: Summary) -> list[Passage]:
    """What the study found."""
    if summary.estimates.filter(pl.col("metric") == "rounds")["games"].sum() == 0:
        return [Passage("No answer", ["There is no finished game to judge by."])]
    contests = tournaments(stored, summary)
    ranked = [_tournament(contest) for contest in contests[:MOST_TOURNAMENTS]]
    if scope.is_only_tournament(stored, contests):
        return ranked
    if scope.arms(stored):
        return _comparisons(stored, summary) + ranked
    sentences = _course(stored, summary) + _seats(stored, summary) + _strategies(stored, summary)
    return [*ranked, Passage("How the games went", sentences)]


def with_caveats(stored: ResultStore, summary: Summary, *, name_folder: bool = True) -> list[Block]:
    """The answer, and what must be read with it."""
    players = "These are findings about the simulated players; people may play otherwise."
    one_kind = len(stored.study.populations) < 2 and summary.second_opinion.is_empty()
    if one_kind and scope.arms(stored) and not tournaments(stored, summary):
        players += " Whether they hold for other players was not tested."
    blocks: list[Block] = [
        *checks.failed(stored, summary, name_folder=name_folder),
        *answer(stored, summary),
        Paragraph(checks.passed(stored, summary)),
        Paragraph(stored.second_opinion_warning),
        Paragraph(scope.house_rule_caveat(stored)),
        Paragraph(f"{scope.unfinished_sentence(summary)} {players}{scope.retuning_caveat(stored)}"),
    ]
    if stored.complete:
        return blocks
    warning = (
        f"This study is incomplete. {stored.missing} Arms are compared on the deals that all of them have. "
        "Run it again to finish it."
    )
    return [Paragraph(warning, "warning"), *blocks]


def _comparisons(stored: ResultStore, summary: Summary) -> list[Passage]:
    effects = scope.of_play(summary, summary.effects)
    arms = scope.arms_by_change(stored)
    baseline = arm_label(stored, stored.groups[0][0])
    if len(arms) > scope.MOST_ARMS_TOLD:
        names = {cell.index: scope.comparison_label(stored, cell) for cell in scope.arms(stored)}
        sentences = effect_sentences.about_many_arms(summary, effects, names)
        return [Passage(f"{count(len(arms), 'arm')}, against {baseline}{_settings(stored)}", sentences)]
    passages = []
    for label, cells in arms.items():
        settings = {cell.index: group_label(stored, cell) for cell in cells}
        rows = effects.filter(pl.col("cell").is_in(list(settings)))
        sentences = effect_sentences.about_one_arm(summary, rows, settings, brief=len(arms) > 1)
        passages.append(Passage(f"With {label}, against {baseline}{_settings(stored)}", sentences))
    return passages


def _settings(stored: ResultStore) -> str:
    keys = [*stored.study.across, *(["population"] if stored.study.populations else [])]
    return f", in {len(stored.groups)} settings of {listed(keys)}" if len(stored.groups) > 1 else ""


def _course(stored: ResultStore, summary: Summary) -> list[str]:
    sentences = []
    for name, opening in (("rounds", "Games last"), ("winner_powered", "The winner powers")):
        unit = summary.metrics[name].unit
        rows = summary.estimates.filter(pl.col("metric") == name).drop_nulls("estimate").sort("estimate")
        ends = [rows.row(0, named=True), rows.row(-1, named=True)]
        if len(stored.cells) == 1:
            sentences.append(f"{opening} {_figure(ends[0], unit)} on average.")
        else:
            told = (
                f"{_figure(row, unit)} with {cell_label(stored, stored.cells[row['cell']])}" for row in ends
            )
            sentences.append(f"{opening}, on average, from {' to '.join(told)}.")
    return sentences


def _figure(row: Row, unit: str) -> str:
    text = wording.estimate(row, unit) + ("" if unit == SHARE else f" {unit}")
    span = wording.NO_INTERVAL if row["low"] is None else f"95% interval {wording.interval(row, unit)}"
    return f"{text} ({span})"


def _seats(stored: ResultStore, summary: Summary) -> list[str]:
    """A seat is called fair only by the equivalence test, never for a wide interval."""
    order = win_by_order(stored, summary)
    if (order["verdict"] == NEGLIGIBLE).all():
        return ["No place in round 1's order is far enough from par to matter."]
    uneven = order.filter(pl.col("verdict") == EFFECT)
    if uneven.is_empty():
        return ["Too few games were played to show or rule out that a place in round 1's order matters."]
    row = uneven.sort((pl.col("estimate") - pl.col("par")).abs()).row(-1, named=True)
    several = len(stored.cells) > 1
    share = f" in {uneven['cell'].n_unique()} of the {len(stored.cells)} cells" if several else ""
    where = f"with {cell_label(stored, stored.cells[row['cell']])}, " if several else ""
    return [
        f"Round 1's order is shown to be uneven{share}. Furthest from par: {where}the player who starts "
        f"{ORDINALS[row['start_order'] - 1]} wins {_figure(row, SHARE)}, where par is {row['par']:.1%}."
    ]


def _strategies(stored: ResultStore, summary: Summary) -> list[str]:
    if len(stored.cells) > 1:
        return []
    par = 1 / stored.cells[0].setup.players
    return [
        f"A seat played by {metric.label} {_figure(row, SHARE)}, where par is {par:.1%}."
        for row in summary.estimates.iter_rows(named=True)
        if (metric := summary.metrics[row["metric"]]).strategy
    ]


def _tournament(contest: Tournament) -> Passage:
    ranked = contest.ranking.drop_nulls("estimate").rows(named=True)
    sentences = []
    if len(ranked) > 1:
        rivals = [row["strategy"] for row in ranked if row["best_rank"] == 1]
        best = ranked[0]
        lead = (
            f"The strongest is {rivals[0]}."
            if len(rivals) == 1
            else f"The games cannot tell which of {listed(rivals)} is strongest."
        )
        sentences.append(
            f"{lead} Averaged over the tables, one {best['strategy']} wins {_figure(best, SHARE)}, "
            f"where par is {contest.par:.1%}."
        )
    sentences += [f"There is a cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in contest.cycles[:5]]
    if not contest.cycles:
        sentences.append(f"No cycle was found among the {count(contest.payoffs.height, 'pairing')} played.")
    return Passage(joined("The tournament", contest.label), sentences)
