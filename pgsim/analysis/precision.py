"""How many games a study needs for its intervals to be as narrow as it asks.

The rule looks only at the intervals' widths, never at an estimate or a verdict, and first does so when
the variances are well measured. That is why stopping leaves the coverage as it was.
"""

from collections.abc import Mapping
from math import ceil

import polars as pl

from pgsim.analysis.metrics import by_metric
from pgsim.analysis.summary import Summary

WHOLE_DEALS = 60  # so many games are whole deals at every player count
FIRST_GAMES = 10 * WHOLE_DEALS
OVERSHOOT = 1.05  # aim a little beyond, so that the next look is usually the last
MOST_GROWTH = 20  # the width of a rare event shrinks faster than the square root foretells
RARE = 0.05  # a metric of fewer of the games than this is waited for only if it is named


def games_needed(summary: Summary, precision: float | Mapping[str, float], played: int) -> int:
    """The games a cell to have at the next look; `played` if every interval is narrow enough."""
    excess = widest(summary, precision, played)
    if excess <= 1:
        return played
    return WHOLE_DEALS * ceil(played * min(OVERSHOOT * excess**2, MOST_GROWTH) / WHOLE_DEALS)


def widest(summary: Summary, precision: float | Mapping[str, float], played: int) -> float:
    """The largest ratio of a half-width to the one asked for, among the estimates and the effects."""
    columns = ["metric", "low", "high", "games"]
    intervals = pl.concat([summary.estimates.select(columns), summary.effects.select(columns)]).drop_nulls()
    if isinstance(precision, Mapping):
        asked = by_metric(precision, list(summary.metrics.values()), "metric in precision")
    else:
        asked = dict.fromkeys(summary.metrics, precision)
        intervals = intervals.filter(pl.col("games") >= RARE * played)
    ratios = [(high - low) / 2 / asked[name] for name, low, high, _ in intervals.rows() if name in asked]
    return max(ratios, default=0.0)
