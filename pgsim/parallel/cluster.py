"""A Dask cluster as a joblib backend. Importing this needs the `cluster` extra."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Client
from joblib._dask import DaskDistributedBackend

from pgsim.errors import InputError, PgsimError
from pgsim.parallel.feedback import notice
from pgsim.parallel.release import check_release, own_release, release_reporter

CONNECT_SECONDS = 8
FIRST_WORKER_SECONDS = 10
WATCH_SECONDS = 1  # between two counts of the workers


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    """joblib's backend, which always plays on the cluster, and hears of a task that failed there."""

    def effective_n_jobs(self, n_jobs: int) -> int:
        # Told of one worker thread, joblib would do the work here instead. Of none, it would give up.
        return max(2, sum(self.client.nthreads().values()))

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> Future[Any]:
        # joblib would wait for ever for a task that Dask has given up on.
        def report_failure(done: Future[Any]) -> None:
            if error := done.exception():
                callback(PgsimError(f"The cluster gave up on a task: {error}"))

        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(report_failure)
        return future


@contextmanager
def connect(scheduler: str) -> Iterator[DaskDistributedBackend]:
    """Connect to a scheduler and wait for its first worker."""
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise InputError(
            f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, "
            "and use the address that it prints."
        ) from error
    except (ValueError, TypeError) as error:
        raise InputError(
            f"{scheduler!r} is not a scheduler's address, such as tcp://127.0.0.1:8786: {error}"
        ) from error
    with _without_client_log(), client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            raise _no_workers(scheduler) from error
        with _checked_and_watched(client):
            yield _Backend(client=client)


@contextmanager
def adopt(configured: DaskDistributedBackend) -> Iterator[DaskDistributedBackend]:
    """Use the cluster of the user's `parallel_config(backend="dask")` as one that we connected to."""
    client = configured.client
    try:
        configured.effective_n_jobs(-1)  # waits for a first worker, and makes an adaptive cluster start one
    except TimeoutError as error:
        raise _no_workers(client.scheduler.address) from error
    with _without_client_log(), _checked_and_watched(client):
        yield _Backend(client=client, **configured.submit_kwargs)


@contextmanager
def _without_client_log() -> Iterator[None]:
    """The client logs pages of tracebacks for a lost connection, which we report in a line."""
    logs = [logging.getLogger(name) for name in ("distributed.client", "tornado.application")]

    def drop(_: logging.LogRecord) -> bool:
        return False

    for log in logs:
        log.addFilter(drop)
    try:
        yield
    finally:
        for log in logs:
            log.removeFilter(drop)


def _no_workers(scheduler: str) -> PgsimError:
    return PgsimError(
        f"The scheduler at {scheduler} has no workers. Start some with `dask worker {scheduler}`."
    )


@contextmanager
def _checked_and_watched(client: Client) -> Iterator[None]:
    """Refuse a cluster in which a worker has another pgsim. One that cannot be asked has died."""
    for worker, found in client.run(release_reporter(), on_error="ignore").items():
        check_release(worker, found, own_release())
    done = threading.Event()
    threading.Thread(target=_watch, args=(client, done), daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _watch(client: Any, done: threading.Event) -> None:
    """Say when the last worker has gone, and when one is back."""
    address, had_workers = client.scheduler.address, True
    while not done.wait(WATCH_SECONDS):
        with suppress(Exception):  # the run itself reports a lost scheduler
            has_workers = bool(client.nthreads())
            if has_workers != had_workers and not done.is_set():
                notice(
                    "A worker has joined, and the run goes on."
                    if has_workers
                    else f"Waiting for workers: the cluster has none left. Start some with "
                    f"`dask worker {address}`, or stop with Ctrl-C."
                )
            had_workers = has_workers
