"""Reads the rules that are tables by place: `city_spaces` and `regional_plants`.

The places are kept as typed, and matched against the board once it is known.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.plants import PlantChanges, plant_number, read_changes, read_rows
from pgsim.loading.values import as_list, error_context, is_list, parse_int, short_repr, split_numbers
from pgsim.model import limits
from pgsim.model.forms import STEPS
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import by_number
from pgsim.model.rules import Spaces

_STEP = re.compile(r"step\d+")
_BETWEEN_COSTS = re.compile(r"\s*[+;&]\s*|(?<=\d)\s+(?=\d)")


def read_city_spaces(value: Any, old: Any, key: str) -> Mapping[str, Spaces | None]:
    """The cities with spaces of their own. A city that is set to false is None: it has the usual ones."""
    if isinstance(value, Mapping):
        value = dict(_rejoined(value))
    return _by_place(value, old, key, "city", _spaces)


def read_regional_plants(value: Any, old: Any, key: str) -> Mapping[str, PlantChanges | None]:
    """Each region's plants. A table by number changes those that it names, and rows replace them all."""
    return _by_place(value, old, key, "region", _regional)


def _by_place(
    value: Any, old: Any, key: str, noun: str, read: Callable[[Any, Any], Any]
) -> Mapping[str, Any]:
    if names.is_off(value):
        return FrozenDict()
    if names.means_keep(value) and old:
        return FrozenDict(old)
    if not isinstance(value, Mapping):
        raise InputError(f"{key} is a table by {noun}, or false, not {short_repr(value)}")
    table, seen = dict(old or {}), set()
    for typed, item in value.items():
        place = names.find(typed, table) or names.new_name(typed, f"a {noun} in {key}")
        with error_context(f"{key}.{place}"):
            if place in seen:
                raise InputError("listed twice")
            seen.add(place)
            table[place] = None if names.is_off(item) else read(item, table.get(place))
    return FrozenDict(table)


def _rejoined(table: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A dotted key is also split at the dot in "St. Louis", so join what is not a Step again."""
    for key, item in table.items():
        if isinstance(item, Mapping) and not any(_STEP.fullmatch(names.fold(str(k))) for k in item):
            yield from _rejoined(item, f"{prefix}{key}. ")
        else:
            yield f"{prefix}{key}", item


def _spaces(value: Any, old: Spaces | None) -> Spaces:
    if isinstance(value, Mapping):
        named = names.match_keys(value, STEPS, "Step")
        if old is None and len(named) < len(STEPS):
            raise InputError("it has no spaces of its own to change, so give all three Steps")
        value = [named[step] if step in named else (old or ())[index] for index, step in enumerate(STEPS)]
    if not is_list(value) or len(value) != len(STEPS):
        raise InputError(
            f"give the costs of the spaces that open in each Step, as in [[10, 10], [], [20]], "
            f"not {short_repr(value)}"
        )
    spaces = tuple(map(read_costs, value))
    if (count := sum(map(len, spaces))) > limits.MAX_CITY_SPACES:
        raise InputError(f"it has {count} spaces, more than the limit of {limits.MAX_CITY_SPACES}")
    return spaces


def read_costs(value: Any) -> tuple[int, ...]:
    """The costs of the spaces that open in one Step: a list, one number, or text such as "10 + 10"."""
    if names.means_none(value):  # a dash too
        return ()
    costs = as_list(value)
    if isinstance(value, str):
        costs = [
            cost for piece in _BETWEEN_COSTS.split(value.strip()) for cost in as_list(split_numbers(piece))
        ]
    return tuple(parse_int(cost, "the cost of a space", 0, limits.MAX_HOUSE_COST) for cost in costs)


def _regional(value: Any, old: PlantChanges | None) -> PlantChanges:
    if is_list(value):
        return read_changes(by_number(read_rows(value)), {})
    if not isinstance(value, Mapping):
        raise InputError(f"give a table of [fuel, burns, powers] by number, not {short_repr(value)}")
    dropped = {plant_number(number) for number, item in value.items() if names.means_none(item)}
    kept = {number: figures for number, figures in (old or {}).items() if number not in dropped}
    return read_changes({n: item for n, item in value.items() if not names.means_none(item)}, kept)
