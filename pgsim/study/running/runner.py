"""Bring a folder of results up to what a study asks for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pgsim.disk import WriteError
from pgsim.errors import InputError
from pgsim.game.networks import fitted_layers
from pgsim.game.player_checks import warn_if_unrepeatable, warn_of_misspelt_methods
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.notices import collect_warnings, warn
from pgsim.parallel import notice, workers
from pgsim.study.analysis.measured import study_metrics
from pgsim.study.analysis.summary import analyse
from pgsim.study.metrics.builtin import by_metric
from pgsim.study.plan import Cell
from pgsim.study.running import precision
from pgsim.study.running.batches import Retunings
from pgsim.study.running.completion import check_space, complete
from pgsim.study.running.recheck import first_change
from pgsim.study.running.second_opinion import play_second_opinion
from pgsim.study.second_opinion import plan_second_opinion
from pgsim.study.spec import Study
from pgsim.study.store import folder as folders
from pgsim.study.store.manifest import MANIFEST, Manifest, new_manifest
from pgsim.study.store.networks import NETWORKS, LostNetwork, store_networks, with_weights
from pgsim.study.store.result_store import ResultStore
from pgsim.study.store.study_file import write_study_file
from pgsim.training.retune import retune, retuning_seed
from pgsim.words import listed

PRECISION_GAMES = 10_000_000  # a cell: where a study with `precision` and no `games` gives up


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
    inputs: Sequence[Path] = (),
) -> ResultStore:
    """Play whatever the folder lacks. Nothing is written until everything that can be checked has been.

    `warnings` about the study are stored with those that arise here, and so are copies of `inputs`, the
    files that were read to plan it.
    """
    if study.games is None and study.precision is None:
        raise InputError(f"{study.name} does not say how many games to play. Set games or precision.")
    most = study.games or min(PRECISION_GAMES, MAX_GAMES // len(cells))
    games = most if study.precision is None else min(precision.FIRST_GAMES, most)
    manifest = new_manifest(study, cells, games)
    _check_metrics(study, manifest)
    if folders.manifest_to_resume(folder, manifest, overwrite) is None:
        check_space(folder, [(cell, range(games)) for cell in cells], study.detail)
    with collect_warnings() as manifest.warnings, workers(jobs, scheduler) as cores:
        manifest.warnings += warnings
        _load_python_code(cells)
        for network in {each.network for cell in cells for each in cell.setup.strategies if each.network}:
            fitted_layers(network)  # refuses one of a later pgsim's
        with folders.locked(folder):
            notify = (lambda _: None) if temporary else notice
            run = _Run(folder, manifest, most, cores, notify, study, inputs)
            return run.finish(cells, overwrite).with_metrics(study.metrics)


def _check_metrics(study: Study, manifest: Manifest) -> None:
    with study.naming_file():
        metrics = study_metrics(ResultStore.without_games(manifest).with_metrics(study.metrics))
        for key, sizes in ("smallest_effects", study.smallest_effects), ("precision", study.precision):
            if isinstance(sizes, Mapping):
                by_metric(sizes, list(metrics.values()), f"metric in {key}")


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
    asked: Study
    inputs: Sequence[Path]

    def finish(self, cells: Sequence[Cell], overwrite: bool) -> ResultStore:
        """Play what the folder lacks."""
        try:
            self.start_or_resume(cells, overwrite)
            store_networks(self.folder, (cell.setup for cell in cells))
            known = None if self.asked.precision else self.manifest.study.games
            write_study_file(self.folder, self.asked, self.inputs, known)
            setups = [self.setups_to_play(cell) for cell in cells]
            stored = self.play(setups)
            if known is None:
                write_study_file(self.folder, self.asked, self.inputs, stored.study.games)
            warn_if_unrepeatable([retunings[0] for retunings in setups], stored.study.seed)
            experts, games = plan_second_opinion(
                cells, stored.study.games, self.asked.second_opinion, stored.study.seed
            )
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
        return [self._playable_retuning(setup, asked, number) for number, setup in enumerate(stored)]

    def _playable_retuning(self, stored: Setup, asked: Setup, number: int) -> Setup:
        """A network that `retune` trained, and that is lost, is trained again: a seed gives the same one."""
        try:
            return self._playable(stored, asked)
        except LostNetwork:
            self.notify(f"A network in {self.folder / NETWORKS} is lost or damaged, and is trained again.")
            self._retune(asked, number)
            return self._playable(stored, asked)

    def _playable(self, stored: Setup, asked: Setup) -> Setup:
        """A stored set-up, which only names its Python players and networks, with their code and weights."""
        seats = zip(
            with_weights(stored, self.folder, asked.strategies).strategies, asked.strategies, strict=True
        )
        return asked.with_strategies(replace(played, python=given.python) for played, given in seats)

    def play(self, setups: Sequence[Retunings]) -> ResultStore:
        """Play until the study has its games, or its precision."""
        while True:
            stored = complete(self.folder, self.manifest, setups, self.workers, self.notify)
            games, asked = stored.study.games, stored.study.precision
            if asked is None:
                return stored
            summary = analyse(stored.with_metrics(self.asked.metrics))
            if (needed := precision.games_needed(summary, asked, games, stored.study.detail)) <= games:
                if short := precision.short_of_detail(summary, asked, games, stored.study.detail):
                    warn(
                        f"The precision is not met for {listed(short)}, which only the first "
                        f"{stored.study.detail:,} games of a cell count for. Raise `detail`, in a new folder."
                    )
                if stored.study.retunings > 1 and not precision.is_met(
                    summary, asked, games, stored.study.detail
                ):
                    warn(
                        "The precision is not met, and more games would not meet it: the retunings differ "
                        "by too much. Ask for more `retunings`, or give `retune` more games."
                    )
                return stored
            if games >= self.most:
                warn(f"The precision is not met at {games:,} games a cell. Allow more with `games`.")
                return stored
            self.manifest.set_games(min(needed, self.most))
