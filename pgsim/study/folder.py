"""Take a folder for a run, without mixing studies or harming anything that is there."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from pgsim.errors import InputError, PgsimError
from pgsim.files.disk import UNFINISHED, writing
from pgsim.study.manifest import MANIFEST, DamagedManifest, Manifest, read_manifest
from pgsim.study.parts import LEDGER, listed_parts, part_files

LOCK = ".pgsim-lock"
REPORT = "report.html"
REPORT_FILES = ("estimates.csv", "effects.csv", "factorial.csv", REPORT)
_LEFT_BY_FILE_BROWSERS = (".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")


def free_space(folder: Path) -> int:
    """The bytes free on the disk where a folder is, or will be."""
    return shutil.disk_usage(next(path for path in (folder, *folder.resolve().parents) if path.exists())).free


def carried_on(folder: Path, manifest: Manifest, overwrite: bool) -> Manifest | None:
    """The manifest of the results that this run adds to, or None if it starts afresh.

    Refuses a folder that pgsim did not make, and other results unless they are to be overwritten.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Results need a folder: choose another with --out.")
    if all(_is_litter(path) for path in folder.glob("*")):
        return None
    advice = "Choose another folder with --out, or replace them with --overwrite (overwrite=True)."
    try:
        if not (folder / MANIFEST).is_file():
            raise DamagedManifest(f"{folder} has lost its {MANIFEST}.")
        old = read_manifest(folder)
    except DamagedManifest as error:
        if not any(part_files(folder)):
            raise InputError(
                f"{folder} is not empty, and pgsim did not make it. Choose another folder with --out."
            ) from error
        if overwrite:
            return None
        raise InputError(f"{error} Its results cannot be used. {advice}") from error
    if not (change := manifest.change_since(old)):
        return old
    if overwrite or not (any(part_files(folder)) or any(cell.retuned for cell in old.cells)):
        return None
    raise InputError(f"{folder} holds the results of another study: {change}. {advice}")


def _is_litter(path: Path) -> bool:
    return path.name in (LOCK, *_LEFT_BY_FILE_BROWSERS) or path.name.endswith(UNFINISHED)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder. The system lifts the lock when this process ends, however it ends."""
    lock = FileLock(folder / LOCK, timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise PgsimError(
                f"Another run is writing to {folder}. Wait for it, or choose another folder."
            ) from None
    try:
        yield
    finally:
        lock.release()


def start_afresh(folder: Path, manifest: Manifest) -> None:
    """Give a folder a new study. Without the ledger, old parts no longer count and are swept away later."""
    (folder / LEDGER).unlink(missing_ok=True)
    remove_report(folder)
    manifest.write(folder)


def remove_report(folder: Path) -> None:
    """Remove the report, which must not outlive the rows that it describes."""
    for name in REPORT_FILES:
        (folder / name).unlink(missing_ok=True)


def games_reached(folder: Path, old: Manifest) -> int:
    """How far every cell of the old results got. Asking for fewer games does not shrink them."""
    reached = {part.cell: part.stop for part in listed_parts(folder)}
    return min(old.study.games, *(reached.get(cell.index, 0) for cell in old.cells))
