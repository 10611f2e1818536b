"""Reads a rule's typed value in each of the forms of model/forms.py.

A reader is given what was typed and the value so far, and returns the new value for one player count.
A table changes only the entries that it names; anything else replaces the value.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names, place_tables, values
from pgsim.loading.names import is_off, means_none
from pgsim.loading.plants import load_deck, plant_number, read_changes
from pgsim.loading.values import as_list, error_context, is_list, short_repr, split_numbers
from pgsim.model.forms import MARKET_TABLES, STEPS, Form
from pgsim.model.frozen import FrozenDict
from pgsim.model.limits import MIN_PLAYERS, PLAYER_COUNTS
from pgsim.notices import warn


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


def read_value(form: Form, value: Any, old: Any, at: Context) -> Any:
    """A typed value of this form, laid over the `old` one."""
    return _READERS[form.name](value, old, at, *form.arguments)


def name_list(value: object) -> list[Any]:
    """A list of names, which may also be one text with commas between them."""
    return list(value.split(",")) if isinstance(value, str) else as_list(value)


def _read_integer(value: Any, old: Any, at: Context, low: int, high: int) -> int:
    new = values.parse_int(value, at.key, low, high)
    if old and isinstance(value, str) and value.strip().startswith("+"):
        warn(f"{at.key} = +{new} sets it to {new}. To add {new} to the usual {old}, write {old + new}.")
    return new


def _read_by_players(value: Any, old: Any, at: Context, entry: Form) -> Any:
    value = split_numbers(value)
    if _is_for_all_counts(value, entry):
        return read_value(entry, value, old, at)
    if isinstance(value, Mapping):
        table = _keys(value, [str(count) for count in PLAYER_COUNTS], "player count", at)
    elif len(value) == len(PLAYER_COUNTS):
        table = {str(count): item for count, item in enumerate(value, MIN_PLAYERS)}
    elif len(value) == 1:
        return read_value(entry, value[0], old, at)
    else:
        raise InputError(f"{at.key} takes one value, or five for 2 to 6 players, not {short_repr(value)}")
    chosen = {count: read_value(entry, item, old, at) for count, item in table.items()}
    return chosen.get(str(at.players), old)


def _is_for_all_counts(value: Any, entry: Form) -> bool:
    if entry.name == "steps" or (entry.name == "cards" and is_list(value)):
        return _is_one_row(value)
    return not (is_list(value) or isinstance(value, Mapping))


def _read_numbers(value: Any, old: Any, at: Context, *bounds: int) -> tuple[int, ...]:
    shortest, longest, low, high, first = bounds
    if not shortest and means_none(value):
        return ()
    if isinstance(value, Mapping):
        entries = list(old or ())
        if shortest and not entries:
            raise InputError(f"{at.key} is off, so it has no entry to change; give the whole list")
        last = first - 1 + (len(entries) if shortest else longest)  # a list that may be empty is padded
        for key, item in value.items():
            index = values.parse_int(key, f"a place in {at.key}", first, last) - first
            entries += [0] * (index + 1 - len(entries))
            entries[index] = _read_integer(item, entries[index], at.inside(index + first), low, high)
        value = entries
    if not shortest <= len(typed := as_list(split_numbers(value))) <= longest:
        count = longest if shortest == longest else f"{shortest} to {longest}"
        raise InputError(f"{at.key} must be a list of {count} numbers, not {short_repr(value)}")
    return tuple(values.parse_int(item, f"each of {at.key}", low, high) for item in typed)


def _read_by_fuel(value: Any, old: Any, at: Context, entry: Form) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(
            f"{at.key} is a table by fuel, so set {at.key}.coal and so on, not {short_repr(value)}"
        )
    table = dict(old or {})
    for fuel, item in _keys(value, at.fuels, "fuel", at).items():
        table[fuel] = read_value(entry, item, table.get(fuel), at.inside(fuel))
    return FrozenDict({fuel: table[fuel] for fuel in at.fuels if fuel in table})


def _read_by_kind(value: Any, old: Any, at: Context, kinds: Sequence[str], entry: Form) -> Mapping[str, int]:
    if is_off(value):
        return FrozenDict()
    if names.means_keep(value) and old:
        return FrozenDict(old)
    if not isinstance(value, Mapping):
        raise InputError(
            f"{at.key} is a table by kind of plant, so set {at.key}.coal and so on, not {short_repr(value)}"
        )
    table = dict(old or {})
    for kind, item in _keys(value, kinds, "kind of plant", at).items():
        table[kind] = 0 if means_none(item) else read_value(entry, item, table.get(kind), at.inside(kind))
    return FrozenDict({kind: table[kind] for kind in kinds if table.get(kind)})


def _read_subset(value: Any, _: Any, at: Context, options: Sequence[str]) -> tuple[str, ...]:
    typed = [] if means_none(value) else name_list(value)
    if len(typed) == 1 and names.find(typed[0], ["all"]):
        return tuple(options)
    chosen = _distinct([_name(item, options, at) for item in typed], at)
    return tuple(option for option in options if option in chosen)


def _read_cards(value: Any, _: Any, at: Context, most: int) -> tuple[int, ...]:
    typed = [] if means_none(value) else as_list(split_numbers(value))
    if len(typed) > most:
        raise InputError(f"{at.key} lists {len(typed)} plants, more than the limit of {most}")
    return _distinct([plant_number(item, f"each of {at.key}") for item in typed], at)


def _read_optional(value: Any, old: Any, at: Context, entry: Form) -> Any:
    if not names.means_keep(value):
        # An empty list of regions is a rule too: that nobody may.
        off = means_none(value) if entry.name == "regions" else is_off(value)
        return None if off else read_value(entry, value, old, at)
    if old is None:
        raise InputError(f"{at.key} = true keeps the map's own, but this map has none; give {entry.allowed}")
    return old


def _read_prices(value: Any, old: Any, at: Context, places: Form) -> Any:
    prices = read_value(places, value, old, at)
    if list(prices) != sorted(prices):
        raise InputError(
            f"{at.key} must list the places from the cheapest to the dearest, not {list(prices)}"
        )
    return prices


def _read_steps(value: Any, old: Any, at: Context, row: Form) -> Any:
    if isinstance(value, Mapping):
        value = {STEPS.index(step) + 1: item for step, item in _keys(value, STEPS, "Step", at).items()}
    elif not is_list(value):
        value = [value] * len(STEPS)
    return read_value(row, value, old, at)


def _is_one_row(value: Any) -> bool:
    if isinstance(value, Mapping):
        return not any(is_list(item) or isinstance(item, Mapping) for item in value.values())
    return not any(is_list(item) for item in as_list(value))


def _read_hybrid(value: Any, _: Any, at: Context) -> tuple[str, ...]:
    pair = _distinct([_name(item, at.fuels, at) for item in name_list(value)], at)
    if len(pair) != 2:
        raise InputError(f"{at.key} must name two fuels, not {short_repr(value)}")
    return pair


def _read_market(value: Any, old: Any, at: Context) -> Mapping[str, Any]:
    market = dict(old or dict.fromkeys(MARKET_TABLES, FrozenDict()))
    for key, item in _keys(values.as_table(value, at.key), tuple(MARKET_TABLES), "key", at).items():
        market[key] = read_value(MARKET_TABLES[key], item, market[key], at.inside(key))
    return FrozenDict(market)


def _read_deck(value: Any, _: Any, at: Context) -> Any:
    if isinstance(value, Mapping):
        raise InputError(
            f"{at.key} is the whole deck; to change one plant, set plant_changes.25.powers and so on"
        )
    with error_context(at.key):
        return load_deck(value, at.folder)


def _read_plant_changes(value: Any, old: Any, at: Context) -> Any:
    with error_context(at.key):
        return FrozenDict() if means_none(value) else read_changes(value, old or FrozenDict())


def _read_names(value: Any, _: Any, at: Context) -> tuple[str, ...]:
    return tuple(names.new_name(name, at.key) for name in name_list(value))


def _keys(table: Mapping[Any, Any], allowed: Sequence[str], what: str, at: Context) -> dict[str, Any]:
    with error_context(at.key):
        return names.match_keys(table, allowed, what)


def _name(value: object, options: Sequence[str], at: Context) -> str:
    with error_context(at.key):
        return names.match(value, options, "name")


def _distinct(items: list[Any], at: Context) -> tuple[Any, ...]:
    for index, item in enumerate(items):
        if item in items[:index]:
            raise InputError(f"{at.key} lists {item} twice")
    return tuple(items)


_READERS: Mapping[str, Callable[..., Any]] = {
    "switch": lambda value, _, at: values.flag(value, at.key),
    "choice": lambda value, _, at, options: _name(value, options, at),
    "integer": _read_integer,
    "by_players": _read_by_players,
    "numbers": _read_numbers,
    "by_fuel": _read_by_fuel,
    "by_kind": _read_by_kind,
    "subset": _read_subset,
    "cards": _read_cards,
    "optional": _read_optional,
    "prices": _read_prices,
    "steps": _read_steps,
    "hybrid": _read_hybrid,
    "market": _read_market,
    "deck": _read_deck,
    "plant_changes": _read_plant_changes,
    # Places are matched against the board later, when it is known.
    "city": lambda value, _, at: names.new_name(value, at.key),
    "cities": _read_names,
    "regions": _read_names,
    "city_spaces": lambda value, old, at: place_tables.read_city_spaces(value, old, at.key),
    "regional_plants": lambda value, old, at: place_tables.read_regional_plants(value, old, at.key),
}
