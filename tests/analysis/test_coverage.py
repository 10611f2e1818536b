"""A quick, seeded share of benchmarks/coverage.py. So few studies catch only a gross fault."""

import runpy
from pathlib import Path

import pytest

STUDIES = 60
SCRIPT = Path(__file__).parents[2] / "benchmarks" / "coverage.py"


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


@pytest.mark.parametrize("design", ["paired", "unpaired", "in rotation", "precision"])
def test_intervals_cover_the_truth(script, design):
    studies = STUDIES // 3 if design == "precision" else STUDIES
    found = script["hits"]((design, script["truth"](design, 12_000), range(1, studies + 1)))
    covered = found.total() / (len(found) * studies)
    assert len(found) == 4
    assert covered >= 0.85 if design == "precision" else 0.87 <= covered < 1


def test_a_noise_seed_is_seldom_called_an_effect(script):
    found = script["hits"](("noise seed", {}, range(1, STUDIES // 2 + 1)))
    assert list(found) == ["any false effect"]
    assert found.total() <= 5
