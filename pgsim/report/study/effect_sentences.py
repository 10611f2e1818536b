"""The effects in words. Every sentence rests on a verdict, so none says more than its figures."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import polars as pl

from pgsim.report import wording
from pgsim.report.wording import Row
from pgsim.stats.verdicts import EFFECT, INCONCLUSIVE, NEGLIGIBLE, TOO_FEW
from pgsim.study.analysis import agreement
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.metric import SHARE, Metric
from pgsim.words import count, listed

MOST_TOLD, MOST_TOLD_BRIEFLY = 5, 2  # metrics that get a sentence of their own


def about_one_arm(
    summary: Summary, effects: pl.DataFrame, settings: Mapping[int, str], *, brief: bool
) -> list[str]:
    """What one arm changes. `settings` names the group of each cell that plays it."""
    rows = _by_metric(summary, effects)
    changed = _changed(summary, rows)
    most = MOST_TOLD_BRIEFLY if brief else MOST_TOLD
    told, others = changed[:most], changed[most:]
    quiet = [name for name in rows if _verdicts(rows[name]) == {NEGLIGIBLE}]
    open_ = [name for name in rows if name not in changed and name not in quiet]
    sentences = [_changes(summary.metrics[name], rows[name], settings) for name in told]
    if not changed:
        sentences.append(
            "No effect was found on any measure of the game."
            if open_
            else "Nothing that was measured changes enough to matter."
        )
    if "rounds" not in changed:
        sentences += _length(summary.metrics["rounds"], rows["rounds"])
    somewhere = ", in at least one setting," if len(settings) > 1 else ""
    lists = {f"There are effects{somewhere} also on": others}
    if (changed and not brief) or (open_ and not changed):
        lists["There is no effect that matters on"] = quiet
        lists[f"Too few games were played{somewhere} to show or rule out an effect that matters on"] = open_
    return sentences + _lists(summary, lists) + _agreement(summary, rows)


def about_many_arms(summary: Summary, effects: pl.DataFrame, names: Mapping[int, str]) -> list[str]:
    """What a study of many arms found, metric by metric. `names` names each cell."""
    rows = _by_metric(summary, effects)
    changed = _changed(summary, rows)
    told = list(dict.fromkeys(["rounds", *changed]))[:MOST_TOLD]
    sentences = [_tally(summary.metrics[name], rows[name], names) for name in told]
    if changed:
        sentences.append(
            "The largest of many differences tends to be overstated; confirm it with another seed."
        )
    else:
        sentences.insert(0, "No effect was found on any measure of the game.")
    others = {"Some arms have effects also on": [name for name in changed if name not in told]}
    return sentences + _lists(summary, others) + _agreement(summary, rows)


def _by_metric(summary: Summary, effects: pl.DataFrame) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {name: [] for name in summary.metrics}
    for row in effects.iter_rows(named=True):
        rows[row["metric"]].append(row)
    return {name: found for name, found in rows.items() if found}


def _verdicts(rows: Sequence[Row]) -> set[str]:
    return {row["verdict"] for row in rows}


def _changed(summary: Summary, rows: Mapping[str, Sequence[Row]]) -> list[str]:
    """The metrics with an effect: length, then by their largest, in multiples of `smallest_effect`."""

    def weight(name: str) -> tuple[bool, float]:
        sizes = [abs(row["estimate"]) for row in rows[name] if row["verdict"] == EFFECT]
        return name == "rounds", max(sizes) / summary.metrics[name].smallest_effect

    return sorted((name for name in rows if EFFECT in _verdicts(rows[name])), key=weight, reverse=True)


def _lists(summary: Summary, lists: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"{opening}: {listed(topics(summary, names))}." for opening, names in lists.items() if names]


def topics(summary: Summary, names: Sequence[str]) -> list[str]:
    """The metrics' labels for running text, with a whole family as one."""
    split = {metric.family for name, metric in summary.metrics.items() if name not in names}
    found = []
    for metric in (summary.metrics[name] for name in names):
        keeps_case = metric.strategy or metric.label.startswith("Step")
        if metric.family_label and metric.family not in split:
            found.append(metric.family_label)
        else:
            found.append(metric.label if keeps_case else metric.label[0].lower() + metric.label[1:])
    return list(dict.fromkeys(found))


def _changes(metric: Metric, rows: Sequence[Row], settings: Mapping[int, str]) -> str:
    """One metric over the settings in which it has an effect, each direction by itself."""
    real = [row for row in rows if row["verdict"] == EFFECT]
    clauses = []
    for sign in (1, -1):
        if alike := [row for row in real if row["estimate"] * sign > 0]:
            clauses.append(change(metric, alike) + _where(alike, settings) + _most(alike, settings))
    text = "; but ".join(clauses)
    return f"{text[0].upper()}{text[1:]}."


def change(metric: Metric, rows: Sequence[Row]) -> str:
    """Effects of one sign in words: one with its interval, or else the least and the greatest."""
    unit, up = metric.unit, rows[0]["estimate"] > 0
    least, greatest = (pick(rows, key=lambda row: abs(row["estimate"])) for pick in (min, max))
    if len(rows) == 1:
        size = _size(least, unit)
        remarks = [f"95% interval {wording.interval(_upwards(least), unit)}"]
    else:
        sizes = (f"{_size(row, unit)} ({_error(row, unit)})" for row in (least, greatest))
        size, remarks = " to ".join(dict.fromkeys(sizes)), []
    if unit in (SHARE, "par"):
        size += f" {wording.difference_unit(unit)}"
    if abs(greatest["estimate"]) < greatest["smallest_effect"]:
        remarks.append("perhaps too little to matter")
    words = re.sub(r"\[(\w+)\|(\w+)]", r"\1" if up else r"\2", metric.change).format(size, label=metric.label)
    return f"{words} ({'; '.join(remarks)})" if remarks else words


def _upwards(row: Row) -> Row:
    """A difference without its direction, which the words give."""
    turned = {"estimate": -row["estimate"], "low": -row["high"], "high": -row["low"]}
    return row if row["estimate"] > 0 else turned


def _error(row: Row, unit: str) -> str:
    return wording.error(_upwards(row), unit, wording.decimals(row, unit)).strip("()")


def _size(row: Row, unit: str) -> str:
    return wording.number(abs(row["estimate"]), unit, wording.decimals(row, unit))


def _where(rows: Sequence[Row], settings: Mapping[int, str]) -> str:
    if len(settings) == 1:
        return ""
    if len(rows) == len(settings):
        return " in both settings" if len(rows) == 2 else f" in all {len(rows)} settings"
    if len(rows) <= 3:
        return f" with {listed([settings[row['cell']] for row in rows])}"
    return f" in {len(rows)} of the {len(settings)} settings"


def _most(rows: Sequence[Row], settings: Mapping[int, str]) -> str:
    """The setting with the largest effect, if its interval clears all the others' by enough to matter."""
    top, *others = sorted(rows, key=lambda row: -abs(row["estimate"]))
    least = min(abs(top["low"]), abs(top["high"])) - top["smallest_effect"]
    clear = others and all(max(abs(row["low"]), abs(row["high"])) < least for row in others)
    return f", most of all with {settings[top['cell']]}" if clear else ""


def _length(metric: Metric, rows: Sequence[Row]) -> list[str]:
    """Length is the first thing asked, so its bounds are told even where it has no effect."""
    if TOO_FEW in _verdicts(rows):
        return []
    ends = {"low": min(row["low"] for row in rows), "high": max(row["high"] for row in rows)}
    which = "its 95% interval is" if len(rows) == 1 else "its 95% intervals all lie within"
    return [f"As for a change in length, {which} {wording.interval(ends, metric.unit, signed=True)} rounds."]


def _tally(metric: Metric, rows: Sequence[Row], names: Mapping[int, str]) -> str:
    real = [row for row in rows if row["verdict"] == EFFECT]
    verdicts = Counter(row["verdict"] for row in rows)
    counts = {
        "higher": sum(row["estimate"] > 0 for row in real),
        "lower": sum(row["estimate"] < 0 for row in real),
        NEGLIGIBLE: verdicts[NEGLIGIBLE],
        INCONCLUSIVE: verdicts[INCONCLUSIVE] + verdicts[TOO_FEW],
    }
    found = listed([f"{what} in {how_many}" for what, how_many in counts.items() if how_many])
    text = f"{metric.label}, in {count(len(rows), 'comparison')}: {found}."
    if not real:
        return text
    largest = max(real, key=lambda row: abs(row["estimate"]))
    return f"{text} The largest measured is with {names[largest['cell']]}: {change(metric, [largest])}."


def _agreement(summary: Summary, rows: Mapping[str, Sequence[Row]]) -> list[str]:
    """Agreement is claimed only where every comparison has it; one disagreement is enough to tell."""
    if "agreement" not in summary.effects.columns:
        return []
    found = {name: {row["agreement"] for row in metric_rows} for name, metric_rows in rows.items()}
    alike = {agreement.SIGN_AND_SIZE, agreement.NOTHING}
    unlike = {agreement.DEPENDS, agreement.SIGN_NOT_SIZE}
    changed = [name for name in rows if _verdicts(rows[name]) & {EFFECT}]
    agreed = [name for name in changed if found[name] <= alike]
    signed = [name for name in changed if name not in agreed and found[name] <= alike | {agreement.SIGN}]
    differing = [name for name in rows if found[name] & unlike]
    depends = [name for name in differing if agreement.DEPENDS in found[name]]
    lists = {
        "The populations of players agree in sign and size on": agreed,
        "The populations agree in sign, with the size left open, on": signed,
        "The size of the effect depends on the players for": [
            name for name in differing if name not in depends
        ],
        "The effect depends on the players for": depends,
        "Whether the effect holds for all the populations is left open for": [
            name for name in changed if name not in agreed + signed + differing
        ],
    }
    return _lists(summary, lists)
