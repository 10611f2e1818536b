"""Progress and notices, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

SECONDS_BETWEEN_LINES = 10


def notice(text: str) -> None:
    """Tell the user something that is not a result."""
    print(text, file=sys.stderr, flush=True)


class _Pace:
    """How much is done, how fast, and how long the rest will take."""

    def __init__(self, total: int | None, unit: str) -> None:
        self.total = total
        self.unit = unit
        self.done = 0
        self.started = time.monotonic()

    def __str__(self) -> str:
        rate = self.done / max(time.monotonic() - self.started, 1e-6)
        count = f"{self.done:,}" if self.total is None else f"{self.done:,}/{self.total:,}"
        text = f"{count} {self.unit}, {rate:,.{0 if rate >= 10 else 1}f}/s"
        if self.total is not None and rate > 0:
            text += f", {timedelta(seconds=round(max(self.total - self.done, 0) / rate))} left"
        return text


@contextmanager
def progress(total: int | None, label: str, unit: str = "games") -> Iterator[Callable[[int], None]]:
    """Show progress, and give the function to call with each amount done.

    A terminal gets a bar. A log file or a notebook gets a line every ten seconds.
    """
    pace = _Pace(total, unit)
    with (_bar if sys.stderr.isatty() else _lines)(pace, label) as show:

        def advance(amount: int) -> None:
            pace.done += amount
            show()

        yield advance


@contextmanager
def _bar(pace: _Pace, label: str) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(24), TextColumn("{task.fields[pace]}")
    console = Console(stderr=True)
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=4, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=pace.total, pace=pace)
        yield lambda: bar.update(task, completed=pace.done)


@contextmanager
def _lines(pace: _Pace, label: str) -> Iterator[Callable[[], None]]:
    last_line = pace.started

    def show() -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            notice(f"{label}: {pace}")

    yield show
