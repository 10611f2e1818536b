"""Intervals and p-values from an estimate and its variance by deal."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

Floats = NDArray[np.float64]

ALPHA = 0.05
# An event never seen in n trials may still have a rate of 3.7/n. No variance is taken to be less than
# four such events would give, which makes a half-width of 3.9/n where the data alone would give none.
UNSEEN_EVENTS = 4.0


def critical_value(deals: ArrayLike, comparisons: ArrayLike = 1) -> Floats:
    """The standard errors in half a 95% interval; NaN for fewer than two deals.

    With several `comparisons` all the intervals hold at once (Šidák), however they are correlated.
    """
    level = (1 - ALPHA) ** (1 / np.maximum(comparisons, 1))
    return np.asarray(stdtrit(_freedom(deals), (1 + level) / 2), dtype=np.float64)


def upper_tail(statistic: Floats, deals: ArrayLike) -> Floats:
    """The chance that Student's t over so many deals exceeds `statistic`."""
    return np.asarray(stdtr(_freedom(deals), -statistic), dtype=np.float64)


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjusted p-values. A NaN is no test: it stays NaN and is not counted."""
    raw = np.asarray(p_values, dtype=np.float64)
    tests = np.count_nonzero(~np.isnan(raw))
    ascending = np.argsort(raw)[:tests]
    adjusted = np.full_like(raw, np.nan)
    adjusted[ascending] = np.maximum.accumulate(raw[ascending] * np.arange(tests, 0, -1))
    return np.minimum(adjusted, 1)


def with_intervals(
    frame: pl.DataFrame,
    *,
    share: ArrayLike = False,
    lowest: ArrayLike = -np.inf,
    highest: ArrayLike = np.inf,
    comparisons: ArrayLike = 1,
) -> pl.DataFrame:
    """Turn the columns `variance` and `grain` into `low`, `high` and `se`, beside `estimate` and `deals`.

    `grain` is how far one event moves the estimate, or 0 if the rules fix it. A `share` gets Wilson's
    interval; anything else Student's, cut to `lowest` and `highest`. One deal gives a null interval.
    """
    estimate, variance, grain, deals = floats(frame, "estimate", "variance", "grain", "deals")
    critical = critical_value(deals, comparisons)
    floor = UNSEEN_EVENTS * grain**2
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = estimate * (1 - estimate)
        # Wilson's interval allows for rare events itself, so a share's floor is at most the binomial.
        floor = np.where(np.logical_and(share, spread > 0), np.minimum(floor, spread / deals), floor)
        variance = np.where(np.isnan(critical), np.nan, np.maximum(variance, floor))
        trials = np.where(spread > 0, spread / variance, deals)
        wilson_low, wilson_high = _wilson(estimate, trials, critical)
    se = np.sqrt(variance)
    use_wilson = np.logical_and(share, grain > 0)
    low = np.where(use_wilson, wilson_low, np.maximum(estimate - critical * se, lowest))
    high = np.where(use_wilson, wilson_high, np.minimum(estimate + critical * se, highest))
    columns = {"estimate": estimate, "low": low, "high": high, "se": se}
    return frame.drop("variance", "grain").with_columns(nullable(*column) for column in columns.items())


def floats(frame: pl.DataFrame, *names: str) -> list[Floats]:
    """The named columns as arrays, with NaN for null."""
    return [frame[name].cast(pl.Float64).to_numpy() for name in names]


def nullable(name: str, values: Floats) -> pl.Series:
    """A column with null for NaN: what could not be measured is missing, not a number."""
    return pl.Series(name, values, dtype=pl.Float64, nan_to_null=True)


def _freedom(deals: ArrayLike) -> Floats:
    count = np.asarray(deals, dtype=np.float64)
    return np.where(count >= 2, count - 1, np.nan)


def _wilson(share: Floats, trials: Floats, critical: Floats) -> tuple[Floats, Floats]:
    pull = critical**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * np.maximum(share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)
