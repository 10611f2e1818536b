"""Run a study or open its results: `pgsim.run`, `pgsim.load`, and the `Results` that they return."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from pgsim.disk import WriteError
from pgsim.errors import InputError
from pgsim.extras import require
from pgsim.loading.names import match
from pgsim.loading.text import files_read
from pgsim.notices import collect_warnings, printed_warnings, warn
from pgsim.report import terminal
from pgsim.report.study import brief, checks, files
from pgsim.study.analysis.checks import analyse_and_check
from pgsim.study.analysis.measured import study_metrics
from pgsim.study.analysis.statistics import Statistics
from pgsim.study.analysis.summary import Summary
from pgsim.study.metrics.user import UserMetric, read_metrics
from pgsim.study.plan import plan
from pgsim.study.playtests import load_playtests
from pgsim.study.running.carry_on import plan_to_carry_on
from pgsim.study.running.runner import run_study
from pgsim.study.spec import Study
from pgsim.study.store.folder import REPORT, REPORT_FILES
from pgsim.study.store.manifest import MANIFEST
from pgsim.study.store.parts import LEDGER, TABLES
from pgsim.study.store.result_store import ResultStore
from pgsim.study.store.study_file import STUDY_FILE
from pgsim.words import count

if TYPE_CHECKING:
    import pandas as pd

    from pgsim.report.charts.plots import Plots

ALL_TABLES = (*TABLES, "estimates", "effects", "factorial", "second_opinion", "cells")
TEMPORARY_PREFIX = "pgsim-temporary-"


class Results:
    """A study's games, and what they show.

    `games`, `seats`, `auctions` and `rounds` are polars LazyFrames over the stored rows. `estimates`,
    `effects`, `factorial` and `second_opinion` are DataFrames. All have the study's varied keys as columns.
    """

    def __init__(self, stored: ResultStore) -> None:
        self._stored = stored
        self._later_warnings: list[str] = []  # from analysing and reporting

    @cached_property
    def _summary(self) -> Summary:
        with collect_warnings() as sentences:
            summary = analyse_and_check(self._stored)
        self._later_warnings += sentences
        return summary

    @property
    def warnings(self) -> list[str]:
        """As sentences: a second opinion that disagrees, stalled play, and what else is amiss."""
        stored = self._stored
        found = [*self._failed_checks, *stored.run_warnings, *stored.folder_warnings, *self._later_warnings]
        return list(dict.fromkeys(found))

    @property
    def _failed_checks(self) -> list[str]:
        return checks.warnings(self._stored, self._summary)

    @property
    def folder(self) -> Path:
        """Where the results are stored."""
        return self._stored.folder

    @property
    def complete(self) -> bool:
        """Whether every game that the study asks for is there, in every table."""
        return self._stored.complete

    @property
    def cells(self) -> pl.DataFrame:
        """A row for each cell: its number and its varied keys."""
        return self._stored.keys

    @property
    def games(self) -> pl.LazyFrame:
        """A row for each game."""
        return self._stored.scan("games")

    @property
    def seats(self) -> pl.LazyFrame:
        """A row for each seat of each game."""
        return self._stored.scan("seats")

    @property
    def auctions(self) -> pl.LazyFrame:
        """A row for each sale, in the first `detail` games of each cell."""
        return self._stored.scan("auctions")

    @property
    def rounds(self) -> pl.LazyFrame:
        """A row for each seat in each round, in the first `detail` games of each cell."""
        return self._stored.scan("rounds")

    @property
    def estimates(self) -> pl.DataFrame:
        """Each metric in each cell, with its 95% confidence interval."""
        return self._summary.estimates

    @property
    def effects(self) -> pl.DataFrame:
        """Each metric in each arm less the baseline's, with its interval, adjusted p-value and verdict."""
        return self._summary.effects

    @property
    def factorial(self) -> pl.DataFrame:
        """Main effects and interactions. Empty unless two or more keys are compared."""
        return self._summary.factorial

    @property
    def second_opinion(self) -> pl.DataFrame:
        """The effects that `expert` finds, or its estimates if nothing is compared. Empty if it did not play.

        `agrees` is false where they are shown to differ from the study's own by an amount that matters.
        """
        return self._summary.second_opinion

    @cached_property
    def statistics(self) -> Statistics:
        """Win shares, prices and more, such as `statistics.win_by_first_plant()`."""
        return Statistics(self._stored, self._summary)

    @cached_property
    def plot(self) -> "Plots":
        """Charts as matplotlib figures, such as `plot.effects()`."""
        from pgsim.report.charts.plots import Plots

        return Plots(self._stored, self._summary)

    def table(self, name: str) -> pl.LazyFrame:
        """Any of the tables, by name."""
        frame: pl.DataFrame | pl.LazyFrame = getattr(self, match(name, ALL_TABLES, "table"))
        return frame.lazy()

    def to_pandas(self, table: str) -> "pd.DataFrame":
        """A whole table, in memory, as a pandas DataFrame."""
        require("pandas", "pyarrow", extra="pandas", purpose="to_pandas")
        return self.table(table).collect().to_pandas()

    def show(self, all: bool = False) -> None:
        """Print the answer on one screen, as `pgsim run` does. With `all`, print every table."""
        terminal.show((brief.in_full if all else brief.for_terminal)(self._stored, self._summary))

    def report(self) -> Path:
        """Write the report and its CSV files into the folder, and return the report's path."""
        with collect_warnings() as sentences:
            files.write(self._stored, self._summary)
        self._later_warnings += sentences
        return self.folder / REPORT

    def _with_metrics(self, metrics: object) -> "Results":
        return Results(_with_checked_metrics(self._stored, metrics))

    def _report_or_warn(self) -> None:
        """A file that cannot be written must not cost the findings."""
        if self._stored.records:  # their folder is gone when Python exits
            return
        try:
            self.report()
        except WriteError as error:
            self._later_warnings.append(str(error))
            warn(str(error))

    def __repr__(self) -> str:
        stored = self._stored
        state = "" if stored.complete else ", incomplete"
        size = f"{count(stored.games, 'game')} in {count(len(stored.cells), 'cell')}{state}"
        return f"<Results of {stored.study.title!r}: {size}, at {stored.records or stored.folder}>"

    def _repr_html_(self) -> str:
        from pgsim.report.html import as_notebook_cell

        return as_notebook_cell(brief.for_notebook(self._stored, self._summary))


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
        with files_read() as inputs:
            cells = (
                plan(study) if out is None or overwrite else plan_to_carry_on(study, Path(out).expanduser())
            )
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
        inputs=list(dict.fromkeys(inputs)),
    )
    results = Results(stored)
    if out is not None:
        results._report_or_warn()
    return results


def load(
    folder: str | os.PathLike[str], *, metrics: Sequence[UserMetric | str] | Mapping[str, object] = ()
) -> Results:
    """Open stored results. Warns if they are incomplete. Runs no code of the study's.

    In place of a folder, a file of records gives the same tables for its finished games.
    `metrics`, a list of `pgsim.Metric`, are measured beside the study's own. The folder is not changed.
    """
    stored = _with_checked_metrics(open_store(Path(folder).expanduser()), metrics)
    for sentence in stored.folder_warnings:
        warn(sentence)
    return Results(stored)


def open_store(path: Path) -> ResultStore:
    """The results in a folder, or those of a file of records."""
    if not path.is_file():
        return ResultStore(path)
    if (path.parent / MANIFEST).is_file() and path.name in (MANIFEST, LEDGER, STUDY_FILE, *REPORT_FILES):
        raise InputError(f"{path} is only a part of some results. Give their folder: {path.parent}")
    if path.suffix.lower() == ".toml":
        raise InputError(f"{path} holds no results. If it is a study, play it first with `pgsim run`.")
    return load_playtests(path, _temporary_folder())


def _with_checked_metrics(stored: ResultStore, metrics: object) -> ResultStore:
    if added := read_metrics(metrics):
        stored = stored.with_metrics(added)
        study_metrics(stored)  # refuses a bad one now, and not when it is first used
    return stored


def _temporary_folder() -> Path:
    # Not removed with the Results: a lazy table can outlive them.
    folder = Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
