"""The position that a user names: a moment of a record, or a position file."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pgsim.errors import IllegalMove, InputError
from pgsim.experiments.what_if.alternatives import go_on_to_a_player
from pgsim.game.position_file.reading import TablePosition, read_position_file
from pgsim.game.position_file.writing import position_toml
from pgsim.game.positions import Position, check_keys
from pgsim.game.records.files import Record, as_record, read_records
from pgsim.game.records.replay import MAX_ROUNDS
from pgsim.loading.house_rules import with_code
from pgsim.loading.setup import setup_from_record, with_named_strategies
from pgsim.loading.text import open_lines, read_toml, write_text
from pgsim.loading.values import as_list, error_context, parse_int
from pgsim.model.limits import MAX_GAMES

Source = str | os.PathLike[str] | Record
AnyPosition = Position | TablePosition


@contextmanager
def as_input_error() -> Iterator[None]:
    """Inside, an illegal move is the user's mistake."""
    try:
        yield
    except IllegalMove as fault:
        raise InputError(str(fault)) from None


def read_position(
    source: Source, game: int, round: int | None, move: int, strategies: object, house_rules: object = None
) -> AnyPosition:
    """That of a position file, or that before this move of a record. Every mistake is refused."""
    if round is None and move != 1:
        raise InputError("A move is counted within its round: give the round too.")
    if is_position_file(source):
        if round is not None or game != 1 or house_rules:
            raise InputError("A position file holds one position and names its own rules: give it alone.")
        return _from_file(source, strategies)
    position = replace(
        read_game(source, game, strategies, house_rules),
        round=None if round is None else parse_int(round, "round", 1, MAX_ROUNDS),
        move=parse_int(move, "move", 1, 10**6),
    )
    with naming(source):
        position.readings()
    return position


def read_game(source: Source, game: int, strategies: object, house_rules: object = None) -> Position:
    """Where a record stops. Its moves are not yet checked."""
    found = as_record(source) if isinstance(source, Mapping) else _read(Path(source).expanduser(), game)
    with naming(source):
        check_keys(found)
        setup = with_named_strategies(setup_from_record(found), as_list(strategies))
        setup = replace(setup, house_rules=with_code(setup.house_rules, house_rules, Path.cwd()))
    return Position(found, setup, None, 1)


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Put a file's name before any mistake or illegal move found inside."""
    with nullcontext() if isinstance(source, Mapping) else error_context(source), as_input_error():
        yield


def write_position(position: AnyPosition, path: Path) -> None:
    """As a position file, at the next turn of a player."""
    matches = [match for match, _ in position.readings()]
    with as_input_error():
        for match in matches:
            go_on_to_a_player(match)
    write_text(path, position_toml(position.setup, position.names, matches))


def is_position_file(source: Source) -> bool:
    """A record is JSON, and counts its players. A position lists them."""
    if isinstance(source, Mapping):
        return isinstance(source.get("players"), list)
    path = Path(source).expanduser()
    if path.suffix.lower() in (".toml", ".json", ".jsonl", ".gz"):
        return path.suffix.lower() == ".toml"
    return any(line.strip().lower().startswith("[[players") for _, line in islice(open_lines(path), 200))


def _from_file(source: Source, strategies: object) -> TablePosition:
    path = None if isinstance(source, Mapping) else Path(source).expanduser()
    typed = source if isinstance(source, Mapping) else read_toml(Path(source).expanduser())
    with naming(source):
        position = read_position_file(typed, path.parent if path else Path.cwd())
    return replace(position, setup=with_named_strategies(position.setup, as_list(strategies)))


def _read(path: Path, game: int) -> Record:
    for _, record in islice(read_records(path), parse_int(game, "game", 1, MAX_GAMES) - 1, None):
        return record
    raise InputError(f"{path}: there is no game {game} in this file")
