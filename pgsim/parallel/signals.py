"""A request to end, as from a batch scheduler or a closed terminal, acts as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


@contextmanager
def ending_as_ctrl_c() -> Iterator[None]:
    """Inside, the first such signal raises KeyboardInterrupt. A repeat does not cut the saving short.

    A signal that the program handles itself, or ignores as under `nohup`, is left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()  # no other may set a handler
    taken = [number for number in ENDING_SIGNALS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        if not interrupted:
            interrupted = True
            raise KeyboardInterrupt

    try:
        for number in taken:
            signal.signal(number, interrupt)
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
