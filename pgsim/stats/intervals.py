"""Intervals and p-values from an estimate and its variance by deal."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, ndtr, stdtr, stdtrit

Floats = NDArray[np.float64]

ALPHA = 0.05
# An event never seen in n trials may still have a rate of 3.7/n. No variance is taken to be less than
# four such events would give, which makes a half-width of 3.9/n where the data alone would give none.
UNSEEN_EVENTS = 4.0
# A share is rare below this many events for each squared standard error that its interval spans.
RARE_EVENTS = 5
FEWEST_DEALS = 30  # with fewer, the far tails that a table of many rows relies on are a guess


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
    frame: pl.DataFrame, *, share: ArrayLike = False, comparisons: ArrayLike = 1, jump: ArrayLike = 0
) -> pl.DataFrame:
    """Add `low`, `high` and `se` to `estimate` and `deals`. Uses up the other columns named below.

    `event_size` is how far one event moves the estimate, or 0 if it is fixed. From the `variance`, a `share`
    gets Wilson's interval, or the exact one if it is rare. Anything else gets Student's, widened for rare
    deals that each move it by `jump`. All are cut to the range `lowest` to `highest`. One deal gives null.
    """
    estimate, variance, event_size, deals = floats(frame, "estimate", "variance", "event_size", "deals")
    critical = critical_value(independent_units(frame), comparisons)
    floor = UNSEEN_EVENTS * event_size**2
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = estimate * (1 - estimate)
        # A share's interval allows for rare events itself, so its floor is at most the binomial.
        floor = np.where(np.logical_and(share, spread > 0), np.minimum(floor, spread / deals), floor)
        variance = np.where(np.isnan(critical), np.nan, np.maximum(variance, floor))
        trials = np.where(spread > 0, spread / variance, deals)
        of_share = _share_ends(estimate, trials, critical)
    of_mean = _mean_ends(estimate, variance, np.asarray(jump, dtype=np.float64), critical)
    ends = np.where(np.logical_and(share, event_size > 0), of_share, of_mean)
    lowest, highest = floats(frame, "lowest", "highest")
    # An estimate is cut only by a rounding error: a range that is mistaken must not bend a measurement.
    cut = np.clip(estimate, lowest, highest)
    estimate = np.where(np.isclose(estimate, cut), cut, estimate)
    low, high = np.clip(ends, np.fmin(lowest, estimate), np.fmax(highest, estimate))
    columns = {"estimate": estimate, "low": low, "high": high, "se": np.sqrt(variance)}.items()
    if "se_deals" in frame:
        frame = frame.with_columns(pl.col("se_deals").clip(nullable("floor", np.sqrt(floor))))
    return frame.drop("variance", "event_size", "lowest", "highest").with_columns(
        nullable(*column) for column in columns
    )


def independent_units(frame: pl.DataFrame) -> Floats:
    """What each row's variance was measured over: its `retunings` if it has any, or else its `deals`."""
    return floats(frame.select(units=pl.coalesce(pl.col("^retunings$"), "deals")), "units")[0]


def floats(frame: pl.DataFrame, *names: str) -> list[Floats]:
    """The named columns as arrays, with NaN for null."""
    return [frame[name].cast(pl.Float64).to_numpy() for name in names]


def nullable(name: str, values: Floats) -> pl.Series:
    """A column with null for NaN: what could not be measured is missing, not a number."""
    return pl.Series(name, values, dtype=pl.Float64, nan_to_null=True)


def _freedom(deals: ArrayLike) -> Floats:
    count = np.asarray(deals, dtype=np.float64)
    return np.where(count >= 2, count - 1, np.nan)


def _mean_ends(mean: Floats, variance: Floats, jump: Floats, critical: Floats) -> Floats:
    """If rare jumps put the true mean a distance d away, they also add d × `jump` to its variance."""
    pull = critical**2 * jump / 2
    half = pull + np.sqrt(pull**2 + critical**2 * variance)
    return np.array([mean - half, mean + half])


def _share_ends(share: Floats, trials: Floats, critical: Floats) -> Floats:
    share = np.clip(share, 0, 1)
    rare = trials * np.minimum(share, 1 - share) < RARE_EVENTS * critical**2
    low, high = np.where(rare, _clopper_pearson(share, trials, critical), _wilson(share, trials, critical))
    ends = np.array([np.minimum(low, share), np.maximum(high, share)])
    return np.where(np.isnan(critical), np.nan, ends)


def _wilson(share: Floats, trials: Floats, critical: Floats) -> Floats:
    pull = critical**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return np.array([centre - half, centre + half])


def _clopper_pearson(share: Floats, trials: Floats, critical: Floats) -> Floats:
    events, others, tail = share * trials, (1 - share) * trials, ndtr(-critical)
    low, from_one = betaincinv(events, others + 1, tail), betaincinv(others, events + 1, tail)
    return np.array([np.nan_to_num(low), 1 - np.nan_to_num(from_one)])  # NaN where there is no event
