"""A study's checks on itself in words: which failed, such as by stalled play or a rule that never acts."""

import shlex

import polars as pl

from pgsim.game.columns import acts_column
from pgsim.model.events import COUNTED_EVENTS
from pgsim.report import rule_words, wording
from pgsim.report.document import Block, Paragraph
from pgsim.report.study import clauses, names, opinion_sentences, scope
from pgsim.report.study.clauses import sentence
from pgsim.report.study.lead import Lead
from pgsim.report.study.opinion_sentences import DEPENDS
from pgsim.report.wording import Row
from pgsim.study.analysis import agreement, stalls
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import SHARE
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

STALL_MEANING = "Figures from such games may say more about these players than about the rules."


def warnings(stored: ResultStore, summary: Summary) -> list[str]:
    """The checks that failed, each as one piece of text."""
    found, stall = opinion_sentences.warnings(stored, summary), _stall(stored, summary)
    return found + ([" ".join(stall)] if stall else []) + _idle_rules(stored, summary)


def in_full(stored: ResultStore, summary: Summary) -> list[Block]:
    """Every disagreement of the second opinion, and every sign of stalled play."""
    blocks = opinion_sentences.disagreements(stored, summary)
    if stall := _stall(stored, summary):
        where, *signs, command = stall
        blocks += [Paragraph(where, "warning"), Paragraph(" ".join(signs)), Paragraph(command, "verbatim")]
    return blocks


def briefly(stored: ResultStore, summary: Summary, lead: Lead, *, name_folder: bool = True) -> list[Block]:
    """Every failed check and every caution, in a few lines each."""
    disagreement = opinion_sentences.brief_disagreement(stored, summary, lead)
    blocks: list[Block] = [Paragraph(disagreement, "warning")] if disagreement else []
    if stall := _stall(stored, summary, name_folder):
        where, sign, *_, meaning, command = stall
        blocks += [Paragraph(f"{where} {sign} {meaning}", "warning"), Paragraph(command, "verbatim")]
    return blocks + cautions(stored, summary)


def cautions(stored: ResultStore, summary: Summary) -> list[Block]:
    """What else must be read with the answer."""
    stopped = scope.unfinished(summary)["stopped"].sum()
    found = [
        _populations(summary),
        " ".join(_idle_rules(stored, summary) + _idle_switches(stored, summary)),
        scope.unfinished_sentence(summary) if stopped else "",
        stored.second_opinion_warning,
        scope.house_rule_caveat(stored),
    ]
    return [Paragraph(text, "warning") for text in found if text]


def _highest(summary: Summary) -> dict[str, float | None]:
    """Each metric's highest estimate in any cell."""
    return dict(summary.estimates.group_by("metric").agg(pl.col("estimate").max()).rows())


def _idle_rules(stored: ResultStore, summary: Summary) -> list[str]:
    """A house rule that never acts has no effect, which would be taken for a finding."""
    most = _highest(summary)
    return [
        f"The house rule {name} never acted in a finished game. An act that changes nothing is not counted."
        for name in stored.house_rules
        if most.get(acts_column(name)) == 0
    ]


def _idle_switches(stored: ResultStore, summary: Summary) -> list[str]:
    """The same for a printed rule that the study varies."""
    most = _highest(summary)
    fired: dict[str, set[float | None]] = {}
    for event in COUNTED_EVENTS:
        if event.rule in stored.cells[0].keys and f"fired_{event.name}" in most:
            fired.setdefault(event.rule, set()).add(most[f"fired_{event.name}"])
    return [
        sentence(f"{rule_words.subject(rule)} never came into play in a finished game")
        for rule, counts in fired.items()
        if counts == {0}
    ]


def _populations(summary: Summary) -> str:
    """One comparison in which the populations are shown to differ is enough to tell."""
    if "agreement" not in summary.effects.columns:
        return ""
    unlike = pl.col("agreement").is_in([agreement.DEPENDS, agreement.SIGN_NOT_SIZE])
    differing = clauses.topics(summary, scope.of_play(summary, summary.effects).filter(unlike)["metric"])
    return f"{DEPENDS}: the populations of players differ on {differing}." if differing else ""


def _stall(stored: ResultStore, summary: Summary, name_folder: bool = True) -> list[str]:
    """Where play has stalled, how it shows in the worst cell, and last the command that tells such a game."""
    if summary.stalls.is_empty():
        return []
    worst, *others = (stored.cells[index] for index in summary.stalls["cell"].unique(maintain_order=True))
    signs = summary.stalls.filter(cell=worst.index).rows(named=True)
    where = f" {names.cell_phrase(stored, worst)}" if len(stored.cells) > 1 else ""
    if len(others) == 1:
        where = f" {names.cell_phrase(stored, others[0])} and, most of all,{where}"
    elif others:
        where = f" in {len(others) + 1} of the {len(stored.cells)} variants, most of all{where}"
    folder = str(stored.folder) if name_folder else "DIR"
    hint = "" if name_folder else ", with the `folder` of these results as DIR"
    command = ["pgsim", "show", f"./{folder}" if folder.startswith("-") else folder]
    return [
        f"Play has stalled{where}.",
        *(_sign(worst, row, "that variant's" if others else "these") for row in signs),
        f"{STALL_MEANING} To read one{hint}:",
        shlex.join([*command, "--cell", str(worst.index), "--game", str(signs[0]["game"])]),
    ]


def _sign(cell: Cell, row: Row, whose: str) -> str:
    share = f"{wording.number(row['estimate'], SHARE, 0)}% of {whose} games"
    if row["sign"] == stalls.NO_SALES:
        return f"In {share} no plant is sold in at least half the rounds."
    return (
        f"In {share} the winner powers {stalls.weak_winner_cities(cell.setup)} cities or fewer, "
        f"though it takes {stalls.end_threshold(cell.setup)} to end the game."
    )
