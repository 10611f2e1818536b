"""Training: its gradient, its samples, and the command."""

import json
from functools import partial

import numpy as np
import pytest
from support.studies import PYTHON_PLAYER, pgsim_command
from support.tables import simulator
from threadpoolctl import threadpool_limits

import pgsim
from pgsim.game.samples import Samples, Sampling
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import resolve_strategy
from pgsim.training.retune import retune
from pgsim.training.train import loop
from pgsim.training.train.gradient import ForwardPass, as_floats, as_network, random_weights
from pgsim.training.train.learner import Learner, Learning, ReplayBuffer

NETWORK = resolve_strategy("expert", 4).network
SHORT = {"players": 2, "end_cities": 5, "step2_cities": 3, "trust": False}
SHORT_OPTIONS = "--players", 2, "--rule", "end_cities=5", "--rule", "step2_cities=3", "--jobs", 1
train = partial(pgsim.train, games=3 * loop.GENERATION_GAMES, jobs=1)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def one_blas_thread():
    """As in a training. The others would spin, and on a busy machine cost ten times the work."""
    with threadpool_limits(1, "blas"):
        yield


def network_in(path):
    return resolve_strategy(path, 2).network


@pytest.mark.parametrize("game", ["recharged", "trust"])
def test_the_gradient_is_the_slope_of_the_loss(game):
    random = np.random.default_rng(1)
    samples = simulator(game).sample(1, range(1), NETWORK, Sampling(20, 0, 0.8))
    weights = {
        name: layer + random.normal(0, 0.01, layer.shape) for name, layer in random_weights(random).items()
    }
    gradient = ForwardPass(weights, samples).gradient()
    for name, layer in weights.items():
        step = random.normal(0, 1e-7, layer.shape)
        up, down = (ForwardPass(weights | {name: layer + way}, samples).loss() for way in (step, -step))
        assert (up - down) / 2 == pytest.approx((gradient[name] * step).sum(), rel=1e-3), name


def test_with_no_decay_the_targets_are_the_result():
    games = simulator("recharged")
    targets = games.sample(1, range(1), NETWORK, Sampling(100, 0, 1)).targets
    assert len(targets) > 80
    assert np.allclose(targets, targets[0]) and np.isclose(targets[0].sum(), 1, atol=1e-3)
    assert targets[0] @ games.play(1, 0, 1).seats["win"] > 0.8


def test_with_full_decay_a_target_is_the_networks_chances_at_the_next_table():
    samples = simulator("recharged").sample(1, range(1), NETWORK, Sampling(100, 0, 0))
    odds = np.exp(ForwardPass(as_floats(NETWORK), samples).logits.T)
    assert np.abs(samples.targets[:-1] - (odds / odds.sum(1, keepdims=True))[1:]).max() < 0.01


def test_the_replay_buffer_keeps_the_latest():
    buffer = ReplayBuffer(5, players=2)
    for number in range(4):
        samples = Samples.empty(2, players=2)
        samples.targets[:] = number
        buffer.add(samples)
    assert set(buffer.draw(200, np.random.default_rng(1)).targets.ravel()) == {1, 2, 3}


@pytest.mark.usefixtures("one_blas_thread")
def test_a_network_learns_from_tables_of_two_sizes_to_judge_games_that_it_has_not_seen():
    random, how = np.random.default_rng(1), Sampling(20, 0, 1)
    weights = random_weights(random)
    tables = [simulator(game) for game in ("recharged", "trust")]
    unseen = [table.sample(2, range(150), NETWORK, how) for table in tables]
    before = [ForwardPass(weights, samples).loss() for samples in unseen]
    learner = Learner(weights, Learning(batch=256, reuse=0.7, averaged_steps=10), random)
    learner.learn([table.sample(1, range(1000), NETWORK, how) for table in tables], rate=4e-3)
    for samples, loss in zip(unseen, before, strict=True):
        assert ForwardPass(as_floats(as_network(learner.average)), samples).loss() < 0.95 * loss


def test_the_command_writes_a_player_that_any_command_takes(capsys):
    status, printed, _ = pgsim_command(
        capsys, "train", *SHORT_OPTIONS, "--games", 480, "--out", "mine.toml", "--json"
    )
    answer = json.loads(printed)
    assert (status, answer["out"], answer["a"], answer["b"]) == (0, "mine.toml", "mine", "expert")
    assert network_in("mine.toml") != NETWORK
    assert pgsim_command(capsys, "play", "--strategy", "mine.toml", "--players", 5)[0] == 0


def test_the_result_does_not_depend_on_the_workers():
    one, two = (train(SHORT, out=f"{jobs}.toml", jobs=jobs).out for jobs in (1, 8))
    assert network_in(one) == network_in(two) != network_in(train(SHORT, out="other.toml", seed=2).out)


def test_a_stopped_training_carries_on_and_no_other_takes_its_progress(monkeypatch, capsys, tmp_path):
    play, generations = loop._play, []

    def stop_once(games, generation, *rest):
        generations.append(generation)
        if generations == [0, 1, 2]:
            raise KeyboardInterrupt
        return play(games, generation, *rest)

    monkeypatch.setattr(loop, "_play", stop_once)
    with pytest.raises(KeyboardInterrupt):
        train(SHORT, out="mine.toml")
    with pytest.raises(pgsim.InputError, match="another training"):
        train(SHORT, out="mine.toml", seed=2)
    train(SHORT, out="mine.toml")
    assert generations == [0, 1, 2, 2]
    assert "Resuming after 480 games" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.toml"]


def test_a_damaged_progress_file_is_named(tmp_path):
    (tmp_path / "mine.toml.progress").write_text("[1")
    with pytest.raises(pgsim.InputError, match=r"mine\.toml\.progress is damaged"):
        train(SHORT, out="mine.toml")


def test_from_blank_it_is_measured_against_balanced():
    training = train(SHORT | {"strategies": "blank"}, out="mine.toml")
    assert (training.after.b, training.before) == ("balanced", None)


def test_it_trains_against_a_player_in_python(tmp_path):
    (tmp_path / "miser.py").write_text(PYTHON_PLAYER)
    training = train(SHORT, out="mine.toml", against="miser.py:Miser")
    assert (training.after.b, training.before.a) == ("Miser", "expert")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "--strategy", "balanced", "--out", "a.toml"], "no network to train"),
        (["train", "--out", "a.npz"], "ends in .toml"),
        (["tune", "--strategy", "expert", "--out", "a.toml"], "pgsim train"),
    ],
)
def test_a_wrong_start_or_file_is_refused(capsys, tmp_path, words, cause):
    status, _, error = pgsim_command(capsys, *words)
    assert (status, cause in error, list(tmp_path.iterdir())) == (2, True, [])


def test_retuning_trains_the_experts_and_leaves_the_robots():
    setup = resolve_setup(SHORT | {"strategies": ["expert", "robot"]})
    expert, robot = retune(setup, 1, games=0, training_games=720).strategies
    assert expert.network != NETWORK and (expert.name, robot) == ("expert", setup.strategies[1])
