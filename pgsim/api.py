"""Run a study, or open the results of one."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from pgsim.notices import collect_warnings, printed_warnings, warn
from pgsim.results import Results
from pgsim.study.plan import plan
from pgsim.study.running.runner import run_study
from pgsim.study.spec import Study
from pgsim.study.store.result_store import ResultStore


def run(
    study: str | os.PathLike[str] | Study,
    *,
    games: int | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
) -> Results:
    """Play a study, given as a file, a shipped study's name or a `Study`, and return its results.

    `games` (for each cell) and `seed` replace the study's own.

    With `out`, the games and the report are kept in that folder, and running again resumes or extends
    them. Another study's results are replaced only with `overwrite`. Without `out`, the results last
    until Python exits.

    All cores play, unless `jobs`, a Dask `scheduler`'s address or `joblib.parallel_config` says otherwise.
    """
    with collect_warnings() as warnings:
        study = Study(study, games=games, seed=seed)
        cells = plan(study)
    folder = _temporary_folder() if out is None else Path(out).expanduser()
    stored = run_study(
        study,
        cells,
        folder,
        jobs=jobs,
        scheduler=scheduler,
        overwrite=overwrite,
        temporary=out is None,
        warnings=printed_warnings() or warnings,
    )
    results = Results(stored)
    if out is not None:
        results._report_or_warn()
    return results


def load(folder: str | os.PathLike[str]) -> Results:
    """Open stored results. Warns if they are incomplete. Runs no code of the study's."""
    stored = ResultStore(folder)
    for sentence in stored.folder_warnings:
        warn(sentence)
    return Results(stored)


def _temporary_folder() -> Path:
    # Not removed with the Results: a lazy table can outlive them.
    folder = Path(tempfile.mkdtemp(prefix="pgsim-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
