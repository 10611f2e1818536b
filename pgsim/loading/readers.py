"""The forms that a rule's value can take.

A reader is given what was typed and the value so far, and returns the new value for one player count.
A table changes only the entries that it names; anything else replaces the value.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names, values
from pgsim.loading.plants import load_deck, plant_number, read_changes
from pgsim.loading.values import as_list, blame, is_list, shown, split_numbers
from pgsim.model.frozen import FrozenDict
from pgsim.model.limits import MAX_FUEL_PLACES, MAX_PRICE, MAX_TOKENS, MIN_PLAYERS, PLAYER_COUNTS
from pgsim.notices import warn

STEPS = ("step1", "step2", "step3")


@dataclass(frozen=True)
class Context:
    """What a reader must know beside the value."""

    key: str
    players: int
    fuels: tuple[str, ...]
    folder: Path | None

    def inside(self, part: object) -> "Context":
        """The context of one entry of a table."""
        return replace(self, key=f"{self.key}.{part}")


@dataclass(frozen=True)
class Reader:
    """One form of value, with what it allows in words."""

    allowed: str
    read: Callable[[Any, Any, Context], Any]  # typed, old, context


def means_none(value: object) -> bool:
    """Whether a value says "there is none". TOML has no null, so false and "none" stand for it."""
    return (
        value is None or value is False or names.find(value, ("none", "false", "no", "off", "")) is not None
    )


SWITCH = Reader("true or false", lambda value, _, at: values.flag(value, at.key))


def whole(low: int, high: int) -> Reader:
    """One whole number."""
    return Reader(f"{low:,} to {high:,}", lambda value, old, at: _whole(value, old, at, low, high))


def _whole(value: Any, old: Any, at: Context, low: int, high: int) -> int:
    new = values.whole(value, at.key, low, high)
    if old and isinstance(value, str) and value.strip().startswith("+"):
        warn(f"{at.key} = +{new} sets it to {new}. To add {new} to the usual {old}, write {old + new}.")
    return new


def by_players(entry: Reader, is_one: Callable[[Any], bool] | None = None) -> Reader:
    """One value for every player count, a list of five, or a table of some counts."""

    def read(value: Any, old: Any, at: Context) -> Any:
        value = split_numbers(value)
        if is_one(value) if is_one else not (is_list(value) or isinstance(value, Mapping)):
            return entry.read(value, old, at)
        if isinstance(value, Mapping):
            table = _keys(value, [str(count) for count in PLAYER_COUNTS], "player count", at)
        elif len(value) == len(PLAYER_COUNTS):
            table = {str(count): item for count, item in enumerate(value, MIN_PLAYERS)}
        elif len(value) == 1:
            return entry.read(value[0], old, at)
        else:
            raise InputError(f"{at.key} takes one value, or five for 2 to 6 players, not {shown(value)}")
        chosen = {count: entry.read(item, old, at) for count, item in table.items()}
        return chosen.get(str(at.players), old)

    return Reader(f"{entry.allowed}; or five, for 2 to 6 players", read)


def numbers(shortest: int, longest: int, low: int, high: int, first: int = 1) -> Reader:
    """A list of whole numbers. A table changes entries by their place, counted from `first`."""
    count = str(longest) if shortest == longest else f"{shortest} to {longest}"

    def read(value: Any, old: Any, at: Context) -> tuple[int, ...]:
        if not isinstance(value, Mapping):
            if not shortest <= len(typed := as_list(split_numbers(value))) <= longest:
                raise InputError(f"{at.key} must be a list of {count} numbers, not {shown(value)}")
            return tuple(values.whole(item, f"each of {at.key}", low, high) for item in typed)
        entries = list(old or ())
        last = first - 1 + (len(entries) if shortest else longest)  # a list that may be empty is padded
        for key, item in value.items():
            index = values.whole(key, f"a place in {at.key}", first, last) - first
            entries += [0] * (index + 1 - len(entries))
            entries[index] = _whole(item, entries[index], at.inside(index + first), low, high)
        return read(entries, old, at)

    return Reader(f"{count} numbers, each {low:,} to {high:,}", read)


def by_fuel(entry: Reader) -> Reader:
    """A table by fuel, merged fuel by fuel."""

    def read(value: Any, old: Any, at: Context) -> Mapping[str, Any]:
        if not isinstance(value, Mapping):
            raise InputError(
                f"{at.key} is a table by fuel, so set {at.key}.coal and so on, not {shown(value)}"
            )
        table = dict(old or {})
        for fuel, item in _keys(value, at.fuels, "fuel", at).items():
            table[fuel] = entry.read(item, table.get(fuel), at.inside(fuel))
        return FrozenDict({fuel: table[fuel] for fuel in at.fuels if fuel in table})

    return Reader(f"by fuel: {entry.allowed}", read)


def choice(*options: str) -> Reader:
    """One of a few names."""
    return Reader(" or ".join(options), lambda value, _, at: _name(value, options, at))


def subset(options: Sequence[str]) -> Reader:
    """Any of a few names, or "all", kept in the order of `options`."""

    def read(value: Any, _: Any, at: Context) -> tuple[str, ...]:
        typed = [] if means_none(value) else name_list(value)
        if len(typed) == 1 and names.find(typed[0], ["all"]):
            return tuple(options)
        chosen = _distinct([_name(item, options, at) for item in typed], at)
        return tuple(option for option in options if option in chosen)

    return Reader(f"any of {', '.join(options)}; or all", read)


def cards(most: int) -> Reader:
    """Plants by number, in the order given."""

    def read(value: Any, _: Any, at: Context) -> tuple[int, ...]:
        typed = [] if means_none(value) else as_list(split_numbers(value))
        if len(typed) > most:
            raise InputError(f"{at.key} lists {len(typed)} plants, more than the limit of {most}")
        return _distinct([plant_number(item, f"each of {at.key}") for item in typed], at)

    return Reader(f"up to {most} plants", read)


def optional(entry: Reader) -> Reader:
    """A value, false for none, or true for the one that the game has."""

    def read(value: Any, old: Any, at: Context) -> Any:
        if not names.find(value, ("true", "yes", "on")):
            return None if means_none(value) else entry.read(value, old, at)
        if old is None:
            raise InputError(
                f"{at.key} = true keeps the map's own, but this map has none; give {entry.allowed}"
            )
        return old

    return Reader(f"{entry.allowed}; or false", read)


def name_list(value: object) -> list[Any]:
    """A list of names, which may also be one text with commas between them."""
    return list(value.split(",")) if isinstance(value, str) else as_list(value)


def _read_prices(value: Any, old: Any, at: Context) -> Any:
    prices = _PLACES.read(value, old, at)
    if list(prices) != sorted(prices):
        raise InputError(
            f"{at.key} must list the places from the cheapest to the dearest, not {list(prices)}"
        )
    return prices


def _read_steps(value: Any, old: Any, at: Context) -> Any:
    if isinstance(value, Mapping):
        value = {STEPS.index(step) + 1: item for step, item in _keys(value, STEPS, "Step", at).items()}
    elif not is_list(value):
        value = [value] * len(STEPS)
    return _STEP_ROW.read(value, old, at)


def _is_one_row(value: Any) -> bool:
    if isinstance(value, Mapping):
        return not any(is_list(item) or isinstance(item, Mapping) for item in value.values())
    return not any(is_list(item) for item in as_list(value))


def _read_hybrid(value: Any, _: Any, at: Context) -> tuple[str, ...]:
    pair = _distinct([_name(item, at.fuels, at) for item in name_list(value)], at)
    if len(pair) != 2:
        raise InputError(f"{at.key} must name two fuels, not {shown(value)}")
    return pair


def _read_market(value: Any, old: Any, at: Context) -> Mapping[str, Any]:
    market = dict(old or dict.fromkeys(MARKET_TABLES, FrozenDict()))
    for key, item in _keys(values.as_table(value, at.key), tuple(MARKET_TABLES), "key", at).items():
        market[key] = MARKET_TABLES[key].read(item, market[key], at.inside(key))
    return FrozenDict(market)


def _read_deck(value: Any, _: Any, at: Context) -> Any:
    if isinstance(value, Mapping):
        raise InputError(
            f"{at.key} is the whole deck; to change one plant, set plant_changes.25.powers and so on"
        )
    with blame(at.key):
        return load_deck(value, at.folder)


def _read_plant_changes(value: Any, old: Any, at: Context) -> Any:
    with blame(at.key):
        return read_changes(value, old or FrozenDict())


def _keys(table: Mapping[Any, Any], allowed: Sequence[str], what: str, at: Context) -> dict[str, Any]:
    with blame(at.key):
        return names.match_keys(table, allowed, what)


def _name(value: object, options: Sequence[str], at: Context) -> str:
    with blame(at.key):
        return names.match(value, options, "name")


def _distinct(items: list[Any], at: Context) -> tuple[Any, ...]:
    for index, item in enumerate(items):
        if item in items[:index]:
            raise InputError(f"{at.key} lists {item} twice")
    return tuple(items)


_PLACES = numbers(1, MAX_FUEL_PLACES, 1, MAX_PRICE)
_STEP_ROW = numbers(len(STEPS), len(STEPS), 0, MAX_TOKENS)

TOKENS = by_fuel(whole(0, MAX_TOKENS))
PRICES = by_fuel(Reader(_PLACES.allowed, _read_prices))
REFILL = by_fuel(by_players(Reader(f"a row of {_STEP_ROW.allowed}", _read_steps), _is_one_row))
MARKET_TABLES = {"prices": PRICES, "start_fuel": TOKENS, "refill": REFILL}
MARKET = Reader("a table of prices, start_fuel and refill", _read_market)
HYBRID = Reader("two fuels", _read_hybrid)
DECK = Reader("a shipped deck, or a TOML, CSV or .xlsx file", _read_deck)
PLANT_CHANGES = Reader("by number: [fuel, burns, powers], or some of them by name", _read_plant_changes)
# Places are matched against the board later, when it is known.
CITY = Reader("a city", lambda value, _, at: names.new_name(value, at.key))
REGIONS = Reader("regions", lambda value, _, at: tuple(names.new_name(r, at.key) for r in name_list(value)))
