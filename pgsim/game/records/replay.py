"""Puts a record through the engine, which works out every figure itself."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from pgsim.errors import IllegalMove, InputError
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.game.records.deals import read_deal
from pgsim.game.records.files import Record
from pgsim.game.simulator import Simulator
from pgsim.loading import names
from pgsim.loading.setup import setup_from_record
from pgsim.loading.values import InputErrors, short_repr
from pgsim.model.setup import Setup

MAX_ROUNDS = 1000


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except IllegalMove as fault:
        raise IllegalMove(f"{place}: {fault}") from None


def start(record: Record, setup: Setup | None = None, partial: bool = False) -> Match:
    """The recorded game before its first round. `setup` may give it other players than robots."""
    try:
        setup = setup or setup_from_record(record)
    except InputErrors as faults:  # a game is told its first fault alone
        raise InputError(faults.args[0]) from None
    with _at("set-up"):
        return Simulator(setup).lay_out(read_deal(record, setup, partial))


def follow(match: Match, record: Record, partial: bool = False) -> Iterator[tuple[int, int, Any]]:
    """Make the record's moves. Yields (round, number of the move, move) before each, all from 1.

    Raises IllegalMove, with the place, at the first fault. With `partial`, the record may stop at any
    move, and need not state the figures.
    """
    rounds = _rounds(record)
    for round, entry in enumerate(rounds, 1):
        with _at(f"round {round}"):
            if match.decision == Decision.GAME_OVER:
                raise IllegalMove("the game is over, but the record goes on")
            match.begin_round()
        for number, move in enumerate(entry["moves"], 1):
            yield round, number, move
            try:
                match.apply(move)
            except IllegalMove as fault:
                raise IllegalMove(f"round {round}, move {number} {_spelled(move)}: {fault}") from None
        if not (partial and round == len(rounds) and match.awaited):
            with _at(f"round {round}"):
                _check_round_end(match, entry, partial)
    _check_game_end(match, record, partial)


def replay(record: Record) -> Match:
    """Check a whole record, and return the game as it ends."""
    match = start(record)
    for _ in follow(match, record):
        pass
    return match


def _spelled(move: object) -> str:
    """As the record has it, but short, and safe to print."""
    try:
        text = json.dumps(move, ensure_ascii=False)
    except RecursionError:
        return short_repr(move)
    text = text if len(text) <= 100 else text[:97] + "..."
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _rounds(record: Record) -> list[Record]:
    rounds = record.get("rounds")
    if not isinstance(rounds, list) or not all(
        isinstance(entry, dict) and isinstance(entry.get("moves"), list) for entry in rounds
    ):
        raise IllegalMove("'rounds' must be a list of objects, each with a list of 'moves'")
    if len(rounds) > MAX_ROUNDS:
        raise IllegalMove(f"the record has more rounds than the limit of {MAX_ROUNDS:,}")
    return rounds


def _check_round_end(match: Match, entry: Record, partial: bool) -> None:
    if match.awaited:
        raise IllegalMove(f"the moves end, but {match.awaited.replace(' to ', ' has to ', 1)}")
    if match.decision == Decision.GAME_OVER:
        if "after" in entry:
            raise IllegalMove("the game ends in this round, so it has no 'after'")
    elif "after" in entry or not partial:
        _compare("after", entry.get("after"), match.after())


def _check_shuffle(stated: Sequence[object] | None, actual: Sequence[object] | None, partial: bool) -> None:
    """The engine sorts the cards as the record lists them, so only a missing or a foreign one can differ."""
    if actual is None:
        if stated is not None:
            raise IllegalMove("the Step 3 card has caused no such shuffle")
        return
    given = [names.fold(str(card)) for card in stated or ()]
    expected = [names.fold(str(card)) for card in actual][: len(given) if partial else None]
    if given != expected or (stated is None and not partial):
        raise IllegalMove(f"it must hold just {sorted(actual, key=str)}, in any order")


def _check_game_end(match: Match, record: Record, partial: bool) -> None:
    with _at("'step2_shuffles'"):
        for stated, actual in zip_longest(record.get("step2_shuffles") or (), match.step2_shuffles()):
            _check_shuffle(stated, actual, partial)
    with _at("'reshuffled'"):
        _check_shuffle(record.get("reshuffled"), match.reshuffled(), partial)
    with _at("the end"):
        if match.decision != Decision.GAME_OVER:
            if "result" in record:
                raise IllegalMove("the record has a result, but the game is not over")
        elif "result" in record or not partial:
            _compare("result", record.get("result"), match.result())


def _compare(name: str, stated: object, actual: Mapping[str, object]) -> None:
    if not isinstance(stated, dict):
        raise IllegalMove(f"'{name}' is missing")
    for key, value in actual.items():
        if stated.get(key) != value:
            raise IllegalMove(
                f"{name}.{key} is {_spelled(value)}, but the record says {_spelled(stated.get(key))}"
            )
