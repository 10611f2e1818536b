"""Worker processes on this machine, as a joblib backend."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor
from joblib.parallel import ParallelBackendBase

IDLE_SECONDS = 300  # for which a worker waits for the next run, as starting one is slow
PARENT_CHECK_SECONDS = 1


class _Executors(threading.local):
    """A thread's worker processes, by their number and environment."""

    def __init__(self) -> None:
        self.kept: dict[object, ProcessPoolExecutor] = {}


_executors = _Executors()


class ProcessBackend(ParallelBackendBase):  # type: ignore[misc]
    """Workers for each thread. joblib's own are shared, so one run that fails would kill another's."""

    supports_retrieve_callback = supports_inner_max_num_threads = True

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def configure(self, n_jobs: int = 1, parallel: Any = None, **_: Any) -> int:
        env = self._prepare_worker_env(n_jobs=n_jobs)
        key = (n_jobs, *env.items())
        if key not in _executors.kept:
            with _children_deaf_to_terminal():  # this starts loky's resource tracker
                executor = ProcessPoolExecutor(
                    n_jobs, timeout=IDLE_SECONDS, env=env, initializer=_start_worker, initargs=(os.getpid(),)
                )
            _executors.kept = {key: executor}
        self.parallel, self._kept, self._workers = parallel, _executors.kept, _executors.kept[key]
        return n_jobs

    def submit(self, func: Callable[[], Any], callback: Callable[[Future[Any]], None]) -> Future[Any]:
        with _children_deaf_to_terminal():
            future: Future[Any] = self._workers.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._kept.clear()
        self._workers.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(line_buffering=True)  # a player's prints are not lost if its worker is killed
    if sys.platform != "win32":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """After `kill -9`, the parent cannot end its workers."""
    while os.getppid() == parent:
        time.sleep(PARENT_CHECK_SECONDS)
    os._exit(1)


@contextmanager
def _children_deaf_to_terminal() -> Iterator[None]:
    """Processes started inside leave Ctrl-C and a hang-up to us, rather than each print a traceback."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    try:
        resource_tracker.ensure_running()  # started later, it would unblock SIGINT
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
