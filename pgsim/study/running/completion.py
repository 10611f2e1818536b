"""Play the games that a manifest asks for and its folder lacks: a study's, or its second opinion's."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from rich.filesize import decimal

from pgsim.errors import PgsimError
from pgsim.parallel import progress
from pgsim.study.plan import Cell
from pgsim.study.running.batches import BatchRunner, Retunings, lacking_parts
from pgsim.study.store import folder as folders
from pgsim.study.store.manifest import Manifest
from pgsim.study.store.networks import store_networks
from pgsim.study.store.parts import keep_only, overlap
from pgsim.study.store.result_store import ResultStore
from pgsim.version import __version__
from pgsim.words import count

# Measured sizes on disk, rounded up.
BYTES_A_GAME = 10
BYTES_A_SEAT = 13
BYTES_A_SEAT_IN_DETAIL = 70


def complete(
    folder: Path,
    manifest: Manifest,
    setups: Sequence[Retunings],
    workers: int,
    notify: Callable[[str], None],
    *,
    second_opinion: bool = False,
) -> ResultStore:
    """Play what is missing or damaged, and return what the folder then holds."""
    stored = ResultStore(folder, manifest)
    if stored.faults:
        notify(f"{f'In {folder}, ' * second_opinion}{stored.damage} Those games are played again.")
    keep_only(folder, chain.from_iterable(stored.parts))
    lacking = lacking_parts(stored)
    size = check_space(folder, lacking, stored.study.detail)
    if lacking and __version__ not in manifest.versions:
        manifest.later_versions.append(__version__)
    manifest.write(folder)
    if not lacking:
        return ResultStore(folder, manifest) if stored.folder_warnings else stored
    games = sum(len(gap) for _, gap in lacking)
    if second_opinion:
        store_networks(folder, chain.from_iterable(setups))  # only now: a stored one keeps its own expert
        notify(f"Playing {count(games, 'game')} with `expert`, for a second opinion.")
    else:
        more = f" to add to the {stored.games:,} stored" if stored.games else ""
        notify(f"Playing {count(games, 'game')}{more}, about {decimal(size)} on disk.")
    with progress(games, "Second opinion" if second_opinion else "Playing") as advance:
        BatchRunner(stored, setups, workers).play(lacking, advance)
    return ResultStore(folder, manifest)


def check_space(folder: Path, lacking: Sequence[tuple[Cell, range]], detail: int) -> int:
    """The bytes that some games will take. Refuses them if the disk has no room."""
    size = sum(
        len(games) * (BYTES_A_GAME + BYTES_A_SEAT * cell.setup.players)
        + len(overlap(games, range(detail))) * BYTES_A_SEAT_IN_DETAIL * cell.setup.players
        for cell, games in lacking
    )
    if size > (free := folders.free_space(folder)):
        raise PgsimError(
            f"These games need about {decimal(size)}, and the disk of {folder} has {decimal(free)} free. "
            "Make room, or ask for fewer games or less detail."
        )
    return size
