"""The search that makes the presets, in tuning/."""

import importlib

import joblib
import pytest
from support.records import ROOT

from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import resolve_strategy

FREE = ("bid_shading", "contest_weight")
SETUP = resolve_setup({"players": 3})
SPOILED = resolve_strategy({"bid_shading": 200, "contest_weight": 4}, 3)


@pytest.fixture
def league(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tuning")
    module = importlib.import_module("league")
    monkeypatch.setattr(module, "GAMES_A_STEP", 2000)
    with joblib.parallel_config(backend="sequential"):
        yield module


def mended(climber):
    found = climber.settled(0.1).parameters
    assert {name for name in found if found[name] != SPOILED.parameters[name]} <= set(FREE)
    return found["bid_shading"] < 195 and found["contest_weight"] > 6


def test_self_play_mends_a_spoiled_strategy(league):
    champion = league.Climber(SPOILED, FREE)
    assert sum(league.climb(champion, [league.Fixture(SETUP)], 16000, 1, (1, 1))) == 16000
    assert mended(champion)


def test_a_challenger_and_the_champion_that_faces_it_both_improve(league):
    champion, challenger = league.Climber(SPOILED, FREE), league.Climber(SPOILED, FREE)
    list(league.climb(champion, [league.Fixture(SETUP, challenger=challenger)], 30000, 1, (1, 1)))
    assert mended(champion)
    assert mended(challenger)
