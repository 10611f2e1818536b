"""Take a folder for a run, without mixing studies or harming anything that is there."""

import shutil
from contextlib import AbstractContextManager
from pathlib import Path

from pgsim.disk import UNFINISHED, held, writing
from pgsim.errors import InputError
from pgsim.study.store.manifest import MANIFEST, SECOND_OPINION, DamagedManifest, Manifest, read_manifest
from pgsim.study.store.networks import remove_other_networks
from pgsim.study.store.parts import LEDGER, find_parts, keep_only, part_files

LOCK = ".pgsim-lock"
REPORT = "report.html"
REPORT_FILES = ("estimates.csv", "effects.csv", "factorial.csv", "second_opinion.csv", REPORT)
ELSEWHERE = "Choose another folder with --out, or replace them with --overwrite (overwrite=True)."
_LEFT_BY_FILE_BROWSERS = (".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")


def free_space(folder: Path) -> int:
    """The bytes free on the disk where a folder is, or will be."""
    return shutil.disk_usage(next(path for path in (folder, *folder.resolve().parents) if path.exists())).free


def manifest_to_resume(folder: Path, manifest: Manifest, overwrite: bool) -> Manifest | None:
    """The manifest of the results that this run adds to, or None if it starts afresh.

    Refuses a folder that pgsim did not make, and other results unless they are to be overwritten. Games
    that have lost their manifest are taken for this study's, which playing them again must then confirm.
    """
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Results need a folder: choose another with --out.")
    if all(_is_ignorable(path) for path in folder.glob("*")):
        return None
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
        if guessed := _guessed_manifest(folder, manifest):
            return guessed
        raise InputError(f"{error} Its results cannot be used. {ELSEWHERE}") from error
    if not (change := manifest.change_since(old)):
        return old
    if overwrite or not (any(part_files(folder)) or any(cell.retuned for cell in old.cells)):
        return None
    raise InputError(f"{folder} holds the results of another study: {change}. {ELSEWHERE}")


def _guessed_manifest(folder: Path, manifest: Manifest) -> Manifest | None:
    """This study's manifest, if the folder has whole parts of its cells and of no others."""
    parts, _ = find_parts(folder)
    fitting = {part.cell for part in parts} == {cell.index for cell in manifest.cells}
    if (
        not fitting
        or manifest.study.retune
        or any(part.faults(folder, manifest.study.detail) for part in parts)
    ):
        return None
    guessed = manifest.model_copy(update={"guessed": True})
    guessed.set_games(max(part.stop for part in parts))
    return guessed


def _is_ignorable(path: Path) -> bool:
    return path.name in (LOCK, *_LEFT_BY_FILE_BROWSERS) or path.name.endswith(UNFINISHED)


def locked(folder: Path) -> AbstractContextManager[None]:
    """Make a folder if need be, and keep other runs out of it."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return held(
        folder / LOCK,
        f"Another run is writing to {folder}. Wait for it, or choose another folder. "
        f"If no run is left, on this machine or another, delete {folder / LOCK}.",
    )


def start_afresh(folder: Path, manifest: Manifest) -> None:
    """Give a folder a new study. The old one's files go first, so that they never pass for the new one's."""
    if (experts := folder / SECOND_OPINION).is_dir():
        with writing(experts):
            (experts / MANIFEST).unlink(missing_ok=True)
        keep_only(experts, [])
        remove_other_networks(experts, [])
    for name in REPORT_FILES:
        with writing(folder / name):
            (folder / name).unlink(missing_ok=True)
    if (folder / LEDGER).exists() or any(part_files(folder)):
        keep_only(folder, [])
    remove_other_networks(folder, (cell.asked() for cell in manifest.cells))
    manifest.write(folder)
