"""Play a study's second opinion, into a folder of results inside the study's own."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pgsim.disk import writing
from pgsim.errors import InputError
from pgsim.study.plan import Cell
from pgsim.study.running.batches import lacking_parts
from pgsim.study.running.completion import complete
from pgsim.study.running.recheck import first_change
from pgsim.study.second_opinion import names_players, without_players
from pgsim.study.store.folder import start_afresh
from pgsim.study.store.manifest import FORMAT, SECOND_OPINION, Manifest, StoredCell, read_manifest
from pgsim.study.store.result_store import ResultStore
from pgsim.version import __version__

RECHECKED_GAMES = 20  # a cell: the usual number would cost as much as playing them all again


def play_second_opinion(
    study_folder: Path, of: Manifest, cells: Sequence[Cell], workers: int, notify: Callable[[str], None]
) -> None:
    """Play what it lacks. Whatever stands in the way is played again, so it never holds up the study."""
    folder = study_folder / SECOND_OPINION
    manifest = _carried_on(folder, new := _manifest(of, cells), cells, notify, of.study.adds_detail_metrics)
    if manifest is None:
        with writing(folder):
            folder.mkdir(exist_ok=True)
        start_afresh(folder, manifest := new)
    complete(folder, manifest, [[cell.setup] for cell in cells], workers, notify, second_opinion=True)


def _manifest(of: Manifest, cells: Sequence[Cell]) -> Manifest:
    study = of.study
    own = {
        "title": f"{study.title} (the second opinion)",
        "games": of.second_opinion_games,
        "metrics": {},  # the study's are applied to these games when they are read
        "python_metrics": {},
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
    folder: Path, new: Manifest, cells: Sequence[Cell], notify: Callable[[str], None], needs_detail: bool
) -> Manifest | None:
    """The manifest under which the stored games are kept, or None if they cannot be."""
    try:
        old = read_manifest(folder)
    except InputError:
        return None
    if _subject(old) != _subject(new) or (needs_detail and old.study.detail != new.study.detail):
        return None
    old.study = new.study.model_copy(update={"detail": old.study.detail})  # an older pgsim kept none
    stored = ResultStore(folder, old)
    if not lacking_parts(stored):
        return old  # whichever expert played it
    asked = new.model_copy(update={"study": old.study})
    if asked.change_since(old) or first_change(stored, [[cell.setup] for cell in cells], RECHECKED_GAMES):
        notify("`expert` has changed since it gave the stored second opinion, which is played again.")
        return None
    return old


def _subject(manifest: Manifest) -> object:
    """All that decides the games, but for the players."""
    return manifest.study.seed, [(cell.keys, without_players(cell.asked())) for cell in manifest.cells]
