"""A quick, seeded share of benchmarks/coverage.py. So few studies catch only a gross fault."""

import pytest
import support.checkout  # noqa: F401

from benchmarks import coverage
from pgsim.study.metrics.builtin import metrics_for

STUDIES = 60


@pytest.mark.parametrize("design", ["paired", "unpaired", "in rotation", "precision"])
def test_intervals_cover_the_truth(design, monkeypatch):
    def those_checked(cells):  # analysing all the others would take longer than the games
        return [metric for metric in metrics_for(cells) if metric.name in coverage.DESIGNS[design].metrics]

    monkeypatch.setattr(coverage, "metrics_for", those_checked)
    studies = STUDIES // 3 if design == "precision" else STUDIES
    found = coverage.hits((design, coverage.truth(design, 12_000), range(1, studies + 1)))
    covered = found.total() / (len(found) * studies)
    assert len(found) == 4
    assert covered >= 0.85 if design == "precision" else 0.87 <= covered < 1


def test_a_noise_seed_is_seldom_called_an_effect():
    found = coverage.hits(("noise seed", {}, range(1, STUDIES // 2 + 1)))
    assert list(found) == ["any false effect"]
    assert found.total() <= 5


def test_the_intervals_of_a_table_hold_together():
    rows = coverage.together(30, 48_000, "like players")
    held = {name: share for _, name, share, intervals in rows if intervals >= 1}
    assert {"plant_prices(by_round)", "sell_outs"} < set(held)
    assert min(held.values()) >= 0.75
    assert sum(held.values()) / len(held) >= 0.93


def test_every_other_source_of_tables_can_be_measured():
    for source in list(coverage.SOURCES)[2:]:
        assert any(intervals > 0 for *_, intervals in coverage.together(1, 4000, source)), source


def test_playing_to_a_precision_leaves_a_rare_share_a_little_low_and_a_common_one_not():
    assert -0.2 < coverage.stopping_bias(0.005, 0.005, 4000) < -0.03
    assert abs(coverage.stopping_bias(0.25, 0.005, 4000)) < 0.002
