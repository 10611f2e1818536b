"""Run tasks through joblib: on threads, on processes or on a cluster."""

import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import Any, Generic, TypeVar

from pgsim.errors import InputError, PgsimError
from pgsim.extras import require
from pgsim.files.values import whole
from pgsim.parallel.release import check_release, own_release

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
TASKS_AHEAD = 8  # for each worker: running, queued, or done and waiting to be taken
WAVE_SECONDS = 60  # then the workers are counted again, as a cluster can grow
DEATHS_ALLOWED = 3  # of worker processes, with no task finished in between


@dataclass(frozen=True)
class _Pool:
    """Where tasks run. With no backend, joblib's own configuration decides."""

    backend: Any
    count: int
    scheduler: str | None

    @property
    def active(self) -> Any:
        import joblib

        return self.backend or joblib.parallel.get_active_backend()[0]


_kept_pool: ContextVar[_Pool | None] = ContextVar("kept_pool", default=None)
_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def stop_event() -> threading.Event | None:
    """Inside a task: the event that is set once nobody waits for its result, as after Ctrl-C."""
    return _stop.get()


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[int]:
    """Use the same workers for every `map_unordered` inside, and give their number."""
    with _open_pool(jobs, scheduler) as pool:
        token = _kept_pool.set(pool)
        try:
            yield pool.count
        finally:
            _kept_pool.reset(token)


@contextmanager
def _open_pool(jobs: int | None, scheduler: str | None) -> Iterator[_Pool]:
    import joblib

    kept = _kept_pool.get()
    if kept and jobs in (None, kept.count) and scheduler in (None, kept.scheduler):
        yield kept
        return
    if jobs is not None and jobs != -1:
        jobs = whole(jobs, "jobs", 1, MAX_JOBS)
    with ExitStack() as stack:
        backend = stack.enter_context(_connect(scheduler, jobs)) if scheduler is not None else None
        configured, configured_jobs = joblib.parallel.get_active_backend()
        active = backend or configured
        if hasattr(active, "client"):
            from pgsim.parallel.cluster import check_workers

            check_workers(active.client)
        yield _Pool(backend, active.effective_n_jobs(jobs or configured_jobs or -1), scheduler)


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


@dataclass(frozen=True, repr=False)  # Dask would put the repr in every task's key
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
    with _open_pool(jobs, scheduler) as pool:
        call = _Call(function, _Stop(), own_release())
        try:
            while opening := list(unanswered.items()) or list(islice(numbered, 1)):
                wave = _wave(
                    opening, numbered, unanswered, TASKS_AHEAD * pool.active.effective_n_jobs(pool.count)
                )
                try:
                    for number, result in _run(call, wave, pool, processes):
                        del unanswered[number]
                        deaths = 0
                        yield result
                except BrokenExecutor as error:
                    deaths += 1
                    if deaths == DEATHS_ALLOWED:
                        raise PgsimError("Worker processes keep dying. Is memory short?") from error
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
    call: _Call[Task, Result], wave: Iterator[tuple[int, Task]], pool: _Pool, processes: bool
) -> Iterator[tuple[int, Result]]:
    import joblib

    streams = pool.active.supports_return_generator
    parallel = joblib.Parallel(
        n_jobs=pool.count,
        prefer="processes" if processes else "threads",
        return_as="generator_unordered" if streams else "list",
        batch_size=1,
        **({"backend": pool.backend} if pool.backend else {}),
    )
    with _children_deaf_to_ctrl_c() if processes and streams else nullcontext():
        results = parallel(joblib.delayed(call)(number, task) for number, task in wave)
    try:
        # Not `yield from`, which would close the results before the warning is silenced.
        for result in results:  # noqa: UP028
            yield result
    finally:
        if streams:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of results that nobody took
                results.close()


@contextmanager
def _children_deaf_to_ctrl_c() -> Iterator[None]:
    """Processes started inside leave Ctrl-C to us, rather than each print a traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # started later, it would undo the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
