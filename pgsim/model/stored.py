"""Reads a described set-up back through the checks that made it, as the file may have been edited since."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pgsim.errors import InputError
from pgsim.files.values import whole
from pgsim.model import limits, playable, zones
from pgsim.model.board import Board
from pgsim.model.boardfile import CITIES, LINKS, build_board
from pgsim.model.editions import load_edition
from pgsim.model.library import EDITIONS
from pgsim.model.overlay import Layer, overlay
from pgsim.model.strategy import Strategy


def read_parts(described: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a Setup."""
    players = whole(described["players"], "players", limits.MIN_PLAYERS, limits.MAX_PLAYERS)
    edition = load_edition(EDITIONS.path(described["base_edition"]), None)
    board = _board(json.dumps(described["board"]))
    typed = {key: value for key, value in described["rules"].items() if key != "fuels"}
    typed["plants"] = [dict(plant) for plant in described["plants"]]
    # A rule that is newer than the description has the edition's value.
    values = overlay(edition.values(players), Layer(typed), players, edition.fuels)
    rules, plants = playable.settle(values, edition.fuels, players, board, range(limits.MAX_PLANT_NUMBER + 1))
    valid = tuple(zones.named_zone(board, zone) for zone in described["zones"])
    for zone in valid:
        playable.check_zone(rules, players, board, zone)
    strategies = tuple(map(Strategy.from_description, described["strategies"]))
    if not 0 < len(valid) <= limits.MAX_ZONES or len(strategies) != players:
        raise InputError("it has the wrong number of zones or seats")
    parts = {"players": players, "rules": rules, "board": board, "plants": plants, "zones": valid}
    return (
        parts
        | {"strategies": strategies}
        | {key: described[key] for key in ("edition", "map", "base_edition")}
    )


@lru_cache(maxsize=64)  # most cells of a study share a board
def _board(text: str) -> Board:
    described = json.loads(text)
    sites, regions = described["sites"], described["regions"]
    cities = [[city, region, *sites.get(city, ())] for region in regions for city in regions[region]]
    return build_board(
        described["name"], CITIES.rows(cities, "cities"), LINKS.rows(described["links"], "links")
    )
