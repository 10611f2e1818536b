"""A study's answer in a few plain sentences, made from its figures."""

import polars as pl

from pgsim.report import wording
from pgsim.report.document import Block, Paragraph
from pgsim.report.study import (
    clauses,
    effect_sentences,
    names,
    opinion_sentences,
    scope,
    sweeps,
    trend_sentences,
)
from pgsim.report.study.clauses import sentence
from pgsim.report.study.lead import Lead
from pgsim.report.wording import Row
from pgsim.stats.verdicts import EFFECT, NEGLIGIBLE
from pgsim.study.analysis.cell_labels import changed_keys
from pgsim.study.analysis.first_order import win_by_order
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import Tournament, tournaments
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.study.metrics.metric import SHARE
from pgsim.study.store.result_store import HOW_TO_FINISH, ResultStore
from pgsim.words import count, listed

MOST_TOURNAMENTS = 4
MOST_STRATEGIES = 3


def answer(stored: ResultStore, summary: Summary) -> Lead:
    """What the study found, and what the second opinion makes of it."""
    if not scope.has_finished_games(summary):
        return Lead(["There is no finished game to judge by."], [])
    contests = tournaments(stored, summary)
    ranked = [text for contest in contests[:1] for text in _tournament(stored, contest)]
    if scope.is_only_tournament(stored, contests):
        others = [f"The report has the tournament in {len(contests)} settings."] * (len(contests) > 1)
        return Lead(ranked + others, [])
    if keys := sweeps.swept_keys(stored):
        lead = _sweeps(stored, summary, keys)
    elif arms := scope.arms(stored):
        lead = effect_sentences.about_arms(stored, summary, arms)
    else:
        lead = Lead([*_course(stored, summary), *_strategies(stored, summary), _seats(stored, summary)], [])
    opinion = opinion_sentences.on_the_answer(stored, summary, lead)
    return lead._replace(sentences=[*lead.sentences, *ranked, *opinion])


def opening(stored: ResultStore, lead: Lead) -> list[Block]:
    """The answer as a paragraph, after the one warning that must come before it."""
    warnings = [] if stored.complete else [f"This study is incomplete. {stored.missing} {HOW_TO_FINISH}"]
    return [*(Paragraph(text, "warning") for text in warnings), Paragraph(" ".join(lead.sentences))]


def _sweeps(stored: ResultStore, summary: Summary, keys: list[str]) -> Lead:
    """The trends, and the main effect of whatever else is compared."""
    lead = trend_sentences.about_sweeps(stored, summary, keys)
    arms = [arm for arm in scope.arms(stored) if set(keys).isdisjoint(changed_keys(stored, arm))]
    others = effect_sentences.about_arms(stored, summary, arms).sentences[:1] if arms else []
    return lead._replace(sentences=[*lead.sentences, *others, *trend_sentences.left_out(keys)])


def _course(stored: ResultStore, summary: Summary) -> list[str]:
    """Length and the winner's cities: in the only cell, or at their lowest and highest."""
    sentences = []
    for metric in (summary.metrics[name] for name in scope.HEADLINES):
        rows = summary.estimates.filter(metric=metric.name).drop_nulls("estimate").sort("estimate")
        low, high = rows.row(0, named=True), rows.row(-1, named=True)
        least, most = (clauses.figure(metric, row["estimate"], clauses.places(metric)) for row in (low, high))
        cell = stored.cells[low["cell"]]
        text = clauses.level(metric, least, scope.sized(stored, cell))
        if rows.height == 1:
            where = names.cell_phrase(stored, cell)
            text += f" {where}" * bool(where) + f" on average ({_interval(low, metric.unit)})"
        else:
            text += f" {names.cell_phrase(stored, cell)} and {most} "
            text += names.cell_phrase(stored, stored.cells[high["cell"]])
            text += f", the extremes of {rows.height} settings" * (rows.height > 2)
            if None in (low["high"], high["low"]) or low["high"] >= high["low"]:
                text += "; the gap may be chance"
        sentences.append(sentence(text))
    return sentences


def _interval(row: Row, unit: str) -> str:
    return (
        wording.NO_INTERVAL
        if row["low"] is None
        else f"95% confidence interval {wording.interval(row, unit)}"
    )


def _wins(row: Row, par: float) -> str:
    share = wording.estimate(row, SHARE)
    return f"wins {share} of games ({_interval(row, SHARE)}), where an even share is {par:.1%}"


def _seats(stored: ResultStore, summary: Summary) -> str:
    """A seat is called fair only by the equivalence test, never for a wide interval."""
    order = win_by_order(stored, summary)
    if (order["verdict"] == NEGLIGIBLE).all():
        return "No place in round 1's order is far enough from an even share of wins to matter."
    uneven = order.filter(pl.col("verdict") == EFFECT)
    if uneven.is_empty():
        return "Too few games were played to show or rule out that a place in round 1's order matters."
    row = uneven.sort((pl.col("estimate") - pl.col("par")).abs()).row(-1, named=True)
    several = len(stored.cells) > 1
    share = f" in {uneven['cell'].n_unique()} of the {len(stored.cells)} settings" if several else ""
    where = f"{names.cell_phrase(stored, stored.cells[row['cell']])}, " if several else ""
    return (
        f"Round 1's order is uneven{share}: {where}the player who starts "
        f"{ORDINALS[row['start_order'] - 1]} {_wins(row, row['par'])}."
    )


def _strategies(stored: ResultStore, summary: Summary) -> list[str]:
    if len(stored.cells) > 1:
        return []
    return [
        f"A seat played by {metric.strategy} {_wins(row, 1 / stored.cells[0].setup.players)}."
        for row in summary.estimates.sort("estimate", descending=True).iter_rows(named=True)
        if (metric := summary.metrics[row["metric"]]).strategy
    ][:MOST_STRATEGIES]


def _tournament(stored: ResultStore, contest: Tournament) -> list[str]:
    ranked = contest.ranking.drop_nulls("estimate").rows(named=True)
    where = f" ({names.reworded(stored, contest.label)})" if contest.label else ""
    sentences = []
    if len(ranked) > 1:
        rivals = [row["strategy"] for row in ranked if row["best_rank"] == 1]
        sentences += [
            f"The strongest strategy{where} is {rivals[0]}."
            if len(rivals) == 1
            else f"The games cannot tell which of {listed(rivals)} is strongest{where}.",
            f"Averaged over its opponents, one {ranked[0]['strategy']} {_wins(ranked[0], contest.par)}.",
        ]
    if not contest.cycles:
        pairings = count(contest.payoffs.height, "pairing")
        return [*sentences, f"The {pairings} played show no circle in which each strategy beats the next."]
    cycle, *others = contest.cycles
    more = f" It is one of {len(others) + 1}." if others else ""
    return [*sentences, f"There is a cycle: {' beats '.join([*cycle, cycle[0]])}.{more}"]
