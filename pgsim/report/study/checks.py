"""A study's checks on itself in words: what other players found, stalled play, and idle house rules."""

import shlex

import polars as pl

from pgsim.game.columns import acts_column
from pgsim.model.events import COUNTED_EVENTS
from pgsim.report import rule_words, wording
from pgsim.report.document import Block, Paragraph, Passage
from pgsim.report.study import clauses, names, scope
from pgsim.report.study.clauses import sentence
from pgsim.report.study.lead import Lead
from pgsim.report.wording import Row
from pgsim.stats.verdicts import TOO_FEW
from pgsim.study.analysis import agreement, stalls
from pgsim.study.analysis.second_opinion import AGREE, DISAGREE
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import SHARE, Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore
from pgsim.words import listed

HEADLINES = ("rounds", "winner_powered")
MOST_TOLD = 4  # comparisons that get a sentence of their own
MOST_NAMED = 8  # further metrics
DEPENDS = "The answer depends on who plays"
DISAGREEMENT = f"{DEPENDS}: the second opinion disagrees."
STALL_MEANING = "Figures from such games may say more about these players than about the rules."


def warnings(stored: ResultStore, summary: Summary) -> list[str]:
    """The checks that failed, each as one piece of text."""
    disagreement, stall = _disagreement(stored, summary), _stall(stored, summary)
    found = [" ".join([DISAGREEMENT, *disagreement])] if disagreement else []
    return found + ([" ".join(stall)] if stall else []) + _idle_rules(stored, summary)


def disagreements(stored: ResultStore, summary: Summary) -> list[Block]:
    """Where the second opinion disagrees, with both figures and their intervals."""
    found = _disagreement(stored, summary)
    return [Paragraph(DISAGREEMENT, "warning"), Passage("", found)] if found else []


def in_full(stored: ResultStore, summary: Summary) -> list[Block]:
    """Those, and every sign of stalled play."""
    blocks = disagreements(stored, summary)
    if stall := _stall(stored, summary):
        where, *signs, command = stall
        blocks += [Paragraph(where, "warning"), Paragraph(" ".join(signs)), Paragraph(command, "verbatim")]
    return blocks


def briefly(stored: ResultStore, summary: Summary, lead: Lead, *, name_folder: bool = True) -> list[Block]:
    """Every failed check and every caution, in a few lines each."""
    disagreement = _brief_disagreement(stored, summary, lead)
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


def incomplete(stored: ResultStore) -> list[Block]:
    """The one warning that comes before the answer."""
    warning = (
        f"This study is incomplete. {stored.missing} Arms are compared on the deals that all of them have. "
        "Run it again to finish it."
    )
    return [] if stored.complete else [Paragraph(warning, "warning")]


def _idle_rules(stored: ResultStore, summary: Summary) -> list[str]:
    """A house rule that never acts has no effect, which would be taken for a finding."""
    most = dict(summary.estimates.group_by("metric").agg(pl.col("estimate").max()).rows())
    return [
        f"The house rule {name} never acted in a finished game. An act that changes nothing is not counted."
        for name in stored.house_rules
        if most.get(acts_column(name)) == 0
    ]


def _idle_switches(stored: ResultStore, summary: Summary) -> list[str]:
    """The same for a printed rule that the study varies."""
    most = dict(summary.estimates.group_by("metric").agg(pl.col("estimate").max()).rows())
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


def second_opinion(stored: ResultStore, summary: Summary, lead: Lead) -> list[str]:
    """What the experts make of the answer's first figure, in a sentence. Nothing if they did not play."""
    metric = summary.metrics[lead.metrics(1)[0]]
    rows = summary.second_opinion.rows(named=True)
    rows = [row for row in rows if row["metric"] == metric.name and row["verdict"] != TOO_FEW]
    if not rows:
        return []
    told = lead.cell.index if lead.cell else None
    row = max(rows, key=lambda r: (r["cell"] == told, r["verdict"] == DISAGREE, abs(r["study_estimate"])))
    cell = stored.cells[row["cell"]]
    is_plain = len(rows) == 1 or (row["cell"] == told and len(rows) <= scope.MOST_ARMS_TOLD)
    where = "" if is_plain else f"{names.comparison_phrase(stored, cell)}, "
    opening = "A second opinion from `expert`, a strong computer player,"
    if row["verdict"] not in (AGREE, DISAGREE):
        if (
            cell.index == cell.baseline
            or not _direction(row)
            or _direction(row) != _direction(own_figures(row))
        ):
            return [
                f"{opening} shows no disagreement on {clauses.topic(metric)}, "
                "but has too few games to confirm it."
            ]
        verb = "points the same way"
    else:
        verb = f"{row['verdict']}s"
    if row["verdict"] == AGREE and not _direction(row):
        return [f"{opening} agrees on {clauses.topic(metric)}{f' {where[:-2]}' * bool(where)}."]
    against = (
        "" if is_plain or cell.index == cell.baseline else f" than {names.baseline_phrase(stored, cell)}"
    )
    finding = _finding(metric, cell, row) + against * bool(_direction(row))
    return [f"{opening} {verb}: {where}it finds that {finding}."]


def own_figures(row: Row) -> Row:
    """The study's side of a row of the second opinion."""
    return {name: row[f"study_{name}"] for name in ("estimate", "low", "high")}


def _direction(row: Row) -> int:
    """A difference has a direction only if its interval does."""
    return int(row["low"] > 0) - int(row["high"] < 0)


def _finding(metric: Metric, cell: Cell, row: Row, *, with_interval: bool = False) -> str:
    """An arm's effect as a clause, or a cell's level if nothing is compared."""
    decimals = wording.decimals(row, metric.unit) if with_interval else None
    if cell.index == cell.baseline:
        text = clauses.level(
            metric, clauses.figure(metric, row["estimate"], decimals or clauses.places(metric))
        )
        span = wording.interval(row, metric.unit)
    elif _direction(row):
        text, span = clauses.change(metric, row["estimate"], decimals), clauses.span(metric, row, decimals)
    else:
        text = f"there is no clear change in {clauses.topic(metric)}"
        span = wording.interval(row, metric.unit, signed=True)
    return text + f" (95% confidence interval {span})" * with_interval


def _disputed(summary: Summary) -> list[Row]:
    """The figures on which the second opinion disagrees: the headlines, then the widest gaps."""
    rows = [row for row in summary.second_opinion.rows(named=True) if row["verdict"] == DISAGREE]
    return sorted(rows, key=lambda r: (r["metric"] not in HEADLINES, -abs(r["gap"]) / r["smallest_effect"]))


def _brief_disagreement(stored: ResultStore, summary: Summary, lead: Lead) -> str:
    """One example, a reversal if there is one, and all that is disputed of the arm that the answer tells."""
    if not (rows := _disputed(summary)):
        return ""
    own = [row for row in rows if lead.cell and row["cell"] == lead.cell.index]
    reversed_ = [row for row in rows if _direction(row) * _direction(own_figures(row)) < 0]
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
    each = len(HEADLINES) if len(cells) == 1 else 1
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
