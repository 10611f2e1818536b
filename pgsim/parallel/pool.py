"""Chooses the workers: threads, processes or a cluster, through joblib."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from pgsim.errors import InputError
from pgsim.extras import require
from pgsim.loading.values import parse_int
from pgsim.parallel.signals import ending_as_ctrl_c

MAX_JOBS = 1024


@dataclass(frozen=True)
class Pool:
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


_kept_pool: ContextVar[Pool | None] = ContextVar("kept_pool", default=None)


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[int]:
    """Use the same workers for every `map_unordered` inside, and give their number."""
    with ending_as_ctrl_c(), open_pool(jobs, scheduler) as pool:
        token = _kept_pool.set(pool)
        try:
            yield pool.count
        finally:
            _kept_pool.reset(token)


@contextmanager
def open_pool(jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
    """The workers of an enclosing `workers`, unless others are asked for."""
    kept = _kept_pool.get()
    if kept and jobs in (None, kept.count) and scheduler in (None, kept.scheduler):
        yield kept
        return
    if jobs is not None and jobs != -1:
        jobs = parse_int(jobs, "jobs", 1, MAX_JOBS)
    configured, configured_jobs = _configured()
    if scheduler is not None:
        with _connect(scheduler, jobs) as cluster:
            yield Pool(cluster.effective_n_jobs(-1), scheduler, cluster)
    elif jobs == 1:
        yield Pool(1)
    elif hasattr(configured, "client") and not _needs_shared_memory():
        from pgsim.parallel.cluster import adopt

        with adopt(configured) as cluster:
            yield Pool(cluster.effective_n_jobs(-1), None, cluster)
    else:
        yield Pool(configured.effective_n_jobs(jobs or configured_jobs or -1))


def _connect(scheduler: str, jobs: int | None) -> Any:
    if jobs not in (None, -1):
        raise InputError("Give jobs or a scheduler, not both: a cluster uses all of its workers.")
    require("distributed", extra="cluster", purpose="A scheduler")
    from pgsim.parallel.cluster import connect

    return connect(scheduler)
