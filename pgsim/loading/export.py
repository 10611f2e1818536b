"""Shipped editions, maps and decks as files for the user to start from."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple
from typing import Any

from pgsim.loading.boards import CITIES, LINKS
from pgsim.loading.catalogue import DECKS, MAPS
from pgsim.loading.editions import load_edition
from pgsim.loading.maps import load_map
from pgsim.loading.plants import SHEET, load_deck
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.plant import Plant
from pgsim.model.rules import DEFINITIONS


def edition_toml(name: str) -> str:
    """An edition file that is `like` a shipped one and spells out every rule, so that it plays the same."""
    edition = load_edition(name, None)
    by_count = [v | {"plants": deck_name(v["plants"])} for v in map(edition.values, PLAYER_COUNTS)]
    maps = [load_map(map_name, None) for map_name in MAPS.names()]
    left_to_maps = {key for m in maps if name in m.edition_rules for key in m.edition_rules[name].typed}
    lines = [
        "# Change what you like; a rule that you delete keeps the value that it has in `like`.",
        "# A list of five is for 2 to 6 players. A map's own rules go on top of these.",
        f"like = {as_toml(name)}",
        f"map = {as_toml(edition.map)}",
    ]
    for key, definition in DEFINITIONS.items():
        values: list[Any] = [table[key] for table in by_count]
        lines += ["", f"# {definition.meaning}"]
        if key in left_to_maps:
            lines += [f"# {key} = {_by_count(values)}  # unless it is set here, the map decides"]
        elif isinstance(values[0], Mapping) and values[0]:
            fuels = [fuel for fuel in edition.fuels if fuel in values[0]]
            lines += [f"{key}.{fuel} = {_by_count([value[fuel] for value in values])}" for fuel in fuels]
        else:
            lines += [f"{key} = {_by_count(values)}"]
    return "\n".join(lines) + "\n"


def map_sheets(name: str) -> dict[str, str]:
    """A map's board as CSV text: "cities" and "links"."""
    board = load_map(name, None).board
    cities = [
        (city, region, *board.sites[city]) for region in board.regions for city in board.regions[region]
    ]
    return {"cities": _csv(CITIES.headings, cities), "links": _csv(LINKS.headings, board.links)}


def deck_sheet(name: str) -> str:
    """A deck as CSV text."""
    return _csv(SHEET.headings, map(astuple, load_deck(name, None)))


def deck_name(plants: Sequence[Plant]) -> str:
    """The shipped deck that has all these plants, or "own"."""
    return next((name for name in DECKS.names() if set(plants) <= set(load_deck(name, None))), "own")


def as_toml(value: Any) -> str:
    """A rule's value on one line, as a study file would give it. (tomli_w gives each list entry a line.)"""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {as_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(False if value is None else value, ensure_ascii=False)


def _by_count(values: Sequence[Any]) -> str:
    return as_toml(values[0] if len(set(values)) == 1 else values)


def _csv(header: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel misreads accents
    csv.writer(text, lineterminator="\n").writerows([list(header), *rows])
    return text.getvalue()
