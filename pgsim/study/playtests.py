"""A file of records as a study's results: the same tables, with a cell for each set-up that was played."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pgsim.errors import IllegalMove, InputError
from pgsim.game.records.files import Record, read_records
from pgsim.game.records.rows import recorded_rows
from pgsim.game.simulator import Rows
from pgsim.loading.setup import setup_from_record
from pgsim.model.board import Zone
from pgsim.model.diff import diff
from pgsim.model.limits import MAX_CELLS
from pgsim.model.setup import Setup
from pgsim.study.labels import Label, label, of_one_type, one_line
from pgsim.study.plan import Cell
from pgsim.study.spec import Study
from pgsim.study.store.columns import compact
from pgsim.study.store.manifest import Manifest, new_manifest
from pgsim.study.store.parts import TABLES, write_part
from pgsim.study.store.result_store import ResultStore
from pgsim.words import count, listed, printable

PEOPLE = "people"  # the strategy of a seat for which the record names none
NAMING_KEYS = ("edition", "map", "players", "strategies")


class RecordedGame(NamedTuple):
    """A finished game, with the codes in its rows still to be set by its cell."""

    rows: Rows
    zone: Zone
    strategies: list[str]  # by seat


class Playtests(ResultStore):
    """Results whose games were recorded, so that each cell has as many as there happen to be."""

    def __init__(self, file: Path, folder: Path, manifest: Manifest, sizes: Sequence[int], note: str) -> None:
        super().__init__(folder, manifest)
        self.records, self._sizes, self._note = file, sizes, note

    def wanted(self, cell: Cell) -> int:
        """How many of the file's finished games are the cell's."""
        return self._sizes[cell.index]

    @property
    def folder_warnings(self) -> list[str]:
        """Which games were left out."""
        return [self._note] if self._note else []


def load_playtests(file: Path, folder: Path) -> Playtests:
    """Replay a file's games, and keep the rows of those that are finished in an empty folder."""
    by_setup, unfinished = _replayed(file)
    if not by_setup:
        raise InputError(f"{file} has no finished game, and only those can be measured.")
    if len(by_setup) > MAX_CELLS:
        raise InputError(f"{file} has {len(by_setup):,} set-ups, and the limit is {MAX_CELLS:,}.")
    setups = [
        replace(setup, zones=tuple(dict.fromkeys(game.zone for game in games)))
        for setup, games in by_setup.items()
    ]
    for index, games in enumerate(by_setup.values()):
        _store(folder, index, setups[index], games)
    sizes = [len(games) for games in by_setup.values()]
    return Playtests(file, folder, _manifest(file, setups, max(sizes)), sizes, _left_out(file, unfinished))


def _replayed(file: Path) -> tuple[dict[Setup, list[RecordedGame]], list[int]]:
    """The finished games by their set-up in any zone; and which are unfinished, counted from 1."""
    by_setup: dict[Setup, list[RecordedGame]] = {}
    unfinished = []
    for place, (line, record) in enumerate(read_records(file), 1):
        try:
            setup = setup_from_record(record)
            names = _strategy_names(record, setup.players)
            seated = tuple(replace(setup.strategies[0], name=name) for name in sorted(names))
            common = replace(setup, zones=(), strategies=seated)
            rows = recorded_rows(record, setup, len(by_setup.get(common, ())))
        except (IllegalMove, InputError) as fault:
            raise InputError(f"{file}, game {place} (line {line}): {fault}") from None
        if rows is None:
            unfinished.append(place)
        else:
            by_setup.setdefault(common, []).append(RecordedGame(rows, setup.zones[0], names))
    return by_setup, unfinished


def _strategy_names(record: Record, players: int) -> list[str]:
    names = record.get("strategies")
    if isinstance(names, list) and len(names) == players:
        return [printable(name).strip() or PEOPLE for name in names]
    return [PEOPLE] * players


def _store(folder: Path, cell: int, setup: Setup, games: Sequence[RecordedGame]) -> None:
    raw = tuple(np.concatenate(table) for table in zip(*(game.rows.raw for game in games), strict=True))
    rows, names = Rows(setup, 0, raw), [strategy.name for strategy in setup.strategies]
    rows.games["zone"][:] = [setup.zones.index(game.zone) for game in games]
    rows.seats["strategy"][:] = [names.index(name) for game in games for name in game.strategies]
    write_part(folder, cell, 0, len(games), {name: compact(cell, [getattr(rows, name)]) for name in TABLES})


def _manifest(file: Path, setups: Sequence[Setup], games: int) -> Manifest:
    columns = _varied_keys(setups)
    cells = [
        Cell(index, {key: column[index] for key, column in columns.items()}, "", index, None, index, setup)
        for index, setup in enumerate(setups)
    ]
    manifest = new_manifest(Study(games=games, detail=games), cells, games)
    title = f"The games of {printable(file.name)}"
    own = {"name": file.name, "title": title, "across": tuple(columns), "command": ""}
    return manifest.model_copy(update={"study": manifest.study.model_copy(update=own)})


def _varied_keys(setups: Sequence[Setup]) -> dict[str, list[Label | None]]:
    """What tells the cells apart: the game and its players, and then any rule that is needed besides."""
    named = [tuple(label(key, None, setup) for key in NAMING_KEYS) for setup in setups]
    columns = {key: list(column) for key, column in zip(NAMING_KEYS, zip(*named, strict=True), strict=True)}
    for index, setup in enumerate(setups):
        first = named.index(named[index])
        for key, values in diff(replace(setups[first], zones=setup.zones), setup).items():
            column = columns.setdefault(key, [label(key, None, each) for each in setups])
            for place, value in zip((first, index), values, strict=True):
                column[place] = value if isinstance(value, Label | None) else one_line(value)
    return {key: of_one_type(column) for key, column in columns.items() if len(set(column)) > 1}


def _left_out(file: Path, unfinished: Sequence[int]) -> str:
    if not unfinished:
        return ""
    which = f"game{'s' * (len(unfinished) > 1)} {listed(list(map(str, unfinished)), most=8)}"
    return f"{file}: left out {count(len(unfinished), 'unfinished game')} ({which})."
