"""A study that is resumed or extended keeps its learned players, whatever has become of their sources."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from pgsim.errors import InputError
from pgsim.loading.catalogue import PRESETS
from pgsim.loading.strategy import EXPERT, resolve_strategy
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.notices import warn
from pgsim.study.plan import Cell, plan
from pgsim.study.spec import Study
from pgsim.study.store.manifest import read_manifest
from pgsim.study.store.networks import NETWORKS, read_copy


def plan_to_carry_on(study: Study, folder: Path) -> list[Cell]:
    """The study's cells. A stored network replaces a trained file that is gone, and newer shipped weights.

    A trained file that has changed is not replaced: that makes another study.
    """
    played = _asked_before(folder)
    seated = [strategy for setup in played for strategy in setup.strategies]
    cells = plan(study, lambda file: _in_place_of(file, study, seated, folder))
    if len(cells) != len(played):
        return cells
    return [
        replace(cell, setup=_with_older_weights(cell.setup, before, folder))
        for cell, before in zip(cells, played, strict=True)
    ]


def _asked_before(folder: Path) -> list[Setup]:
    """The set-ups of a stored study that has networks. What is wrong with a folder is told by the run."""
    try:
        cells = read_manifest(folder).cells if (folder / NETWORKS).is_dir() else []
    except InputError:
        return []
    return [cell.asked() for cell in cells]


def _in_place_of(file: str, study: Study, seated: Sequence[Strategy], folder: Path) -> Strategy | None:
    """The stored strategy of a trained file that is gone. The project may have moved, too."""
    with suppress(InputError):
        if PRESETS.locate(file, study.folder).exists():
            return None
    steps = _steps(file)
    for strategy in sorted(seated, key=lambda each: each.name != PureWindowsPath(file).stem):
        network = strategy.network
        if network and network.file and _steps(network.file)[-len(steps) :] == steps:
            warn(f"{file} is gone. The study carries on with its copy of that player.")
            return replace(strategy, network=read_copy(folder, network))
    return None


def _steps(file: str) -> list[str]:
    """The folders and the name in a path of any system, as far as they stay the same when it moves."""
    path = PureWindowsPath(file.strip().casefold().removesuffix(".toml"))
    return [step for step in path.parts if step not in ("..", "~")]


def _with_older_weights(asked: Setup, played: Setup, folder: Path) -> Setup:
    seats, shipped = list(asked.strategies), resolve_strategy(EXPERT, asked.players).network
    for seat, (new, old) in enumerate(zip(asked.strategies, played.strategies, strict=False)):
        seats_expert = new.name == old.name and new.network == shipped
        if seats_expert and old.network and not old.network.file and old.network != shipped:
            warn(
                f"This pgsim ships other weights for {new.name}. The study carries on with those that "
                "it began with; --overwrite (overwrite=True) plays it afresh with the new ones."
            )
            seats[seat] = replace(new, network=read_copy(folder, old.network))
    return asked.with_strategies(seats)
