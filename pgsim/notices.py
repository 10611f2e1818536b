"""Warnings for the user: shown as they arise, and collected for `results.warnings` and `--json`."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collections: ContextVar[tuple[list[str], ...]] = ContextVar("collections", default=())
_printed: ContextVar[list[str] | None] = ContextVar("printed", default=None)


class PgsimWarning(UserWarning):
    """Something that pgsim did as it was told, but that may not be what was meant."""


def add_to_collections(sentence: str) -> None:
    """Note a warning in every collection that is open, without showing it."""
    for sentences in _collections.get():
        if sentence not in sentences:
            sentences.append(sentence)


def warn(sentence: str) -> None:
    """Tell the user, and every collection that is open."""
    add_to_collections(sentence)
    printed = _printed.get()
    if printed is None:
        warnings.warn(sentence, PgsimWarning, stacklevel=2)
    elif sentence not in printed:
        printed.append(sentence)
        print(f"Warning: {sentence}", file=sys.stderr)


@contextmanager
def collect_warnings() -> Iterator[list[str]]:
    """Give a list that fills with the warnings of the block, each once. They are still shown."""
    sentences: list[str] = []
    token = _collections.set((*_collections.get(), sentences))
    try:
        yield sentences
    finally:
        _collections.reset(token)


@contextmanager
def print_warnings() -> Iterator[None]:
    """Inside, each warning is one line on standard error, as the command line wants it."""
    token = _printed.set([])
    try:
        yield
    finally:
        _printed.reset(token)


def printed_warnings() -> list[str]:
    """The warnings that `print_warnings` has printed so far."""
    return list(_printed.get() or ())
