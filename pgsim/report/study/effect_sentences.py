"""What the arms change, in words. Every sentence rests on a verdict, so none says more than its figures."""

from collections.abc import Sequence

import polars as pl

from pgsim.report import wording
from pgsim.report.study import clauses, names, scope
from pgsim.report.study.clauses import sentence
from pgsim.report.study.effect_rows import reversal, shown, size, sizes
from pgsim.report.study.lead import Lead
from pgsim.report.wording import Row
from pgsim.stats.verdicts import NEGLIGIBLE
from pgsim.study.analysis.cell_labels import changed_keys, group_keys
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore
from pgsim.words import count

MOST_TOLD = 3  # metrics whose figures are told
USUAL_PLAYERS = 4


def about_arms(stored: ResultStore, summary: Summary, arms: Sequence[Cell]) -> Lead:
    """A few arms are told by the first of them that has an effect, and many by their extremes."""
    effects = scope.of_play(summary, summary.effects).filter(pl.col("cell").is_in([a.index for a in arms]))
    changes = {arm.index: names.change_phrase(stored, arm) for arm in _from_baseline(stored, arms)}
    places = {index: place for place, index in enumerate(changes)}
    rows = sorted(_with_levels(summary, effects), key=lambda row: places[row["cell"]])
    kinds = list(dict.fromkeys(changes.values()))
    if not (real := shown(rows)):
        subject = kinds[0] if len(kinds) == 1 else f"across the {len(kinds)} variants"
        return Lead(_no_effect(summary, rows, subject), [])
    if len(kinds) > scope.MOST_ARMS_TOLD:
        return _many_arms(stored, summary, rows)
    kind = changes[real[0]["cell"]]
    lead = _one_arm(stored, summary, [row for row in rows if changes[row["cell"]] == kind])
    if kind == kinds[0]:
        return lead
    # The first arm is what the study asks about, so it is not passed over for having no effect.
    first = [row for row in rows if changes[row["cell"]] == kinds[0]]
    return lead._replace(sentences=[_no_effect(summary, first, kinds[0])[0], *lead.sentences])


def _from_baseline(stored: ResultStore, arms: Sequence[Cell]) -> list[Cell]:
    """In each group a single change comes first, wherever the baseline stands among the arms."""

    def changes(arm: Cell) -> list[bool]:
        return [key in changed_keys(stored, arm) for key in stored.study.compare]

    return sorted(arms, key=lambda arm: (arm.group, changes(arm)))


def _with_levels(summary: Summary, effects: pl.DataFrame) -> list[Row]:
    """Each effect with the baseline's level `before` it, and the arm's `after`."""
    levels = scope.levels(summary)
    return [
        row | {"before": levels[row["baseline"], row["metric"]], "after": levels[row["cell"], row["metric"]]}
        for row in effects.rows(named=True)
    ]


def _of(rows: Sequence[Row], metric: str) -> list[Row]:
    return [row for row in rows if row["metric"] == metric]


def _changed(summary: Summary, rows: Sequence[Row]) -> list[str]:
    return clauses.by_importance(summary, sizes(rows))


def _told(stored: ResultStore, metric: Metric, row: Row, against: str = "") -> str:
    sized = scope.sized(stored, stored.cells[row["cell"]])
    text = clauses.before_and_after(metric, row["before"], row["after"], sized)
    return f"{text} {against}".rstrip() + clauses.doubt(metric, row)


def _against(stored: ResultStore, arm: Cell) -> str:
    """The baseline's name, unless the arm's own implies it, as a switch's does."""
    keys = changed_keys(stored, arm)
    return "" if all(isinstance(arm.keys[key], bool) for key in keys) else names.baseline_phrase(stored, arm)


def _one_arm(stored: ResultStore, summary: Summary, rows: Sequence[Row]) -> Lead:
    """The arm's main effects in one group, then how the other groups bear them out."""
    changed = _changed(summary, rows)
    arm = min(
        (stored.cells[row["cell"]] for row in shown(_of(rows, changed[0]))),
        key=lambda cell: cell.setup.players != USUAL_PLAYERS,
    )
    own = {row["metric"]: row for row in shown(rows) if row["cell"] == arm.index}
    first, *others = told = [name for name in changed if name in own][:MOST_TOLD]
    where = names.phrase(arm, [key for key in group_keys(stored) if (key, first) != ("players", "rounds")])
    metric, row = summary.metrics[first], own[first]
    text = clauses.before_and_after(
        metric, row["before"], row["after"], None if "players" in stored.study.compare else arm
    )
    opening = ", ".join(filter(None, [names.change_phrase(stored, arm), where, text]))
    sentences = [sentence(f"{opening} {_against(stored, arm)}".rstrip() + clauses.doubt(metric, row))]
    if others:
        sentences.append(
            sentence(clauses.series([_told(stored, summary.metrics[n], own[n]) for n in others]))
        )
    sentences += _elsewhere(stored, summary, rows, [own[name] for name in told])
    if "rounds" not in changed:
        sentences += _length(summary, _of(rows, "rounds"))
    return Lead(sentences, [*told, *(name for name in changed if name not in told)], arm)


def _elsewhere(stored: ResultStore, summary: Summary, rows: Sequence[Row], told: Sequence[Row]) -> list[str]:
    """Whether the first effect holds in the other groups, and any told effect that is reversed in one."""
    sentences = []
    for lead in told:
        metric, alike = summary.metrics[lead["metric"]], _of(rows, lead["metric"])
        if row := reversal(alike, lead):
            where = names.group_phrase(stored, stored.cells[row["cell"]])
            sentences.append(f"But {where} it is the other way round: {_told(stored, metric, row)}.")
        elif lead is told[0] and len(alike) > 1:
            sentences.append(_same_way(stored, metric, alike))
    return sentences


def _same_way(stored: ResultStore, metric: Metric, rows: Sequence[Row]) -> str:
    real, topic = sorted(shown(rows), key=size), clauses.topic(metric)
    if len(real) < len(rows):
        quiet = sum(row["verdict"] == NEGLIGIBLE for row in rows)
        rest = {"it is too small to matter": quiet, "the games cannot tell": len(rows) - len(real) - quiet}
        others = " and ".join(f"in {number} {what}" for what, number in rest.items() if number)
        return f"The change in {topic} is shown in {len(real)} of the {len(rows)} settings; {others}."
    decimals = clauses.places(metric, 0, size(real[0]))
    least, most = (wording.number(size(row), metric.unit, decimals) for row in (real[0], real[-1]))
    here, there = (names.group_phrase(stored, stored.cells[row["cell"]]) for row in (real[0], real[-1]))
    least = wording.with_difference_unit(least, metric.unit)
    every = "both" if len(rows) == 2 else f"all {len(rows)}"
    return (
        f"The change in {topic} goes the same way in {every} settings: {least} {here}, up to {most} {there}."
    )


def _many_arms(stored: ResultStore, summary: Summary, rows: Sequence[Row]) -> Lead:
    changed = _changed(summary, rows)
    first, *others = (
        _extremes(stored, summary.metrics[name], shown(_of(rows, name))) for name in changed[:2]
    )
    top = _of(rows, changed[0])
    tally = (
        f"A change in {clauses.topic(summary.metrics[changed[0]])} is shown in {len(shown(top))} of "
        f"{count(len(top), 'comparison')}. The extremes are named here, and chance tends to overstate those."
    )
    return Lead([first, *others, tally], changed, stored.cells[max(shown(top), key=size)["cell"]])


def _extremes(stored: ResultStore, metric: Metric, real: Sequence[Row]) -> str:
    """The largest effect, and the largest of the opposite sign."""
    top = max(real, key=size)
    arm = stored.cells[top["cell"]]
    text = f"{names.comparison_phrase(stored, arm)}, {_told(stored, metric, top, _against(stored, arm))}"
    if row := reversal(real, top):
        decimals = clauses.places(metric, row["before"], row["after"])
        before, after = (clauses.figure(metric, row[side], decimals) for side in ("before", "after"))
        text += f"; {names.comparison_phrase(stored, stored.cells[row['cell']])} it is {after}"
        text += f" instead of {before}" * (row["baseline"] != top["baseline"]) + clauses.doubt(metric, row)
    return sentence(text)


def _no_effect(summary: Summary, rows: Sequence[Row], subject: str) -> list[str]:
    """That nothing changes is said only if the equivalence test shows it of every metric."""
    if rows and all(row["verdict"] == NEGLIGIBLE for row in rows):
        opening = sentence(f"{subject}, nothing that was measured changes enough to matter")
    else:
        opening = (
            f"These games cannot tell whether anything changes {subject}: "
            "they neither show an effect nor rule one out."
        )
    return [opening, *_length(summary, _of(rows, "rounds"))]


def _length(summary: Summary, rows: Sequence[Row]) -> list[str]:
    """Length is the first thing asked, so its bounds are told even where it has no effect."""
    metric = summary.metrics["rounds"]
    if not rows or any(row["low"] is None for row in rows):
        return []
    if all(row["verdict"] == NEGLIGIBLE for row in rows):
        bound = wording.size(metric.smallest_effect, metric.unit)
        return [f"The length of a game changes by less than {bound}, if at all."]
    ends = {
        "estimate": 1,
        "low": min(0, *(row["low"] for row in rows)),
        "high": max(0, *(row["high"] for row in rows)),
    }
    less, more = clauses.span(metric, ends, clauses.places(metric) + 1).lstrip("−").split(" to ")
    return [f"Games could be anything from {less} rounds shorter to {more} longer."]
