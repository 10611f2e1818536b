"""Write a file so that it is either whole or not there."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pgsim.errors import PgsimError

UNFINISHED = ".pgsim-unfinished"


class WriteError(PgsimError):
    """A file could not be written, as when the disk is full."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message that names the file."""
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full" if full else error.strerror or error
        raise WriteError(f"Cannot write {path}: {cause}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a file to fill, which takes the place of `path` if all goes well."""
    draft = path.with_name(f".{path.stem[:100]}-{os.getpid()}{UNFINISHED}")
    try:
        with writing(path):
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """Write a whole file, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_bytes(content)
