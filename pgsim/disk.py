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
    """Give a file to fill, which replaces `path` if all goes well. Its folder is made if need be."""
    with writing(path):
        if path.is_dir():
            raise WriteError(f"Cannot write {path}: it is a folder.")
        if path.exists() and not path.is_file():  # a pipe or a device is written to, never replaced
            yield path
            return
        target = Path(os.path.realpath(path))  # so that a link stays a link
        draft = target.with_name(f".{target.stem[:100]}-{os.getpid()}{UNFINISHED}")
        new_folders = [folder for folder in target.parents if not folder.exists()]
        try:
            for folder in reversed(new_folders):
                folder.mkdir(exist_ok=True)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        except BaseException:
            for remove in (draft.unlink, *(folder.rmdir for folder in new_folders)):
                with suppress(OSError):
                    remove()
            raise


class _OnlyTried(Exception):
    """Makes `replacing` take back all that it did."""


def optional_path(typed: str | os.PathLike[str] | None) -> Path | None:
    """An argument such as `out`, with any ~ expanded."""
    return None if typed is None else Path(typed).expanduser()


def check_writable(path: Path) -> None:
    """Refuse a file that could not be written, before the work that fills it. Nothing is left behind."""
    with suppress(_OnlyTried), replacing(path) as draft:
        if draft != path:  # opening a pipe would tell its reader that all is over
            draft.touch()
            if path.exists():
                path.open("rb+").close()  # it may be read-only, or open in Excel
        raise _OnlyTried


@contextmanager
def held(lock_file: Path, refusal: str) -> Iterator[None]:
    """Hold a lock, or refuse to go on. Where the file system has locks, they end with their process."""
    from filelock import FileLock, Timeout

    with writing(lock_file.parent):
        try:
            lock = FileLock(lock_file, timeout=0).acquire()
        except Timeout:
            raise PgsimError(refusal) from None
    with lock:
        yield


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Keep other runs from a file that a search is to write, and from its progress file."""
    check_writable(path)
    lock_file = path.resolve().with_name(f".{path.resolve().name}.lock")
    advice = f"Wait for it, or choose another --out. If none is running, delete {lock_file}."
    with held(lock_file, f"Another run is writing {path}. {advice}"):
        try:
            yield
        finally:
            with suppress(OSError):
                lock_file.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """Write a whole file, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_bytes(content)
