"""Power plants, and decks of them from TOML, CSV or a workbook."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names, sheets
from pgsim.loading.catalogue import DECKS
from pgsim.loading.values import (
    ErrorCollector,
    as_list,
    as_table,
    error_context,
    is_list,
    parse_int,
    short_repr,
)
from pgsim.model import limits
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import FIGURES, FUEL_FREE, PLANT_KINDS, Plant

SHEET = sheets.Sheet(
    {
        "number": ("plant", "no", "no.", "nr", "plant number"),
        "fuel": ("type", "kind", "resource"),
        "burns": ("burn", "burned", "tokens", "input"),
        "powers": ("power", "powered", "cities", "output"),
    },
    required=4,
    title="plants",
)

PlantChanges = Mapping[int, Mapping[str, Any]]  # by number, any of the figures


def load_deck(spec: object, folder: Path | None) -> tuple[Plant, ...]:
    """A shipped deck, a TOML or CSV file, or a list of rows, in ascending order."""
    if is_list(spec) and len(entries := as_list(spec)) == 1 and isinstance(entries[0], str):
        spec = entries[0]
    if is_list(spec):
        return read_rows(spec)
    path = DECKS.locate(spec, folder)
    return _shipped_deck(path) if DECKS.ships(path) else _read_deck(path)


def read_rows(rows: object) -> tuple[Plant, ...]:
    """The plants of a list of rows, in ascending order."""
    return _deck(_rows(rows))


def plant_number(value: object, what: str = "a plant's number") -> int:
    """The number on a plant card."""
    return parse_int(value, what, 1, limits.MAX_PLANT_NUMBER)


def read_changes(value: object, old: PlantChanges) -> PlantChanges:
    """Earlier changes with these on top: by number, [fuel, burns, powers] or a table of some of them."""
    if is_list(value) and not as_list(value):
        return old
    changes, seen = dict(old), set()
    for key, figures in as_table(value, "the value").items():
        number = plant_number(key)
        with error_context(f"plant {number}"):
            if number in seen:
                raise InputError("listed twice")
            seen.add(number)
            changes[number] = FrozenDict({**old.get(number, {}), **_read_figures(figures)})
    return FrozenDict(changes)


def changed_deck(
    deck: Iterable[Plant], changes: PlantChanges, key: str = "plant_changes"
) -> tuple[Plant, ...]:
    """A deck with plants changed or added."""
    plants = {plant.number: plant for plant in deck}
    for number, change in changes.items():
        figures = dict(zip(FIGURES, plants[number].figures, strict=True)) if number in plants else {}
        if change.get("fuel") in FUEL_FREE:
            figures["burns"] = 0
        with error_context(f"{key}: plant {number}"):
            if len(figures := figures | dict(change)) < len(FIGURES):
                raise InputError("it is not in the deck, so it needs all of fuel, burns and powers")
            plants[number] = _plant(number, figures)
    return tuple(plants[number] for number in sorted(plants))


def _read_deck(path: Path) -> tuple[Plant, ...]:
    if path.suffix.lower() in sheets.SUFFIXES:
        return _deck(SHEET.read(path))
    table = DECKS.read(path)
    with error_context(path):
        return _deck(_rows(names.match_keys(table, ("description", "plants")).get("plants", [])))


_shipped_deck = cache(_read_deck)


def _rows(value: object) -> list[sheets.Row]:
    if isinstance(value, Mapping):  # by number, like plant_changes
        value = [
            {"number": number, **figures} if isinstance(figures, Mapping) else [number, *as_list(figures)]
            for number, figures in value.items()
        ]
    return SHEET.rows(value, "plants")


def _deck(rows: Iterable[sheets.Row]) -> tuple[Plant, ...]:
    plants: dict[int, Plant] = {}
    with ErrorCollector() as errors:
        for place, cells in rows:
            with errors.at(place):
                number = plant_number(cells["number"])
                if number in plants:
                    raise InputError(f"plant {number} is listed twice")
                figures = {figure: cells[figure] for figure in FIGURES}
                if figures["burns"] in ("", "-") and names.find(figures["fuel"], FUEL_FREE):
                    figures["burns"] = 0
                plants[number] = _plant(number, _read_figures(figures))
    if not plants:
        raise InputError("the deck has no plants")
    return tuple(plants[number] for number in sorted(plants))


def _read_figures(value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        value = value.split(",") if isinstance(value, str) else value
        if len(as_list(value)) != len(FIGURES):
            raise InputError(
                f"give [fuel, burns, powers] or a table of some of them, not {short_repr(value)}"
            )
        value = dict(zip(FIGURES, as_list(value), strict=True))
    figures = names.match_keys(value, FIGURES)
    if "fuel" in figures:
        figures["fuel"] = names.match(figures["fuel"], PLANT_KINDS, "fuel")
    for figure, most in (("burns", limits.MAX_BURNS), ("powers", limits.MAX_POWERS)):
        if figure in figures:
            figures[figure] = parse_int(figures[figure], figure, 0, most)
    return figures


def _plant(number: int, figures: Mapping[str, Any]) -> Plant:
    plant = Plant(number, **figures)
    if plant.fuel in FUEL_FREE and plant.burns:
        raise InputError(f"{plant.fuel} plants burn nothing, so burns must be 0, not {plant.burns}")
    if plant.fuel not in FUEL_FREE and not plant.burns:
        raise InputError(f"{plant.fuel} plants burn at least 1; one that burns nothing is eco or fusion")
    return plant
