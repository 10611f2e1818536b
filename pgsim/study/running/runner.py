"""Bring a folder of results up to what a study asks for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from rich.filesize import decimal

from pgsim.disk import WriteError
from pgsim.errors import InputError, PgsimError
from pgsim.game.networks import fitted_layers
from pgsim.game.player_checks import warn_if_unrepeatable, warn_of_misspelt_methods
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.notices import collect_warnings, warn
from pgsim.parallel import notice, progress, workers
from pgsim.study.analysis.summary import analyse
from pgsim.study.metrics.builtin import by_metric, metrics_for
from pgsim.study.plan import Cell
from pgsim.study.running import precision
from pgsim.study.running.batches import BatchRunner, Retunings, lacking_parts
from pgsim.study.running.recheck import first_change
from pgsim.study.running.second_opinion import play_second_opinion
from pgsim.study.second_opinion import plan_second_opinion
from pgsim.study.spec import Study
from pgsim.study.store import folder as folders
from pgsim.study.store.manifest import MANIFEST, Manifest, new_manifest
from pgsim.study.store.networks import NETWORKS, LostNetwork, store_networks, with_weights
from pgsim.study.store.parts import keep_only, overlap
from pgsim.study.store.result_store import ResultStore
from pgsim.training.retune import retune, retuning_seed
from pgsim.version import __version__
from pgsim.words import count

PRECISION_GAMES = 10_000_000  # a cell: where a study with `precision` and no `games` gives up

# Measured sizes on disk, rounded up.
BYTES_A_GAME = 10
BYTES_A_SEAT = 13
BYTES_A_SEAT_IN_DETAIL = 70


def run_study(
    study: Study,
    cells: Sequence[Cell],
    folder: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    temporary: bool = False,
    warnings: Sequence[str] = (),
) -> ResultStore:
    """Play whatever the folder lacks. Nothing is written until everything that can be checked has been.

    `warnings` about the study are stored with those that arise here.
    """
    if study.games is None and study.precision is None:
        raise InputError(f"{study.name} does not say how many games to play. Set games or precision.")
    _check_metric_names(study, cells)
    most = study.games or min(PRECISION_GAMES, MAX_GAMES // len(cells))
    games = most if study.precision is None else min(precision.FIRST_GAMES, most)
    manifest = new_manifest(study, cells, games)
    if folders.manifest_to_resume(folder, manifest, overwrite) is None:
        _check_space(folder, [(cell, range(games)) for cell in cells], study.detail)
    with collect_warnings() as manifest.warnings, workers(jobs, scheduler) as cores:
        manifest.warnings += warnings
        _load_python_code(cells)
        for network in {each.network for cell in cells for each in cell.setup.strategies if each.network}:
            fitted_layers(network)  # refuses one of a later pgsim's
        with folders.locked(folder):
            run = _Run(folder, manifest, most, cores, notify=(lambda _: None) if temporary else notice)
            return run.finish(cells, overwrite, study.second_opinion)


def _check_metric_names(study: Study, cells: Sequence[Cell]) -> None:
    with study.naming_file():
        for key, sizes in ("smallest_effects", study.smallest_effects), ("precision", study.precision):
            if isinstance(sizes, Mapping):
                by_metric(sizes, metrics_for(cells), f"metric in {key}")


def _load_python_code(cells: Sequence[Cell]) -> None:
    """Say that the study runs code, and find a mistake in that code before anything is written."""
    strategies = [strategy for cell in cells for strategy in cell.setup.strategies]
    for file in sorted({code.path for cell in cells for code in cell.setup.user_classes if code.path}):
        notice(f"This study runs the Python code in {file}.")
    warn_of_misspelt_methods(strategies)


@dataclass
class _Run:
    """A run that holds its folder's lock."""

    folder: Path
    manifest: Manifest
    most: int  # games a cell
    workers: int
    notify: Callable[[str], None]  # news of the folder, which is of no interest if it is temporary

    def finish(
        self, cells: Sequence[Cell], overwrite: bool, second_opinion: bool | int | None
    ) -> ResultStore:
        """Play what the folder lacks."""
        try:
            self.start_or_resume(cells, overwrite)
            store_networks(self.folder, (cell.setup for cell in cells))
            setups = [self.setups_to_play(cell) for cell in cells]
            stored = self.play(setups)
            warn_if_unrepeatable([retunings[0] for retunings in setups], stored.study.seed)
            experts, games = plan_second_opinion(cells, stored.study.games, second_opinion, stored.study.seed)
            self.manifest.second_opinion_games = games
            self.manifest.write(self.folder)  # with the last warnings
            if experts:
                play_second_opinion(self.folder, self.manifest, experts, self.workers, self.notify)
            return ResultStore(self.folder, self.manifest) if games or stored.second_opinion_games else stored
        except (KeyboardInterrupt, WriteError):
            self.notify(
                f"Stopped. What was played is in {self.folder}, and the same command carries on from there."
            )
            raise

    def start_or_resume(self, cells: Sequence[Cell], overwrite: bool) -> None:
        """Start the folder afresh, or bring what it holds into the new manifest."""
        folder, manifest = self.folder, self.manifest
        old = folders.manifest_to_resume(folder, manifest, overwrite)  # again, now under the lock
        if old is None or not self._plays_the_same(stored := ResultStore(folder, old), old, cells, overwrite):
            folders.start_afresh(folder, manifest)
            return
        manifest.pgsim_version, manifest.later_versions = old.pgsim_version, old.later_versions
        manifest.second_opinion_games = old.second_opinion_games  # until the study has its games
        for cell, before in zip(manifest.cells, old.cells, strict=True):
            cell.retuned, cell.tuning_warnings = before.retuned, before.tuning_warnings
            cell.later_retunings = before.later_retunings
        if manifest.study.precision is not None:
            manifest.set_games(max(manifest.study.games, min(old.study.games, self.most)))
        # Asking for fewer games does not shrink the results.
        reached = min(old.study.games, *(parts[-1].stop if parts else 0 for parts in stored.parts))
        if not overwrite and reached > manifest.study.games:
            self.notify(f"{folder} already holds {reached:,} games a cell, which are kept and used.")
            manifest.set_games(reached)

    def _plays_the_same(
        self, stored: ResultStore, old: Manifest, cells: Sequence[Cell], overwrite: bool
    ) -> bool:
        """Whether stored games come out as they did. If not, they are refused unless they are to go."""
        setups = [self._playable_retunings(stored.setups(cell), cell.setup) for cell in cells]
        change = first_change(stored, setups)
        if old.guessed:
            if change:
                raise InputError(
                    f"{self.folder / MANIFEST} is lost or damaged, and the games there are not this "
                    f"study's. Run the study that made them to recover them. {folders.ELSEWHERE}"
                )
            self.notify(f"{self.folder / MANIFEST} is written anew: the games there match this study's.")
        if change and not overwrite:
            raise InputError(
                f"The results in {self.folder} cannot be carried on. {change} "
                f"`pgsim report` still reads them. {folders.ELSEWHERE}"
            )
        return not change

    def setups_to_play(self, cell: Cell) -> Retunings:
        """With `retune` the players are tuned once for each retuning, on deals that are not measured."""
        study, stored = self.manifest.study, self.manifest.cells[cell.index]
        if not study.retune:
            return [cell.setup]
        for sentence in stored.tuning_warnings:
            warn(sentence)
        for number in range(len(stored.retunings()), study.retunings):
            which = f", retuning {number + 1} of {study.retunings}" * (study.retunings > 1)
            place = f"{cell.index + 1} of {len(self.manifest.cells)}{which}"
            self.notify(f"Tuning the players of cell {cell.index} ({place}).")
            with collect_warnings() as sentences:
                retuned = self._retune(cell.setup, number)
            stored.tuning_warnings = list(dict.fromkeys([*stored.tuning_warnings, *sentences]))
            stored.add_retuning(retuned)
            self.manifest.write(self.folder)
        return self._playable_retunings(stored.retunings(), cell.setup)

    def _retune(self, asked: Setup, number: int) -> Setup:
        study = self.manifest.study
        retuned = retune(asked, retuning_seed(study.seed, number), study.retune, study.training_games)
        store_networks(self.folder, [retuned])
        return retuned

    def _playable_retunings(self, stored: Retunings, asked: Setup) -> Retunings:
        """A network that `retune` trained, and that is lost, is trained again: a seed gives the same one."""
        for number, setup in enumerate(stored):
            try:
                self._playable(setup, asked)
            except LostNetwork:
                self.notify(
                    f"A network in {self.folder / NETWORKS} is lost or damaged, and is trained again."
                )
                self._retune(asked, number)
        return [self._playable(setup, asked) for setup in stored]

    def _playable(self, stored: Setup, asked: Setup) -> Setup:
        """A stored set-up, which only names its Python players and networks, with their code and weights."""
        seats = zip(
            with_weights(stored, self.folder, asked.strategies).strategies, asked.strategies, strict=True
        )
        return asked.with_strategies(replace(played, python=given.python) for played, given in seats)

    def play(self, setups: Sequence[Retunings]) -> ResultStore:
        """Play until the study has its games, or its precision."""
        while True:
            stored = self._complete(setups)
            games, asked = stored.study.games, stored.study.precision
            if asked is None:
                return stored
            summary = analyse(stored)
            if (needed := precision.games_needed(summary, asked, games)) <= games:
                if stored.study.retunings > 1 and not precision.is_met(summary, asked, games):
                    warn(
                        "The precision is not met, and more games would not meet it: the retunings differ "
                        "by too much. Ask for more `retunings`, or give `retune` more games."
                    )
                return stored
            if games >= self.most:
                warn(f"The precision is not met at {games:,} games a cell. Allow more with `games`.")
                return stored
            self.manifest.set_games(min(needed, self.most))

    def _complete(self, setups: Sequence[Retunings]) -> ResultStore:
        """Play the games that the manifest asks for and the folder lacks."""
        stored = ResultStore(self.folder, self.manifest)
        if stored.faults:
            self.notify(f"{stored.damage} Those games are played again.")
        keep_only(self.folder, chain.from_iterable(stored.parts))
        lacking = lacking_parts(stored)
        size = _check_space(self.folder, lacking, stored.study.detail)
        if lacking and __version__ not in self.manifest.versions:
            self.manifest.later_versions.append(__version__)
        self.manifest.write(self.folder)
        if not lacking:
            return ResultStore(self.folder, self.manifest) if stored.folder_warnings else stored
        games = sum(len(gap) for _, gap in lacking)
        more = f" to add to the {stored.games:,} stored" if stored.games else ""
        self.notify(f"Playing {count(games, 'game')}{more}, about {decimal(size)} on disk.")
        with progress(games, "Playing") as advance:
            BatchRunner(stored, setups, self.workers).play(lacking, advance)
        return ResultStore(self.folder, self.manifest)


def _check_space(folder: Path, lacking: Sequence[tuple[Cell, range]], detail: int) -> int:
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
