"""Play a study's second opinion, into a folder of results inside the study's own."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

from pgsim.disk import writing
from pgsim.errors import InputError
from pgsim.parallel import progress
from pgsim.study.plan import Cell
from pgsim.study.running.batches import BatchRunner, lacking_parts
from pgsim.study.running.recheck import first_change
from pgsim.study.second_opinion import names_players, without_players
from pgsim.study.store.folder import start_afresh
from pgsim.study.store.manifest import FORMAT, SECOND_OPINION, Manifest, StoredCell, read_manifest
from pgsim.study.store.networks import store_networks
from pgsim.study.store.parts import keep_only
from pgsim.study.store.result_store import ResultStore
from pgsim.version import __version__
from pgsim.words import count

RECHECKED_GAMES = 20  # a cell: the usual number would cost as much as playing them all again


def play_second_opinion(
    study_folder: Path, of: Manifest, cells: Sequence[Cell], workers: int, notify: Callable[[str], None]
) -> None:
    """Play what it lacks. Whatever stands in the way is played again, so it never holds up the study."""
    folder, setups = study_folder / SECOND_OPINION, [cell.setup for cell in cells]
    manifest = _carried_on(folder, new := _manifest(of, cells), cells, notify)
    if manifest is None:
        with writing(folder):
            folder.mkdir(exist_ok=True)
        start_afresh(folder, manifest := new)
    stored = ResultStore(folder, manifest)
    if stored.faults:
        notify(f"In {folder}, {stored.damage} Those games are played again.")
    keep_only(folder, chain.from_iterable(stored.parts))
    lacking = lacking_parts(stored)
    if lacking and __version__ not in manifest.versions:
        manifest.later_versions.append(__version__)
    manifest.write(folder)
    if lacking:
        store_networks(folder, setups)
        games = sum(len(gap) for _, gap in lacking)
        notify(f"Playing {count(games, 'game')} with `expert`, for a second opinion.")
        with progress(games, "Second opinion") as advance:
            BatchRunner(stored, [[setup] for setup in setups], workers).play(lacking, advance)


def _manifest(of: Manifest, cells: Sequence[Cell]) -> Manifest:
    study = of.study
    own = {
        "title": f"{study.title} (the second opinion)",
        "games": of.second_opinion_games,
        "detail": 0,
        "compare": tuple(key for key in study.compare if not names_players(key)),
        "across": tuple(key for key in study.across if not names_players(key)),
        "populations": (),
        "precision": None,
        "smallest_effects": {},
        "retune": 0,
        "training_games": 0,
        "retunings": 1,
    }
    return Manifest(
        format=FORMAT,
        pgsim_version=__version__,
        study=study.model_copy(update=own),
        cells=[StoredCell.model_validate(vars(cell) | {"setup": cell.setup.describe()}) for cell in cells],
    )


def _carried_on(
    folder: Path, new: Manifest, cells: Sequence[Cell], notify: Callable[[str], None]
) -> Manifest | None:
    """The manifest under which the stored games are kept, or None if they cannot be."""
    try:
        old = read_manifest(folder)
    except InputError:
        return None
    if _subject(old) != _subject(new):
        return None
    old.study = new.study
    stored = ResultStore(folder, old)
    if not lacking_parts(stored):
        return old  # whichever expert played it
    if new.change_since(old) or first_change(stored, [[cell.setup] for cell in cells], RECHECKED_GAMES):
        notify("`expert` has changed since it gave the stored second opinion, which is played again.")
        return None
    return old


def _subject(manifest: Manifest) -> object:
    """All that decides the games, but for the players."""
    return manifest.study.seed, [(cell.keys, without_players(cell.asked())) for cell in manifest.cells]
