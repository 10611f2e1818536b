"""Studies that do more than play a fixed number of games: `precision` and `retune`."""

import pytest
from support.studies import assert_same_rows, play, small

import pgsim
from pgsim.loading.setup import with_named_strategies
from pgsim.study.running import precision, runner
from pgsim.study.store.result_store import ResultStore


def doubling(summary, asked, played, detail):
    """A stopping rule that is content with 240 games."""
    return min(2 * played, 240)


@pytest.fixture
def stop_by(monkeypatch):
    monkeypatch.setattr(precision, "FIRST_GAMES", 60)
    return lambda rule: monkeypatch.setattr(precision, "games_needed", rule)


def test_precision_plays_until_the_intervals_are_that_narrow():
    effect = pgsim.run(small(games=None, precision={"rounds": 0.05}), jobs=1).effects.filter(metric="rounds")
    assert 0.035 < (effect["high"] - effect["low"]).item() / 2 <= 0.05


def test_games_caps_a_study_with_precision(tmp_path, stop_by):
    stop_by(doubling)
    with pytest.warns(UserWarning, match="precision is not met"):
        stored = play(small(games=100, precision=0.1), tmp_path)
    assert stored.study.games == 100
    assert "precision is not met" in pgsim.load(tmp_path).warnings[0]
    assert play(small(games=240, precision=0.1), tmp_path).run_warnings == []


def test_a_resumed_study_stops_where_an_unbroken_one_does(tmp_path, stop_by):
    def interrupted(summary, asked, played, detail):
        if played == 120:
            raise KeyboardInterrupt
        return doubling(summary, asked, played, detail)

    study = small(games=None, precision=0.1)
    stop_by(interrupted)
    with pytest.raises(KeyboardInterrupt):
        play(study, tmp_path / "broken")
    stop_by(doubling)
    resumed = play(study, tmp_path / "broken")
    assert resumed.study.games == 240
    assert_same_rows(resumed, play(study, tmp_path / "unbroken"))


@pytest.mark.parametrize("keys", [{"precision": {"runds": 1}}, {"smallest_effects": {"runds": 1}}])
def test_an_unknown_metric_is_refused_before_anything_is_written(tmp_path, keys):
    with pytest.raises(pgsim.InputError, match="Did you mean 'rounds'"):
        pgsim.run(small(**keys), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_smallest_effects_reach_the_verdicts():
    effects = pgsim.run(small(smallest_effects={"Rounds": 5}), jobs=1).effects
    assert effects.filter(metric="rounds")["smallest_effect"].item() == 5


def test_retuned_players_are_the_ones_measured_and_are_tuned_once(tmp_path, monkeypatch):
    tuned = []

    def retune(setup, seed, games, training_games):
        tuned.append((setup.rules.discount_token, seed != 1, games))
        return with_named_strategies(setup, [{"name": "balanced", "noise": 5}])

    monkeypatch.setattr(runner, "retune", retune)
    for games in 20, 40:
        stored = play(small(games=games, game={}, retune=5000), tmp_path / "retuned")
    assert tuned == [(False, True, 5000), (True, True, 5000)]
    assert ResultStore(tmp_path / "retuned").cells[1].setup.strategies[0].parameters["noise"] == 5
    assert_same_rows(stored, play(small(games=40, game={"strategies.noise": 5}), tmp_path / "as if"))
