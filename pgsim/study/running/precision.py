"""How many games a study needs for its intervals to be as narrow as it asks.

The rule looks at the intervals' widths, not at a verdict, and first does so when most variances are well
measured. But a share's width grows with it, so a rare one stops sooner where it has come out low:
benchmarks/coverage.py measures by how much.
"""

from collections.abc import Mapping
from math import ceil

import polars as pl
import polars.selectors as cs

from pgsim.model.limits import MAX_GAMES
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.builtin import by_metric

Precision = float | Mapping[str, float]

WHOLE_DEALS = 60  # so many games are whole deals at every player count
FIRST_GAMES = 10 * WHOLE_DEALS
OVERSHOOT = 1.05  # aim a little beyond, so that the next look is usually the last
MOST_GROWTH = 20  # the width of a rare event shrinks faster than the square root foretells
SMALL_PART = 0.1  # of a variance: without it, an interval would be a twentieth narrower
RARE = 0.05  # a metric of fewer of the games than this is waited for only if it is named


def games_needed(summary: Summary, precision: Precision, played: int, detail: int = MAX_GAMES) -> int:
    """The games a cell to have at the next look; `played` if every estimate and effect is precise enough."""
    intervals = _intervals(summary, precision, played).filter(~_used_up(summary, played, detail))
    if "se_deals" in intervals:
        # Games narrow only the part of an interval that the deals cause, and are wasted once that is small.
        from_deals = (pl.col("se_deals") / pl.col("se")).pow(2)
        intervals = intervals.filter(from_deals > SMALL_PART)
    return next_look(max(intervals["excess"], default=0.0), played)


def is_met(summary: Summary, precision: Precision, played: int, detail: int = MAX_GAMES) -> bool:
    """Whether every estimate and effect that more games count for is precise enough."""
    intervals = _intervals(summary, precision, played).filter(~_used_up(summary, played, detail))
    return bool((intervals["excess"] <= 1).all())


def short_of_detail(summary: Summary, precision: Precision, played: int, detail: int) -> list[str]:
    """The named or added metrics that are not precise enough, with all the games that count for them."""
    intervals = _intervals(summary, precision, played).filter(_used_up(summary, played, detail))
    short = intervals.filter(pl.col("excess") > 1)["metric"].unique(maintain_order=True)
    return [name for name in short if isinstance(precision, Mapping) or summary.metrics[name].added]


def _used_up(summary: Summary, played: int, detail: int) -> pl.Expr:
    names = [name for name, metric in summary.metrics.items() if metric.needs_detail and played >= detail]
    return pl.col("metric").is_in(names)


def _intervals(summary: Summary, precision: Precision, played: int) -> pl.DataFrame:
    """Those that are waited for, with the `excess`: how many times as wide as asked each is."""
    columns = cs.by_name("metric", "low", "high", "games", "se", "se_deals", require_all=False)
    intervals = pl.concat([summary.estimates.select(columns), summary.effects.select(columns)]).drop_nulls()
    if isinstance(precision, Mapping):
        asked = by_metric(precision, list(summary.metrics.values()), "metric in precision")
    else:
        asked = dict.fromkeys(summary.metrics, precision)
        intervals = intervals.filter(pl.col("games") >= RARE * played)
    wanted = pl.col("metric").replace_strict(asked, default=None, return_dtype=pl.Float64)
    return intervals.with_columns(excess=(pl.col("high") - pl.col("low")) / 2 / wanted).drop_nulls()


def next_look(excess: float, played: int) -> int:
    """The same, where the widest interval is `excess` times as wide as asked."""
    if excess <= 1:
        return played
    return WHOLE_DEALS * ceil(played * min(OVERSHOOT * excess**2, MOST_GROWTH) / WHOLE_DEALS)
