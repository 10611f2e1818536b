"""Lays rules over each other: the edition's, then the map's, then the user's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.readers import Context, read_value
from pgsim.loading.text import MAX_NESTING
from pgsim.loading.values import ErrorCollector, short_repr
from pgsim.model.forms import MARKET_TABLES, STEPS
from pgsim.model.plant import FIGURES, FUELS
from pgsim.model.rules import DEFINITIONS

_INNER_KEYS = (*FUELS, *FIGURES, *STEPS, *MARKET_TABLES)
_KEYS_BESIDE_PLACES = {"city_spaces": STEPS, "regional_plants": FIGURES}  # a place may be called Oil

Values = dict[str, Any]  # by rule, for one player count; not yet checked against each other


@dataclass(frozen=True)
class Layer:
    """Rules as one source typed them."""

    typed: Mapping[Any, Any] = field(default_factory=dict)
    origin: str = ""  # for messages
    folder: Path | None = None  # where the files that it names are


def overlay(values: Values, layer: Layer, players: int, fuels: tuple[str, ...]) -> Values:
    """The values with a layer on top."""
    merged = dict(values)
    with ErrorCollector() as errors, errors.at(layer.origin):
        for key, typed in entries(layer.typed, DEFINITIONS):
            with errors.at(layer.origin):
                context = Context(key, players, fuels, layer.folder)
                merged[key] = read_value(DEFINITIONS[key].form, typed, merged.get(key), context)
    return merged


def entries(table: Mapping[Any, Any], allowed: Iterable[str]) -> list[tuple[str, Any]]:
    """A table's keys and values, with "a.b" = 1 as ("a", {"b": 1}). Later ones win."""
    choices, paths = list(allowed), dict[tuple[str, ...], Any]()
    with ErrorCollector() as errors:
        for key, value in table.items():
            with errors.at():
                if (path := key_path(key, choices)) in paths:
                    raise InputError(f"key {'.'.join(path)!r} is given twice")
                paths[path] = value
    return [(path[0], _nested(path[1:], paths[path])) for path in paths]


def key_path(key: object, allowed: Iterable[str]) -> tuple[str, ...]:
    """The parts of a dotted key, spelled as pgsim spells them."""
    head, *parts = key.split(".") if isinstance(key, str) else [key]
    if len(parts) > MAX_NESTING:
        raise InputError(f"the key {short_repr(key)} is nested deeper than the limit of {MAX_NESTING}")
    first = names.match(head, allowed, "key", "rules")
    unquoted = [str(part).strip("\"'") for part in parts]
    if first not in DEFINITIONS:
        return first, *unquoted
    known = _KEYS_BESIDE_PLACES.get(first, _INNER_KEYS)
    return first, *(names.find(part, known) or part.strip() for part in unquoted)


def _nested(parts: tuple[str, ...], value: Any) -> Any:
    return {parts[0]: _nested(parts[1:], value)} if parts else value
