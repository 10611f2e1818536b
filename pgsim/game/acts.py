"""A house rule's acts, between the form of a record and the core's numbers."""

from collections.abc import Sequence
from typing import Any

from pgsim.errors import IllegalMove
from pgsim.game.codec import Codec, RawMove, whole_number
from pgsim.game.names import PASS
from pgsim.loading import names
from pgsim.loading.values import short_repr
from pgsim.model.limits import MAX_PLAYERS

# In the order of Act in core/rules/acts.pxd, each with the numbers of arguments that it may have.
ACTS = {
    "pay": (2,),
    "set_order": (1,),
    "add_fuel": (2, 3),
    "remove_plant": (1,),
    "begin_step": (1,),
    "end_game": (0,),
}
_NUMBERS = {verb: number for number, verb in enumerate(ACTS)}
_NORTH_FUEL = 4


def encode_act(codec: Codec, verb: str, arguments: Sequence[Any]) -> RawMove:
    """The act, its size and its target."""
    size, target = 1, 0
    match verb:
        case "pass":
            return PASS, 0, 0
        case "pay":
            target, size = _seat(arguments[0]), whole_number(arguments[1])
        case "set_order":
            target = _order(arguments[0], codec.setup.players)
        case "add_fuel":
            target, size = _fuel(codec, arguments[0], *arguments[2:]), whole_number(arguments[1])
        case "remove_plant":
            target = codec.code(codec.plant(arguments[0]))
        case "begin_step":
            target = max(whole_number(arguments[0]), 0)
    return _NUMBERS[verb], size, target


def decode_act(codec: Codec, move: RawMove) -> list[Any]:
    """The reverse of `encode_act`: the verb and its arguments."""
    what, size, target = move
    match verb := "pass" if what == PASS else list(ACTS)[what]:
        case "pay":
            return [verb, target, size]
        case "set_order":
            return [verb, list(target.to_bytes(codec.setup.players, "little"))]
        case "add_fuel":
            return [verb, codec.fuels[target % _NORTH_FUEL], size, *["north"] * (target // _NORTH_FUEL)]
        case "remove_plant":
            return [verb, codec.cards[target]]
        case "begin_step":
            return [verb, target]
    return [verb]


def _seat(seat: object) -> int:
    if not 0 <= (number := whole_number(seat)) < MAX_PLAYERS:
        raise IllegalMove("there is no such seat")
    return number


def _order(seats: object, players: int) -> int:
    if not isinstance(seats, list | tuple) or len(seats) != players:
        raise IllegalMove("the order must list every seat once")
    return int.from_bytes(bytes(map(_seat, seats)), "little")


def _fuel(codec: Codec, name: object, side: object = None) -> int:
    if (fuel := names.find(name, codec.fuels)) is None:
        raise IllegalMove(f"there is no fuel {short_repr(name)} in this game")
    if side is not None and not names.find(side, ("north",)):
        raise IllegalMove(f"there is no fuel market {short_repr(side)}")
    return codec.fuels.index(fuel) + _NORTH_FUEL * (side is not None)
