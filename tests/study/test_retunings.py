"""`retune` with learned players, and `retunings`."""

from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.networks import trained
from support.studies import assert_same_rows, files, pgsim_command, play, small

import pgsim
from pgsim.loading.setup import with_named_strategies
from pgsim.report.study import scope
from pgsim.stats.intervals import with_intervals
from pgsim.stats.verdicts import judge
from pgsim.study.analysis.contrasts import StudyMoments
from pgsim.study.analysis.summary import analyse
from pgsim.study.metrics.builtin import metrics_for
from pgsim.study.metrics.metric import Games
from pgsim.study.plan import plan
from pgsim.study.running import runner
from pgsim.training.retune import retuning_seed

NOISES = (0, 10, 30)
MIXED = ["balanced", "robot", "robot", "robot"]


@pytest.fixture
def tunings(monkeypatch):
    """Tuning gives `balanced` a noise that depends on its seed. The list has each call's seed and games."""
    calls, noises = [], {retuning_seed(1, number): noise for number, noise in enumerate(NOISES)}

    def retune(setup, seed, games, training_games):
        calls.append((seed, games, training_games))
        noisy = {"name": "balanced", "noise": noises[seed]}
        return with_named_strategies(
            setup, [noisy if each.name == "balanced" else each for each in setup.strategies]
        )

    monkeypatch.setattr(runner, "retune", retune)
    return calls


def thrice(strategies="balanced", **keys):
    return small(**{"game": {"strategies": strategies}, "retune": True, "retunings": 3} | keys)


@pytest.mark.parametrize("strategies", ["balanced", MIXED])
def test_retunings_take_the_deals_in_turn_and_are_made_once(tmp_path, tunings, capsys, strategies):
    for games in 28, 72:
        stored = play(thrice(strategies, games=games), tmp_path / "out")
    assert len(tunings) == 6
    assert len({seed for seed, *_ in tunings}) == 3
    for number, noise in enumerate(NOISES):
        game = {"strategies": strategies, "strategies.balanced.noise": noise}
        alone = play(small(games=72, game=game), tmp_path / str(number))
        assert_frame_equal(
            stored.scan("seats").filter(retuning=number).drop("retuning").collect(),
            alone.scan("seats").filter(pl.col("deal") % 3 == number).collect(),
        )
    for game in 1, 5, 11:
        assert pgsim_command(capsys, "show", tmp_path / "out", "--cell", 1, "--game", game)[0] == 0
    with pytest.raises(pgsim.InputError, match="retunings was 3 and is now 2"):
        play(thrice(strategies, retunings=2), tmp_path / "out")


def test_a_run_that_is_stopped_between_retunings_keeps_those_that_it_made(tmp_path, tunings, monkeypatch):
    retune = runner.retune

    def stop_at_the_third(*arguments):
        if len(tunings) == 2:
            raise KeyboardInterrupt
        return retune(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runner, "retune", stop_at_the_third)
        play(thrice(), tmp_path / "out")
    resumed = play(thrice(), tmp_path / "out")
    assert len(tunings) == 6
    assert_same_rows(resumed, play(thrice(), tmp_path / "whole"))


def test_an_interval_is_students_over_the_retunings(tmp_path, tunings):
    stored = play(thrice(games=900, populations={"a": "balanced", "b": "robot"}, game={}), tmp_path)
    summary = analyse(stored)
    by_retuning = stored.scan("games", 1).group_by("retuning").agg(pl.col("plants_sold").mean()).collect()
    row, robots = summary.estimates.filter(pl.col("cell") % 2 == 1, metric="plants_sold").rows(named=True)
    assert row["se"] == pytest.approx(by_retuning["plants_sold"].std() / 3**0.5)
    assert row["high"] - row["estimate"] == pytest.approx(4.303 * row["se"], rel=1e-3)
    assert (row["retunings"], row["deals"], robots["retunings"]) == (3, 900, None)
    assert row["se"] > 2 * row["se_deals"]
    assert robots["se"] == pytest.approx(robots["se_deals"])
    assert "retuned 3 times" in scope.retuning_caveat(stored)


def test_precision_gives_up_where_only_more_retunings_would_help(tmp_path, tunings):
    with pytest.warns(UserWarning, match="more games would not meet it"):
        stored = play(thrice(games=None, compare={}, precision={"plants_sold": 0.01}), tmp_path)
    assert stored.games <= 12_000


def test_one_tuning_is_said_to_leave_out_its_luck(tmp_path, tunings):
    assert "leave out the luck" in scope.retuning_caveat(play(thrice(retunings=1), tmp_path))


def test_retunings_need_retune():
    with pytest.raises(pgsim.InputError, match="Add retune = true"):
        small(retunings=3)


@pytest.mark.parametrize(
    ("retune", "games"), [(True, (1_000_000, 24_000)), (1_000_000, (1_000_000, 1_000_000)), (500, (500, 500))]
)
def test_training_has_a_default_of_its_own(tmp_path, tunings, retune, games):
    play(small(games=1, compare={}, game={"strategies": "expert"}, retune=retune), tmp_path)
    assert [call[1:] for call in tunings] == [games]


def test_a_trained_network_that_is_lost_is_trained_again(tmp_path, monkeypatch):
    monkeypatch.setattr("pgsim.training.retune.train_strategy", lambda *given: trained(1 + given[-1] % 17))
    monkeypatch.setattr(
        "pgsim.training.retune.duel_on_fresh_deals", lambda *_: SimpleNamespace(verdict="stronger")
    )
    study = small(games=4, compare={}, game={"strategies": "expert"}, retune=True, retunings=2)
    stored = play(study, tmp_path)
    before = files(tmp_path / "networks")
    assert len(before) == 3
    (
        tmp_path / "networks" / f"{stored.setups(stored.cells[0])[1].strategies[0].network.digest}.toml"
    ).unlink()
    assert play(study, tmp_path).complete
    assert files(tmp_path / "networks") == before


def simulated_effects(retunings, told, luck, studies=400, deals=150):
    """Effects that are truly 0, where each tuning shifts its games' rounds by a normal draw times `luck`."""
    cells, random = plan(small(game={})), np.random.default_rng(retunings)
    rounds, rows = [metric for metric in metrics_for(cells) if metric.name == "rounds"], []
    for _ in range(studies):
        moments = StudyMoments(told)
        [block] = moments.open(cells, rounds)
        shifts = luck * random.normal(size=(2, retunings))
        for game in np.split(np.arange(deals), [47]):
            values = 10 + shifts[:, game % retunings] + random.normal(size=(2, len(game)))
            common = {"game": game, "finished": np.ones(len(game), bool)}
            block.add({c.index: Games(c.setup, common | {"rounds": values[c.index]}) for c in cells})
        rows.append(moments.contrasts([("rounds", {0: -1, 1: 1}, 0.1)], smallest_effect=float))
    return judge(with_intervals(pl.concat(rows)))


def coverage(effects):
    return ((effects["low"] <= 0) & (effects["high"] >= 0)).mean()


@pytest.mark.parametrize("retunings", [2, 3, 10])
def test_intervals_cover_the_luck_of_tuning(retunings):
    effects = simulated_effects(retunings, retunings, luck=3)
    assert 0.93 <= coverage(effects) <= 0.995
    assert (effects["p_value"] >= 0.05).mean() == coverage(effects)


def test_intervals_by_deal_would_not_and_no_luck_does_no_harm():
    assert coverage(simulated_effects(3, 1, luck=3, studies=100)) < 0.5
    assert coverage(simulated_effects(3, 3, luck=0, studies=100)) >= 0.95
