"""Studies on a real Dask cluster, on the loopback address."""

import json
import os
import signal
import socket
import tempfile
import threading
from pathlib import Path

import joblib
import pytest
from support.networks import trained
from support.studies import PYTHON_PLAYER, SUBSIDY, assert_same_rows, pgsim_command, play, small

from pgsim.errors import PgsimError
from pgsim.loading.strategy import parameters, write_strategy
from pgsim.parallel import map_unordered, workers
from pgsim.study.plan import plan
from pgsim.study.running import batches, completion, runner

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

import dask  # noqa: E402

from pgsim.parallel import cluster  # noqa: E402


@pytest.fixture(scope="module", autouse=True)
def unwatched():
    """Dask samples its own threads and the machine many times a second, for a dashboard."""
    seldom = {"admin.tick.interval": "1s", "admin.system-monitor.interval": "5s"}
    off = {"worker.profile.enabled": False, "admin.system-monitor.gil.enabled": False}
    with dask.config.set({f"distributed.{key}": value for key, value in (seldom | off).items()}):
        yield


def local_cluster(count):
    return distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=count,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=50,
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as local, distributed.Client(local, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return play(small(games=600), tmp_path_factory.mktemp("one thread"))


def test_the_second_opinion_is_the_same_on_a_cluster(client, tmp_path):
    study = small(second_opinion=8)
    there = play(study, tmp_path / "cluster", jobs=None, scheduler=client.scheduler.address)
    assert_same_rows(there.second_opinion, play(study, tmp_path / "here").second_opinion)


def test_a_house_rule_reaches_workers_that_have_no_copy_of_its_file(client, tmp_path):
    (file := tmp_path / "subsidy.py").write_text(SUBSIDY, encoding="utf-8")
    study = small(compare={"house_rules": [[], f"{file}:Subsidy"]})
    here, cells = play(study, tmp_path / "here"), plan(study)
    file.unlink()
    assert_same_rows(
        runner.run_study(study, cells, tmp_path / "there", scheduler=client.scheduler.address), here
    )


def test_the_users_own_dask_configuration_gives_the_same_rows(client, expected, tmp_path):
    with joblib.parallel_config(backend="dask", client=client):
        assert set(map_unordered(lambda _: os.getpid(), range(4))) <= set(client.run(os.getpid).values())
        assert_same_rows(play(small(games=600), tmp_path, jobs=None), expected)


def test_workers_need_no_file_of_ours(client, tmp_path, monkeypatch):
    player = tmp_path / "miser.py"
    player.write_text(PYTHON_PLAYER)
    study = small(games=8, game={"strategies": f"{player}:Miser"})
    here = play(study, tmp_path / "here")
    real = completion.lacking_parts
    monkeypatch.setattr(completion, "lacking_parts", lambda stored: player.unlink() or real(stored))
    assert_same_rows(play(study, tmp_path / "there", jobs=None, scheduler=client.scheduler.address), here)


HOLD = [word for name in list(parameters())[4:] for word in ("--hold", name)]
SHORT = ["--players", 3, "--rule", "end_cities=3", "--rule", "step2_cities=2"]
GOAL = """\
games = 400
game.strategies = "robot"
balance = { move.end_cities = [10, 20], target.rounds = 9, tolerance = 1 }
"""


@pytest.mark.parametrize(
    "command",
    [
        ["tune", "--games", 1000, "--out", "tuned.toml", *HOLD],
        ["value", "cash", "--games", 300, "--strategy", "robot", *SHORT],
        ["balance", "goal.toml"],
    ],
    ids=lambda command: command[0],
)
def test_the_experiments_give_the_same_answer_on_a_cluster(client, command, capsys, tmp_path, monkeypatch):
    def answer(*where):
        monkeypatch.chdir(tempfile.mkdtemp(dir=tmp_path))
        Path("goal.toml").write_text(GOAL)
        status, printed, _ = pgsim_command(capsys, *command, "--json", *where)
        assert status == 0
        return printed

    def tasks_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    monkeypatch.setattr("pgsim.training.tune.scoring.TASKS", 3)  # Dask takes longer over one than its games
    before = tasks_done()
    here = json.loads(answer("--jobs", 1), parse_float=lambda text: pytest.approx(float(text), rel=1e-9))
    assert json.loads(answer("--scheduler", client.scheduler.address)) == here
    assert tasks_done() > before


def test_a_worker_with_another_version_is_refused_by_name(client, tmp_path):
    def pretend(version):
        import pgsim.version

        real, pgsim.version.__version__ = pgsim.version.__version__, version
        return real

    worker = min(client.nthreads())
    real = client.run(pretend, "0.0.1", workers=[worker])[worker]
    try:
        with pytest.raises(PgsimError, match=f"{worker} has pgsim 0.0.1 .* uses pgsim {real}"):
            play(small(), tmp_path / "out", jobs=None, scheduler=client.scheduler.address)
    finally:
        client.run(pretend, real, workers=[worker])
    assert not (tmp_path / "out").exists()


def test_killing_a_worker_loses_no_game_and_doubles_none(client, expected, tmp_path, monkeypatch):
    victims, take = [min(client.run(os.getpid).values())], batches.BatchRunner._take

    def kill_then_take(filler, played):
        if victims:
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
        take(filler, played)

    monkeypatch.setattr(batches, "MAX_BATCH_GAMES", 30)
    monkeypatch.setattr(batches.BatchRunner, "_take", kill_then_take)
    assert_same_rows(
        play(small(games=600), tmp_path, jobs=None, scheduler=client.scheduler.address), expected
    )
    assert not victims


def test_an_address_where_nothing_listens_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with (
            pytest.raises(PgsimError, match=f"No Dask scheduler answers at {address}"),
            workers(None, address),
        ):
            pass


def test_a_cluster_without_workers_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "FIRST_WORKER_SECONDS", 0.2)
    with (
        local_cluster(0) as empty,
        pytest.raises(PgsimError, match="has no workers"),
        workers(None, empty.scheduler_address),
    ):
        pass


def test_the_users_own_cluster_of_one_thread_plays_and_reports_a_task_that_kills_it():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        local_cluster(1) as local,
        distributed.Client(local) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert set(map_unordered(lambda _: os.getpid(), range(3))) == set(client.run(os.getpid).values())
        with pytest.raises(PgsimError, match="The cluster gave up on a task"):
            list(map_unordered(os._exit, [1]))


def test_the_loss_of_the_last_worker_is_told(monkeypatch):
    notices, told = [], threading.Event()
    monkeypatch.setattr(cluster, "WATCH_SECONDS", 0.05)
    monkeypatch.setattr(cluster, "notice", lambda text: notices.append(text) or told.set())
    with local_cluster(1) as local, workers(None, local.scheduler_address):
        local.scale(0)
        assert told.wait(60)
    assert notices[0].startswith("Waiting for workers")


def test_a_trained_player_plays_the_same_on_a_cluster(client, tmp_path):
    write_strategy(tmp_path / "mine.toml", trained(), "Trained")
    study = small(games=8, game={"strategies": [str(tmp_path / "mine.toml"), "expert", "expert", "balanced"]})
    there = play(study, tmp_path / "there", jobs=None, scheduler=client.scheduler.address)
    assert_same_rows(there, play(study, tmp_path / "here"))
