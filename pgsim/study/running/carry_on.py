"""A study that is resumed or extended keeps its learned players, whatever has become of their sources."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import eq
from pathlib import Path, PureWindowsPath

from pgsim.errors import InputError
from pgsim.loading.catalogue import PRESETS, resolve_path
from pgsim.loading.strategy import EXPERT, StandIn, resolve_strategy, stand_ins
from pgsim.model.network import Network
from pgsim.model.setup import Setup
from pgsim.notices import warn
from pgsim.study.plan import Cell, plan
from pgsim.study.spec import Study
from pgsim.study.store.manifest import read_manifest
from pgsim.study.store.networks import NETWORKS, path_of_copy, read_copy


def plan_to_carry_on(study: Study, folder: Path) -> list[Cell]:
    """The study's cells. A stored network replaces a trained file that is gone, and newer shipped weights.

    A trained file that has changed is not replaced: that makes another study.
    """
    played = _asked_before(folder)
    networks = (strategy.network for setup in played for strategy in setup.strategies)
    trained = {network.file: network for network in networks if network and network.file}
    with stand_ins(partial(_stand_in, trained, folder)):
        cells = plan(study)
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


def _stand_in(trained: Mapping[str, Network], folder: Path, file: str, beside: Path | None) -> StandIn | None:
    """The copy of one of the `trained` files, if that is gone. The project may have moved, too."""
    with suppress(InputError):
        if PRESETS.locate(file, beside).exists():
            return None
    path, typed = resolve_path(file, beside), _steps(file)
    namesakes = [stored for stored in trained if _steps(stored)[-len(typed) :] == typed]
    if not namesakes:
        return None
    sought = _steps(str(path.absolute()))[::-1]
    nearest = max(namesakes, key=lambda stored: sum(map(eq, sought, _steps(stored)[::-1])))
    read_copy(folder, trained[nearest])  # refuses a damaged one
    warn(f"{file} is gone. The study carries on with its copy of that player.")
    return StandIn(path.with_name(PureWindowsPath(nearest).name), path_of_copy(folder, trained[nearest]))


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
