"""Whether an effect holds in every population of players."""

from collections.abc import Sequence

import polars as pl

from pgsim.stats.intervals import ALPHA, independent_units
from pgsim.stats.verdicts import EFFECT, INCONCLUSIVE, NEGLIGIBLE, judge

SIGN_AND_SIZE = "agree in sign and size"
SIGN = "agree in sign"
SIGN_NOT_SIZE = "agree in sign; size depends on the players"
NOTHING = "agree on no effect that matters"
DEPENDS = "depends on the players"


def with_agreement(effects: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Add `agreement` over the rows that differ only in population; null if just one has the metric."""
    rows = effects.with_row_index("row").with_columns(finding=pl.col("row").min().over(*keys, "metric"))
    real, estimate = (pl.col("p_adjusted") < ALPHA).fill_null(False), pl.col("estimate")
    up, down = real & (estimate > 0), real & (estimate < 0)
    findings = rows.group_by("finding").agg(
        negligible=(pl.col("verdict") == NEGLIGIBLE).all(),
        one_sign=up.all() | down.all(),
        both_signs=up.any() & down.any(),
    )
    agreement = (
        pl.when("negligible")
        .then(pl.lit(NOTHING))
        .when("one_sign", "alike")
        .then(pl.lit(SIGN_AND_SIZE))
        .when("one_sign", "unlike")
        .then(pl.lit(SIGN_NOT_SIZE))
        .when("one_sign")
        .then(pl.lit(SIGN))
        .when(pl.col("both_signs") | pl.col("unlike"))
        .then(pl.lit(DEPENDS))
        .otherwise(pl.lit(INCONCLUSIVE))
    )
    verdicts = findings.join(_sizes(rows), on="finding").select("finding", agreement=agreement)
    return rows.join(verdicts, on="finding", how="left", maintain_order="left").drop("row", "finding")


def _sizes(rows: pl.DataFrame) -> pl.DataFrame:
    """For each finding, whether every two populations are shown to be alike, or some two to be unlike."""
    figures = rows.select(
        "finding", "row", "estimate", "se", "smallest_effect", deals=independent_units(rows)
    )
    pairs = figures.join(figures, on="finding").filter(pl.col("row") < pl.col("row_right"))
    gaps = pairs.select(
        "finding",
        "smallest_effect",
        estimate=pl.col("estimate") - pl.col("estimate_right"),
        se=pl.col("se") + pl.col("se_right"),  # populations share deals; this holds for any correlation
        deals=pl.min_horizontal("deals", "deals_right"),
    )
    verdict = pl.col("verdict")
    return (
        judge(gaps)
        .group_by("finding")
        .agg(alike=(verdict == NEGLIGIBLE).all(), unlike=(verdict == EFFECT).any())
    )
