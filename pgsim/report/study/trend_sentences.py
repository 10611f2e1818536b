"""A sweep or a grid in words: the trend, and not a list of arms."""

from collections.abc import Sequence

from pgsim.report import rule_words, wording
from pgsim.report.study import clauses, names, scope, sweeps
from pgsim.report.study.clauses import sentence
from pgsim.report.study.lead import Lead
from pgsim.stats.verdicts import EFFECT, NEGLIGIBLE
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.trend import Trend
from pgsim.study.metrics.metric import Metric
from pgsim.study.store.result_store import ResultStore
from pgsim.words import joined, listed

MOST_KEYS = 3  # that get a sentence


def about_sweeps(stored: ResultStore, summary: Summary, keys: Sequence[str]) -> Lead:
    """The metric that moves most along each key. With one key, the next metric too."""
    found = [trend for trend in sweeps.trends_of(stored, summary) if not trend.metric.counts_rule]
    moving = {trend.line.key for trend in found if trend.verdict == EFFECT}
    sentences = []
    for key in sorted(keys[:MOST_KEYS], key=lambda key: key not in moving):
        own = [trend for trend in found if trend.line.key == key]
        changed = _changed(summary, own)
        if not changed:
            sentences.append(_no_trend(key, own))
            continue
        sentences += _along(stored, [trend for trend in own if trend.metric.name == changed[0]])
        if len(keys) == 1 and changed[1:]:
            sentences += _along(stored, [t for t in own if t.metric.name == changed[1]], is_first=False)
    return Lead(sentences, _changed(summary, found))


def _changed(summary: Summary, found: Sequence[Trend]) -> list[str]:
    moving = sorted((trend for trend in found if trend.verdict == EFFECT), key=lambda trend: trend.height)
    return clauses.by_importance(summary, {trend.metric.name: trend.height for trend in moving})


def _no_trend(key: str, found: Sequence[Trend]) -> str:
    what = rule_words.subject(key)
    if found and all(trend.verdict == NEGLIGIBLE for trend in found):
        return f"Over the values played, {what} changes nothing that was measured by enough to matter."
    return (
        f"These games cannot tell whether {what} changes anything: "
        "they neither show a trend nor rule one out."
    )


def _along(stored: ResultStore, found: Sequence[Trend], *, is_first: bool = True) -> list[str]:
    """One metric along one key: the first line on which it moves, and any on which it goes the other way."""
    trend = next(trend for trend in found if trend.verdict == EFFECT)
    is_sloped = trend.has_slope and trend.is_straight
    where = sweeps.others_phrase(stored, trend.line.cells[0], trend.line.key)
    text = f"{where}, " * bool(where) + _course(stored, trend, say_size=is_first)
    if is_first and is_sloped:
        text += f": {slope_clause(trend)}"
    elif is_first and trend.bend is not None:
        text += ": the curve is not straight, so no one slope describes it"
    small = "; the change is perhaps too little to matter" * (trend.height < trend.metric.smallest_effect)
    sentences = [sentence(text + small)]
    opposite = [t for t in found if t.has_slope and t.slope["estimate"] * trend.slope["estimate"] < 0]
    if opposite and trend.has_slope:
        other = max(opposite, key=lambda each: each.height)
        where = sweeps.others_phrase(stored, other.line.cells[0], other.line.key)
        sentences.append(f"But {where} it is the other way round: {_course(stored, other)}.")
    return sentences


def _course(stored: ResultStore, trend: Trend, *, say_size: bool = False) -> str:
    """The levels at the ends; and if a straight line will not do, at the bend and the extremes."""
    metric, (key, cells) = trend.metric, trend.line
    levels = [row["estimate"] for row in trend.levels]
    points = {0, len(levels) - 1}
    if not (trend.has_slope and trend.is_straight):
        points |= {levels.index(min(levels)), levels.index(max(levels))}
    if trend.bend is not None and len(points) == 2:
        points.add(trend.bend if trend.bend not in points else len(levels) // 2)
    decimals = clauses.places(metric, min(levels), max(levels))
    first, *later = ((clauses.figure(metric, levels[at], decimals), cells[at]) for at in sorted(points))
    opening = clauses.level(metric, first[0], scope.sized(stored, first[1]) if say_size else None)
    rest = [f"{text} with {cell.keys[key]}" for text, cell in later]
    return joined([f"{opening} {names.phrase(first[1], [key])}", *rest])


def slope_clause(trend: Trend) -> str:
    """As in "for each 10 more Elektro to start, games are 0.31 rounds shorter", with its interval."""
    step = sweeps.step(trend.line)
    slope = {end: value * step for end, value in trend.slope.items()}
    decimals = _slope_places(trend.metric, slope["estimate"])
    return (
        f"for each {rule_words.increase(trend.line.key, step)}, "
        f"{clauses.change(trend.metric, slope['estimate'], decimals)} "
        f"(95% confidence interval {clauses.span(trend.metric, slope, decimals)})"
    )


def _slope_places(metric: Metric, slope: float) -> int:
    """Two significant digits, since a slope is multiplied."""
    return clauses.places(metric, 0, slope / 20)


def slope_note(trend: Trend) -> str:
    """The slope for a chart's key. Where there is none to give, it says why."""
    if trend.verdict == NEGLIGIBLE:
        return "no change that matters"
    if trend.bend is not None:
        return "not a straight line"
    if not (trend.has_slope and trend.is_straight):
        return "the games show no clear slope"
    step = sweeps.step(trend.line)
    slope = {end: value * step for end, value in trend.slope.items()}
    unit, decimals = trend.metric.unit, _slope_places(trend.metric, slope["estimate"])
    size, low, high = (wording.number(value, unit, decimals, signed=True) for value in slope.values())
    figures = f"{size}{' points' * trend.metric.is_share} ({low} to {high})"
    return f"slope {figures} for each {rule_words.increase(trend.line.key, step)}"


def left_out(keys: Sequence[str]) -> list[str]:
    """The swept keys for which the answer has no room."""
    rest = [rule_words.quantity(key) for key in keys[MOST_KEYS:]]
    return [f"The report also draws {listed(rest, 4)}."] if rest else []
