"""Hands tasks to the workers, and gives back their results as they come."""

import os
import socket
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextvars import ContextVar
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from pgsim.errors import PgsimError
from pgsim.parallel.pickling import PickledCall
from pgsim.parallel.pool import open_pool
from pgsim.parallel.release import check_release, own_release
from pgsim.parallel.signals import ending_as_ctrl_c

Task = TypeVar("Task")
Result = TypeVar("Result")

TASKS_AHEAD = 8  # for each worker: running, queued, or done and waiting to be taken
WAVE_SECONDS = 60  # then the workers are counted again, as a cluster can grow
DEATHS_ALLOWED = 3  # of worker processes, with no task finished in between

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def stop_event() -> threading.Event | None:
    """Inside a task: the event that is set once nobody waits for its result, as after Ctrl-C."""
    return _stop.get()


class _Stop(threading.Event):
    """An event for worker threads. Another process, which is ended by other means, gets a new one."""

    def __reduce__(self) -> tuple[type["_Stop"], tuple[()]]:
        return _Stop, ()


def _call(
    function: Callable[[Task], Result], stop: _Stop, release: str, number: int, task: Task
) -> tuple[int, Result]:
    """What a worker runs. It checks its release, as it may have joined a cluster after the first check."""
    check_release(f"on {socket.gethostname()} (process {os.getpid()})", own_release(), release)
    token = _stop.set(stop)
    try:
        return number, function(task)
    finally:
        _stop.reset(token)


def pieces(numbers: range, size: int) -> Iterator[range]:
    """Consecutive games or deals, cut into tasks of at most `size`."""
    return (numbers[first : first + size] for first in range(0, len(numbers), size))


def map_unordered(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    processes: bool = False,
) -> Generator[Result, None, None]:
    """Yield `function(task)` for each task, as they finish. Leaving the loop cancels the rest.

    Tasks are taken only a little ahead of the results, possibly by another thread. They run on
    threads unless `processes` is set or `joblib.parallel_config` says otherwise. A task whose
    worker dies is run again.
    """
    numbered = enumerate(tasks)
    unanswered: dict[int, Task] = {}
    deaths, stop = 0, _Stop()
    with ending_as_ctrl_c(), open_pool(jobs, scheduler) as pool:
        call, backend = partial(_call, function, stop, own_release()), pool.backend(processes)
        try:
            while opening := list(unanswered.items()) or list(islice(numbered, 1)):
                ahead = TASKS_AHEAD * backend.effective_n_jobs(pool.count)
                wave = _wave(opening, numbered, unanswered, ahead)
                try:
                    for number, result in _run(call, wave, backend, pool.count):
                        del unanswered[number]
                        deaths = 0
                        yield result
                except BrokenExecutor as error:
                    deaths += 1
                    if deaths == DEATHS_ALLOWED:
                        raise PgsimError(
                            "Worker processes keep dying. Is memory short, or does a Python player crash "
                            "its process? With jobs=1 the games are played in this one."
                        ) from error
        except CancelledError as error:
            raise PgsimError("The connection to the cluster's scheduler was lost.") from error
        finally:
            stop.set()


def _wave(
    opening: list[tuple[int, Task]], rest: Iterator[tuple[int, Task]], unanswered: dict[int, Task], limit: int
) -> Iterator[tuple[int, Task]]:
    """Hand out tasks until too many results wait: joblib would let them pile up without bound."""
    end = time.monotonic() + WAVE_SECONDS
    for number, task in chain(opening, rest):
        is_new = number not in unanswered
        unanswered[number] = task
        yield number, task
        if is_new and (len(unanswered) >= limit or time.monotonic() > end):
            return


def _run(
    call: Callable[..., tuple[int, Result]], wave: Iterator[tuple[int, Task]], backend: Any, count: int
) -> Iterator[tuple[int, Result]]:
    import joblib

    if isinstance(backend, joblib.parallel.SequentialBackend):
        # joblib would return them all at the end, and Ctrl-C would lose those that are done.
        yield from (call(number, task) for number, task in wave)
        return
    streams = backend.supports_return_generator
    return_as = "generator_unordered" if streams else "list"
    parallel = joblib.Parallel(count, backend, return_as=return_as, batch_size=1, require=None)
    results = parallel(joblib.delayed(PickledCall(partial(call, number, task)))() for number, task in wave)
    try:
        # Not `yield from`, which would close the results before the warning is silenced.
        for result in results:  # noqa: UP028
            yield result
    finally:
        if streams:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of results that nobody took
                results.close()
