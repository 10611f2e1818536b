"""Shipped editions, maps and decks as files for the user to start from."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple
from typing import Any

from pgsim.loading.boards import LINKS
from pgsim.loading.catalogue import DECKS, MAPS
from pgsim.loading.editions import load_edition
from pgsim.loading.maps import load_map
from pgsim.loading.plants import SHEET, load_deck
from pgsim.loading.rule_sheets import RULES
from pgsim.model.board import Board
from pgsim.model.forms import STEPS
from pgsim.model.frozen import leaves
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
    """A map as CSV text: "cities", "links" and, if it has any, "rules"."""
    game_map = load_map(name, None)
    board, typed = game_map.board, dict(game_map.rules.typed)
    spaces = typed.pop("city_spaces", {})
    typed |= {edition: layer.typed for edition, layer in game_map.edition_rules.items()}
    files = {"cities": _cities_sheet(board, spaces), "links": _csv(LINKS.headings, board.links)}
    rules = [(".".join(path), as_toml(value)) for path, value in leaves(typed)]
    return files | ({"rules": _csv(RULES.headings, rules)} if rules else {})


def _cities_sheet(board: Board, spaces: Mapping[str, Sequence[Sequence[int]]]) -> str:
    """The columns of tolls and of spaces are left out where they would be empty."""
    header = ["city", "region", "latitude", "longitude", *["toll"] * bool(board.tolls), *STEPS * bool(spaces)]
    rows = []
    for region, cities in board.regions.items():
        for city in cities:
            toll = [board.tolls.get(city, 0)] * bool(board.tolls)
            costs = [" + ".join(map(str, step)) or "none" for step in spaces.get(city, ())]
            rows.append([city, region, *board.sites[city], *toll, *costs])
    return _csv(header, (row + [""] * (len(header) - len(row)) for row in rows))


def deck_sheet(name: str) -> str:
    """A deck as CSV text."""
    return _csv(SHEET.headings, map(astuple, load_deck(name, None)))


def deck_name(plants: Sequence[Plant]) -> str:
    """The shipped deck that has all these plants, or "own"."""
    return next((name for name in DECKS.names() if set(plants) <= set(load_deck(name, None))), "own")


def as_toml(value: Any) -> str:
    """A rule's value on one line, as a study file would give it. (tomli_w gives each list entry a line.)"""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_as_key(key)} = {as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list) and any(isinstance(item, Mapping) for item in value):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(False if value is None else value, ensure_ascii=False)


def _as_key(key: object) -> str:
    return str(key) if re.fullmatch("[A-Za-z0-9_-]+", str(key)) else as_toml(key)


def _by_count(values: Sequence[Any]) -> str:
    return as_toml(values[0] if len(set(values)) == 1 else values)


def _csv(header: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel misreads accents
    csv.writer(text, lineterminator="\n").writerows([list(header), *rows])
    return text.getvalue()
