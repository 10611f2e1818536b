"""Moments by deal, against the residuals written out."""

import numpy as np
import polars as pl
import pytest

from pgsim.stats.by_deal import Moments, means, moments, pooled

DEALS = 200


@pytest.fixture(scope="module")
def by_deal():
    """Two correlated means: their totals and then their counts, some of which are 0."""
    random = np.random.default_rng(1)
    counts = random.integers(0, 4, (2, DEALS))
    totals = counts * (random.normal(10, 3, DEALS) + random.normal(0, 1, (2, DEALS)))
    return np.vstack([totals, counts])


def test_moments_added_in_pieces_give_the_covariance_of_the_residuals(by_deal):
    totals, counts = by_deal[:2], by_deal[2:]
    expected, deals = totals.sum(1) / counts.sum(1), (counts > 0).sum(1)
    residuals = (totals.T - expected * counts.T) / counts.sum(1) * np.sqrt(deals / (deals - 1))
    found = Moments.of(by_deal[:, :70]) + Moments.of(by_deal[:, 70:])
    assert found.means == pytest.approx(expected)
    assert found.covariance == pytest.approx(residuals.T @ residuals)


def test_a_table_of_moments_gives_the_same_figures(by_deal):
    rows = pl.DataFrame({"deal": range(DEALS), "key": 0, "value": by_deal[0], "per": by_deal[2]})
    sums = pooled([moments(part, "value", ["key"], "per") for part in (rows[:70], rows[70:])], ["key"])
    found, expected = means(sums, ["key"], simultaneous=False), Moments.of(by_deal)
    assert found.select("estimate", "se", "deals").row(0) == pytest.approx(
        (expected.means[0], np.sqrt(expected.covariance[0, 0]), expected.deals[0])
    )


def test_a_mean_with_nothing_counted_spoils_no_other(by_deal):
    found = Moments.of(by_deal * np.array([[1], [0], [1], [0]]))
    assert np.isnan(found.means[1])
    assert found.covariance[0, 0] == pytest.approx(Moments.of(by_deal).covariance[0, 0])
