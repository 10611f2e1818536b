"""Intervals, adjusted p-values and verdicts, against scipy and figures worked out by hand."""

import numpy as np
import polars as pl
import pytest
from scipy import stats
from support.findings import differences

from pgsim.stats.by_deal import mean_by_deal
from pgsim.stats.intervals import critical_value, holm
from pgsim.stats.verdicts import judge


def one_a_deal(values):
    return pl.DataFrame({"deal": range(len(values)), "value": values})


def test_a_mean_of_one_row_a_deal_has_students_interval():
    values = np.random.default_rng(1).normal(10, 3, 40)
    (found,) = mean_by_deal(one_a_deal(values), "value").iter_rows(named=True)
    assert (found["low"], found["high"]) == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_copies_of_a_deal_do_not_narrow_the_interval():
    deals = one_a_deal(np.random.default_rng(1).normal(10, 3, 40))
    once, four_times = (mean_by_deal(pl.concat([deals] * copies), "value") for copies in (1, 4))
    assert four_times["se"][0] == pytest.approx(once["se"][0])
    assert four_times.select("deals", "rows").row(0) == (40, 160)


@pytest.mark.parametrize(("wins", "method"), [(0, "exact"), (1, "exact"), (250, "wilson"), (1000, "exact")])
def test_a_share_has_wilsons_interval_or_if_rare_the_exact_one(wins, method):
    found = mean_by_deal(one_a_deal(np.arange(1000) < wins), "value", share=True)
    expected = tuple(stats.binomtest(wins, 1000).proportion_ci(method=method))
    assert found.select("low", "high").row(0) == pytest.approx(expected, rel=0.01, abs=1e-12)


def test_a_thin_row_of_a_simultaneous_table_has_no_interval_and_widens_no_other():
    common = one_a_deal(np.random.default_rng(1).normal(10, 3, 40)).with_columns(plant=3)
    both = pl.concat([common, common.head(29).with_columns(plant=4)])
    alone, found = (mean_by_deal(table, "value", ["plant"], simultaneous=True) for table in (common, both))
    assert found.select("low", "high").rows() == [
        pytest.approx(alone.select("low", "high").row(0)),
        (None, None),
    ]


@pytest.mark.parametrize(("values", "expected"), [([1, 9], (5, 0, 10)), ([11, 19], (15, 0, 15))])
def test_a_range_cuts_an_interval_but_never_an_estimate(values, expected):
    found = mean_by_deal(one_a_deal(values), "value", within=(0, 10))
    assert found.select("estimate", "low", "high").row(0) == expected


def test_a_constant_is_not_taken_for_certain():
    found = mean_by_deal(one_a_deal([7] * 100), "value")
    assert found.select("low", "high").row(0) == pytest.approx((6.96, 7.04), abs=0.001)


@pytest.mark.parametrize(("values", "mean"), [([None], None), ([float("nan")], None), ([3.0, None], 3.0)])
def test_fewer_than_two_deals_give_no_interval(values, mean):
    frame = one_a_deal(pl.Series(values, dtype=pl.Float64))
    assert mean_by_deal(frame, "value").select("estimate", "low", "high").row(0) == (mean, None, None)


def test_simultaneous_intervals_all_hold_at_once_and_plain_ones_do_not():
    random = np.random.default_rng(1)
    layout = pl.DataFrame({"deal": np.arange(600) % 30, "city": np.arange(600) // 30})
    tables = [layout.with_columns(value=random.normal(0, 5, 600)) for _ in range(100)]

    def all_cover(table, simultaneous):
        found = mean_by_deal(table, "value", ["city"], simultaneous=simultaneous)
        return (found["low"] < 0).all() and (found["high"] > 0).all()

    assert sum(all_cover(table, True) for table in tables) >= 90
    assert sum(all_cover(table, False) for table in tables) <= 50


def test_critical_values():
    assert critical_value([10, 10**9, 10**9], [1, 1, 10]) == pytest.approx([2.262, 1.960, 2.800], abs=0.001)


def test_holm_steps_down_keeps_the_order_and_skips_what_is_missing():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.005, 0.9])
    assert adjusted == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.025, 0.9], nan_ok=True)


@pytest.mark.parametrize(
    ("estimate", "se", "verdict"),
    [
        (0.5, 0.05, "effect"),
        (-0.5, 0.05, "effect"),
        (0.09, 0.02, "effect"),
        (0.0, 0.01, "no effect that matters"),
        (0.03, 0.001, "no effect that matters"),
        (0.0, 0.2, "inconclusive"),
        (0.3, 0.2, "inconclusive"),
        (None, None, "too few games"),
    ],
)
def test_verdicts(estimate, se, verdict):
    assert judge(differences((estimate, se)))["verdict"].to_list() == [verdict]


def test_a_verdict_allows_for_the_other_comparisons():
    assert judge(differences((0.25, 0.1)))["verdict"][0] == "effect"
    assert judge(differences((0.25, 0.1), *[(0.0, 0.1)] * 19))["verdict"][0] == "inconclusive"
