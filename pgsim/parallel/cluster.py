"""A Dask cluster as a joblib backend. Importing this needs the `cluster` extra."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any

from distributed import Client
from joblib._dask import DaskDistributedBackend

from pgsim.errors import InputError, PgsimError
from pgsim.parallel.release import check_release, own_release, release_reporter

CONNECT_SECONDS = 8
FIRST_WORKER_SECONDS = 10


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    """joblib's backend, with two gaps closed."""

    def effective_n_jobs(self, n_jobs: int) -> int:
        # Told of one worker thread, joblib would do the work here instead.
        return max(2, int(super().effective_n_jobs(n_jobs)))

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
        _await_worker(client, scheduler)
        yield _Backend(client=client)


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


def _await_worker(client: Client, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
    except TimeoutError as error:
        raise PgsimError(
            f"The scheduler at {scheduler} has no workers. Start some with `dask worker {scheduler}`."
        ) from error


def check_workers(client: Client) -> None:
    """Refuse a cluster in which a worker has another pgsim. One that cannot be asked has died."""
    for worker, found in client.run(release_reporter(), on_error="ignore").items():
        check_release(worker, found, own_release())
