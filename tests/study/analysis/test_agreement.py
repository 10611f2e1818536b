"""Whether an effect holds in every population of players."""

import polars as pl
import pytest
from support.findings import differences

from pgsim.stats.verdicts import judge
from pgsim.study.analysis import agreement


@pytest.mark.parametrize(
    ("populations", "expected"),
    [
        ([(0.5, 0.01), (0.51, 0.01)], agreement.SIGN_AND_SIZE),
        ([(0.5, 0.1), (0.6, 0.1)], agreement.SIGN),
        ([(0.5, 0.01), (1.0, 0.01)], agreement.SIGN_NOT_SIZE),
        ([(0.5, 0.01), (-0.5, 0.01)], agreement.DEPENDS),
        ([(0.5, 0.01), (0.5, 0.01), (0.0, 0.01)], agreement.DEPENDS),
        ([(0.02, 0.001), (-0.02, 0.001)], agreement.NOTHING),
        ([(0.5, 0.1), (0.2, 0.2)], "inconclusive"),
        ([(0.5, 0.01), (None, None)], "inconclusive"),
        ([(0.5, 0.01)], None),
    ],
)
def test_agreement_of_populations(populations, expected):
    effects = judge(differences(*populations)).with_columns(metric=pl.lit("rounds"), culling=True)
    assert set(agreement.with_agreement(effects, ["culling"])["agreement"]) == {expected}
