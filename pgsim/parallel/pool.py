"""Run tasks through joblib: on threads, on processes or on a cluster."""

import os
import socket
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, Generic, TypeVar

from pgsim.errors import InputError, PgsimError
from pgsim.extras import require
from pgsim.loading.values import parse_int
from pgsim.parallel.job import Job
from pgsim.parallel.release import check_release, own_release
from pgsim.parallel.signals import ending_as_ctrl_c

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
TASKS_AHEAD = 8  # for each worker: running, queued, or done and waiting to be taken
WAVE_SECONDS = 60  # then the workers are counted again, as a cluster can grow
DEATHS_ALLOWED = 3  # of worker processes, with no task finished in between


@dataclass(frozen=True)
class _Pool:
    """Where tasks run. With no cluster, joblib's own configuration decides."""

    count: int
    scheduler: str | None = None
    cluster: Any = None

    def backend(self, processes: bool) -> Any:
        """The joblib backend for tasks that need processes, or that threads can run side by side."""
        from joblib.parallel import LokyBackend, SequentialBackend, get_active_backend

        from pgsim.parallel.processes import ProcessBackend

        if self.cluster or self.count == 1:
            return self.cluster or SequentialBackend()
        if processes and _needs_shared_memory():
            raise InputError(
                'Python players and forked games are played by worker processes, which require="sharedmem" '
                'rules out. Leave it out of parallel_config, add backend="threading", or pass jobs=1.'
            )
        backend = get_active_backend(prefer=None if processes else "threads")[0]
        if type(backend) is LokyBackend:
            threads = backend.inner_max_num_threads
            return ProcessBackend(nesting_level=backend.nesting_level, inner_max_num_threads=threads)
        return backend


def _configured() -> tuple[Any, int | None]:
    """The backend and n_jobs of `parallel_config`. Asked with its hints, joblib would forget n_jobs."""
    from joblib.parallel import get_active_backend

    backend, jobs = get_active_backend(prefer=None, require=None)
    return backend, jobs


def _needs_shared_memory() -> bool:
    """Whether `parallel_config(require="sharedmem")` overrules the backend."""
    from joblib.parallel import get_active_backend

    return type(get_active_backend(prefer=None)[0]) is not type(_configured()[0])


_kept_pool: ContextVar[_Pool | None] = ContextVar("kept_pool", default=None)
_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def stop_event() -> threading.Event | None:
    """Inside a task: the event that is set once nobody waits for its result, as after Ctrl-C."""
    return _stop.get()


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[int]:
    """Use the same workers for every `map_unordered` inside, and give their number."""
    with ending_as_ctrl_c(), _open_pool(jobs, scheduler) as pool:
        token = _kept_pool.set(pool)
        try:
            yield pool.count
        finally:
            _kept_pool.reset(token)


@contextmanager
def _open_pool(jobs: int | None, scheduler: str | None) -> Iterator[_Pool]:
    kept = _kept_pool.get()
    if kept and jobs in (None, kept.count) and scheduler in (None, kept.scheduler):
        yield kept
        return
    if jobs is not None and jobs != -1:
        jobs = parse_int(jobs, "jobs", 1, MAX_JOBS)
    configured, configured_jobs = _configured()
    if scheduler is not None:
        with _connect(scheduler, jobs) as cluster:
            yield _Pool(cluster.effective_n_jobs(-1), scheduler, cluster)
    elif jobs == 1:
        yield _Pool(1)
    elif hasattr(configured, "client") and not _needs_shared_memory():
        from pgsim.parallel.cluster import adopt

        with adopt(configured) as cluster:
            yield _Pool(cluster.effective_n_jobs(-1), None, cluster)
    else:
        yield _Pool(configured.effective_n_jobs(jobs or configured_jobs or -1))


def _connect(scheduler: str, jobs: int | None) -> Any:
    if jobs not in (None, -1):
        raise InputError("Give jobs or a scheduler, not both: a cluster uses all of its workers.")
    require("distributed", extra="cluster", purpose="A scheduler")
    from pgsim.parallel.cluster import connect

    return connect(scheduler)


class _Stop(threading.Event):
    """An event for worker threads. Another process, which is ended by other means, gets a new one."""

    def __reduce__(self) -> tuple[type["_Stop"], tuple[()]]:
        return _Stop, ()


@dataclass(frozen=True)
class _Call(Generic[Task, Result]):
    """What a worker runs."""

    function: Callable[[Task], Result]
    stop: _Stop
    release: str

    def __call__(self, number: int, task: Task) -> tuple[int, Result]:
        # A worker can join a cluster after the first check.
        check_release(f"on {socket.gethostname()} (process {os.getpid()})", own_release(), self.release)
        token = _stop.set(self.stop)
        try:
            return number, self.function(task)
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
    deaths = 0
    with ending_as_ctrl_c(), _open_pool(jobs, scheduler) as pool:
        call, backend = _Call(function, _Stop(), own_release()), pool.backend(processes)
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
            call.stop.set()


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
    call: _Call[Task, Result], wave: Iterator[tuple[int, Task]], backend: Any, count: int
) -> Iterator[tuple[int, Result]]:
    import joblib

    if isinstance(backend, joblib.parallel.SequentialBackend):
        # joblib would return them all at the end, and Ctrl-C would lose those that are done.
        yield from (call(number, task) for number, task in wave)
        return
    streams = backend.supports_return_generator
    return_as = "generator_unordered" if streams else "list"
    parallel = joblib.Parallel(count, backend, return_as=return_as, batch_size=1, require=None)
    results = parallel(joblib.delayed(Job(partial(call, number, task)))() for number, task in wave)
    try:
        # Not `yield from`, which would close the results before the warning is silenced.
        for result in results:  # noqa: UP028
            yield result
    finally:
        if streams:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of results that nobody took
                results.close()
