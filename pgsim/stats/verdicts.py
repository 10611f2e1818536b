"""What may be said of a difference: that it is real, that it is too small to matter, or neither."""

import numpy as np
import polars as pl

from pgsim.stats.intervals import ALPHA, floats, holm, independent_units, nullable, upper_tail

EFFECT = "effect"
NEGLIGIBLE = "no effect that matters"
INCONCLUSIVE = "inconclusive"
TOO_FEW = "too few games"


def judge(differences: pl.DataFrame) -> pl.DataFrame:
    """Add `p_value`, `p_adjusted`, `p_equivalent` and `verdict`, with the rows as one family of tests.

    The rows need `estimate`, `se`, `deals` and `smallest_effect`. `p_adjusted` tests for no difference,
    and `p_equivalent` (two one-sided tests) for one as large as `smallest_effect`; both are Holm's.
    """
    estimate, se, smallest = floats(differences, "estimate", "se", "smallest_effect")
    size, units = np.abs(estimate), independent_units(differences)
    se = np.maximum(se, 1e-12)  # a difference that the rules fix has no error
    p_value = 2 * upper_tail(size / se, units)
    p_adjusted = holm(p_value)
    p_equivalent = holm(upper_tail((smallest - size) / se, units))
    verdict = np.select(
        [np.isnan(p_value), p_equivalent < ALPHA, p_adjusted < ALPHA],
        [TOO_FEW, NEGLIGIBLE, EFFECT],
        INCONCLUSIVE,
    )
    return differences.with_columns(
        nullable("p_value", p_value),
        nullable("p_adjusted", p_adjusted),
        nullable("p_equivalent", p_equivalent),
        pl.Series("verdict", verdict.tolist(), dtype=pl.String),
    )
