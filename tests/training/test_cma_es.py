"""The search behind `pgsim tune`, and the scores that it climbs."""

import numpy as np
import pytest

from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import parameters
from pgsim.training.tune import cma_es
from pgsim.training.tune.cma_es import CmaEs
from pgsim.training.tune.parameter_space import ParameterSpace, with_parameters
from pgsim.training.tune.scoring import score_generation

SETUP = resolve_setup({"players": 3})
USUAL = SETUP.strategies[0]
SPOILED = with_parameters(USUAL, {"bid_shading": 200, "running_cost": 0})


@pytest.mark.parametrize("opponent", [None, USUAL], ids=["self-play", "fixed"])
def test_twins_meet_the_same_games_and_the_spoiled_score_least(opponent):
    scores = score_generation(
        SETUP, opponent, ([SPOILED] + [USUAL] * 5) * 2, games=3000, seed=1, generation=0
    )
    assert scores[:6].tolist() == scores[6:].tolist()
    assert scores[0] < scores[1:6].min() - 0.1


def test_scores_in_self_play_average_par():
    scores = score_generation(SETUP, None, [SPOILED, USUAL] * 6, games=200, seed=1, generation=0)
    assert scores.mean() == pytest.approx(1 / 3)


def test_each_generation_meets_other_deals():
    first, second = (
        score_generation(SETUP, USUAL, [SPOILED] * 2, 100, 1, generation) for generation in (0, 1)
    )
    assert first[0] != second[0]


def climb_a_known_hill(monkeypatch):
    """Two parameters are best 0.3 from their start, and 28 make no difference. Gives each one's move."""
    names = tuple(name for name, each in parameters().items() if each.tuned)[:30]
    space = ParameterSpace(with_parameters(USUAL, {name: parameters()[name].middle for name in names}), names)
    random, games = np.random.default_rng(1), 2_000_000
    search = CmaEs(space, SETUP, USUAL, games, spread=0.08, seed=1)

    def score(points, _):
        noise = 0.43 * (search.generations * len(points) / games) ** 0.5
        return list(random.normal(-(((points - space.origin)[:, :2] - 0.3) ** 2).sum(1), noise))

    monkeypatch.setattr(search, "_score", score)
    assert len(list(search.run())) == search.generations
    return search.best - space.origin


def test_what_matters_moves_and_the_pull_keeps_the_rest_from_drifting(monkeypatch):
    moved = climb_a_known_hill(monkeypatch)
    monkeypatch.setattr(cma_es, "PULL", 0)
    drifted = climb_a_known_hill(monkeypatch)
    assert moved[:2] == pytest.approx(0.3, abs=0.04)
    assert abs(moved[2:]).mean() < 0.8 * abs(drifted[2:]).mean()
