"""Bring a folder of results up to what a study asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from rich.filesize import decimal

from pgsim.core.behaviour import behaviour
from pgsim.core.hosting import player_class
from pgsim.errors import InputError, PgsimError
from pgsim.files.disk import WriteError
from pgsim.model.setup import Setup
from pgsim.parallel import notice, progress, workers
from pgsim.study import folder as folders
from pgsim.study.batches import Filler
from pgsim.study.limits import MAX_GAMES, MAX_SEED
from pgsim.study.manifest import Manifest, new_manifest
from pgsim.study.parts import keep_only
from pgsim.study.plan import Cell
from pgsim.study.spec import Study
from pgsim.study.store import Stored

PRECISION_GAMES = 10_000_000  # a cell: where a study with `precision` and no `games` gives up

# Measured sizes on disk, rounded up.
BYTES_A_GAME = 10
BYTES_A_SEAT = 13
BYTES_A_SEAT_IN_DETAIL = 70


@dataclass(frozen=True)
class Hooks:
    """What the runner needs of the analysis and the lab, which are built on top of it."""

    first_games: int  # a cell, before precision is first looked at
    games_needed: Callable[[Stored], int]  # a cell, for the study's precision
    retune: Callable[[Setup, int, int], Setup]  # from a set-up, a seed and the games to tune with


def run_study(
    study: Study,
    cells: Sequence[Cell],
    folder: Path,
    hooks: Hooks,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    temporary: bool = False,
) -> Stored:
    """Play whatever the folder lacks. Nothing is written until everything that can be checked has been."""
    if study.games is None and study.precision is None:
        raise InputError(f"{study.name} does not say how many games to play. Set games or precision.")
    most = study.games or min(PRECISION_GAMES, MAX_GAMES // len(cells))
    games = most if study.precision is None else min(hooks.first_games, most)
    manifest = new_manifest(study, cells, games, behaviour())
    if folders.carried_on(folder, manifest, overwrite) is None:
        _check_space(folder, [(cell, range(games)) for cell in cells], study.detail)
    _load_python_players(cells)
    with workers(jobs, scheduler) as count, folders.locked(folder):
        run = _Run(folder, manifest, most, hooks, count, tell=(lambda _: None) if temporary else notice)
        try:
            run.take_over(overwrite)
            return run.play([run.players_ready(cell) for cell in cells])
        except (KeyboardInterrupt, WriteError):
            run.tell(f"Stopped. What was played is in {folder}, and the same command carries on from there.")
            raise


def _load_python_players(cells: Sequence[Cell]) -> None:
    """Say that the study runs code, and find a mistake in that code before anything is written."""
    strategies = {strategy for cell in cells for strategy in cell.setup.strategies}
    for file in sorted({each.python.path for each in strategies if each.python and each.python.path}):
        notice(f"This study runs the Python code in {file}.")
    for strategy in strategies:
        player_class(strategy)


@dataclass
class _Run:
    """A run that holds its folder's lock."""

    folder: Path
    manifest: Manifest
    most: int  # games a cell
    hooks: Hooks
    workers: int
    tell: Callable[[str], None]  # news of the folder, which is of no interest if it is temporary

    def take_over(self, overwrite: bool) -> None:
        """Start the folder afresh, or bring what it holds into the new manifest."""
        folder, manifest = self.folder, self.manifest
        old = folders.carried_on(folder, manifest, overwrite)  # again, now that no other run can change it
        if old is None:
            folders.start_afresh(folder, manifest)
            return
        for cell, before in zip(manifest.cells, old.cells, strict=True):
            cell.retuned = before.retuned
        if manifest.study.precision is not None:
            manifest.aim_at(max(manifest.study.games, min(old.study.games, self.most)))
        if not overwrite and (reached := folders.games_reached(folder, old)) > manifest.study.games:
            self.tell(f"{folder} already holds {reached:,} games a cell, which are kept and used.")
            manifest.aim_at(reached)

    def players_ready(self, cell: Cell) -> Setup:
        """The set-up to play. With `retune` its players are tuned once, on deals that are not measured."""
        study, stored = self.manifest.study, self.manifest.cells[cell.index]
        if not study.retune:
            return cell.setup
        if stored.retuned is None:
            self.tell(
                f"Tuning the players of cell {cell.index} ({cell.index + 1} of {len(self.manifest.cells)})."
            )
            stored.retuned = self.hooks.retune(cell.setup, MAX_SEED - study.seed, study.retune).describe()
            self.manifest.write(self.folder)
        seats = zip(stored.cell().setup.strategies, cell.setup.strategies, strict=True)
        return cell.setup.with_strategies(replace(tuned, python=asked.python) for tuned, asked in seats)

    def play(self, setups: Sequence[Setup]) -> Stored:
        """Play until the study has its games, or its precision."""
        while True:
            stored = self._complete(setups)
            games = stored.study.games
            if stored.study.precision is None or (needed := self.hooks.games_needed(stored)) <= games:
                return stored
            if games >= self.most:
                notice(f"The precision is not met at {games:,} games a cell. Allow more with `games`.")
                return stored
            self.manifest.aim_at(min(needed, self.most))

    def _complete(self, setups: Sequence[Setup]) -> Stored:
        """Play the games that the manifest asks for and the folder lacks."""
        stored = Stored(self.folder, self.manifest)
        if stored.faults:
            self.tell(f"{stored.damage} Those games are played again.")
        keep_only(self.folder, chain.from_iterable(stored.parts))
        lacking = [(cell, gap) for cell in stored.cells for gap in stored.gaps(cell)]
        size = _check_space(self.folder, lacking, stored.study.detail)
        self.manifest.write(self.folder)
        if not lacking:
            return stored
        games = sum(len(gap) for _, gap in lacking)
        more = f" to add to the {stored.games:,} stored" if stored.games else ""
        self.tell(f"Playing {games:,} games{more}, about {decimal(size)} on disk.")
        folders.remove_report(self.folder)
        with progress(games, "Playing") as advance:
            Filler(stored, setups, self.workers).play(advance)
        return Stored(self.folder, self.manifest)


def _check_space(folder: Path, lacking: Sequence[tuple[Cell, range]], detail: int) -> int:
    """The bytes that some games will take. Refuses them if the disk has no room."""
    size = sum(
        len(games) * (BYTES_A_GAME + BYTES_A_SEAT * cell.setup.players)
        + len(range(games.start, min(games.stop, detail))) * BYTES_A_SEAT_IN_DETAIL * cell.setup.players
        for cell, games in lacking
    )
    if size > (free := folders.free_space(folder)):
        raise PgsimError(
            f"These games need about {decimal(size)}, and the disk of {folder} has {decimal(free)} free. "
            "Make room, or ask for fewer games or less detail."
        )
    return size
