"""Tasks on threads and processes."""

import itertools
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest

from pgsim.errors import InputError, PgsimError
from pgsim.parallel import feedback, map_unordered, progress, stop_event, workers
from pgsim.parallel.tasks import TASKS_AHEAD


def wait_until(is_so):
    for _ in range(6000):
        if is_so():
            return
        time.sleep(0.02)
    raise TimeoutError


@pytest.mark.parametrize("jobs", [1, 3])
def test_every_task_is_answered_once(jobs):
    assert sorted(map_unordered(abs, range(0, -200, -1), jobs=jobs)) == list(range(200))
    assert not list(map_unordered(abs, [], jobs=jobs))


def test_tasks_are_taken_only_a_little_ahead_of_a_slow_reader():
    tasks = itertools.count()
    results = map_unordered(abs, tasks, jobs=2)
    next(results)
    threading.Event().wait(0.1)
    results.close()
    assert next(tasks) <= 2 * TASKS_AHEAD + 1


def test_leaving_the_loop_stops_the_tasks_that_are_running():
    waiting, stopped = threading.Event(), threading.Event()

    def task(number):
        if number == 0:
            return waiting.wait(10)
        waiting.set()
        return stop_event().wait(10) and stopped.set()

    for _ in map_unordered(task, range(2), jobs=2):
        break
    assert stopped.wait(10)


def test_an_error_in_a_task_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_unordered(lambda number: 1 / number, range(5), jobs=2))


def test_the_users_own_configuration_is_honoured():
    with joblib.parallel_config(n_jobs=3), workers() as count:
        assert count == 3
    with joblib.parallel_config(backend="threading", n_jobs=2):
        assert set(map_unordered(lambda _: os.getpid(), range(4), processes=True)) == {os.getpid()}


def test_tasks_inside_workers_use_those_workers():
    with workers(1):
        assert set(map_unordered(lambda _: threading.get_ident(), range(4))) == {threading.get_ident()}


@pytest.mark.parametrize("options", [{"jobs": 0}, {"jobs": 10**6}, {"jobs": 2, "scheduler": "127.0.0.1:1"}])
def test_impossible_workers_are_refused(options):
    with pytest.raises(InputError, match="jobs"), workers(**options):
        pass


def test_the_task_of_a_process_that_dies_is_run_again(tmp_path):
    def die_once(number):
        if number == 5 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return number

    assert sorted(map_unordered(die_once, range(40), jobs=2, processes=True)) == list(range(40))
    assert (tmp_path / "died").exists()


def test_processes_that_keep_dying_end_the_run(monkeypatch):
    monkeypatch.setattr("pgsim.parallel.tasks.DEATHS_ALLOWED", 1)
    with pytest.raises(PgsimError, match="keep dying"):
        list(map_unordered(os._exit, [1], jobs=2, processes=True))


def test_progress_tells_the_rate_and_the_time_left(monkeypatch, capsys):
    clock = iter([0, 20, 20, 20])
    monkeypatch.setattr(feedback, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    with progress(10_000, "Playing") as advance:
        advance(2_000)
    assert capsys.readouterr() == ("", "Playing: 2,000/10,000 games, 100/s, 0:01:20 left\n")


def test_a_preference_for_threads_keeps_the_number_of_workers():
    both_running = threading.Barrier(2)
    with joblib.parallel_config(prefer="threads", n_jobs=2), workers() as count:
        assert count == 2
        assert sorted(map_unordered(lambda _: both_running.wait(30), range(2))) == [0, 1]
        assert os.getpid() not in map_unordered(lambda _: os.getpid(), range(2), processes=True)


def test_shared_memory_allows_threads_and_explains_why_not_processes():
    with joblib.parallel_config(require="sharedmem", n_jobs=2):
        assert set(map_unordered(lambda _: os.getpid(), range(2))) == {os.getpid()}
        assert list(map_unordered(abs, [-1], jobs=1, processes=True)) == [1]
        with pytest.raises(InputError, match=r"sharedmem.*jobs=1"):
            list(map_unordered(abs, [-1], processes=True))


def test_a_run_that_fails_leaves_the_run_of_another_thread_alone(tmp_path):
    def wait_for_failure(number):
        (tmp_path / "started").touch()
        wait_until((tmp_path / "failed").exists)
        return number

    with ThreadPoolExecutor(1) as thread:
        other = thread.submit(
            lambda: sorted(map_unordered(wait_for_failure, range(4), jobs=2, processes=True))
        )
        wait_until((tmp_path / "started").exists)
        with pytest.raises(ZeroDivisionError):
            list(map_unordered(lambda number: 1 / number, range(4), jobs=2, processes=True))
        (tmp_path / "failed").touch()
        assert other.result() == [0, 1, 2, 3]


NOTEBOOK = """
import functools, pgsim

{helper}

class Mine(pgsim.Player):
    def bid_limit(self, view, plant):
        return helper and plant.number

try:
    pgsim.run(pgsim.Study(games=4, game={{"strategies": [Mine]}}), jobs=2)
except pgsim.PgsimError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("helper", "cause"),
    [("@functools.cache\ndef helper(): pass", "'helper'"), ("helper = open('log', 'w')", "files")],
    ids=["cached function", "open file"],
)
def test_a_player_that_cannot_be_sent_is_told_why_and_the_way_out(helper, cause, tmp_path):
    ran = subprocess.run(
        [sys.executable, "-c", NOTEBOOK.format(helper=helper)], capture_output=True, text=True, cwd=tmp_path
    )
    assert cause in ran.stdout
    assert "jobs=1" in ran.stdout
    assert "Traceback" not in ran.stderr
