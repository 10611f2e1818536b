"""Reads a described set-up back through the checks that made it, as the file may have been edited since."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import playable, zones
from pgsim.loading.boards import CITIES, LINKS, build_board
from pgsim.loading.catalogue import EDITIONS, MAPS, PRESETS
from pgsim.loading.editions import Edition, load_edition
from pgsim.loading.maps import load_map
from pgsim.loading.overlay import Layer, overlay
from pgsim.loading.strategy import Strategy, resolve_strategy
from pgsim.loading.values import whole
from pgsim.model import limits
from pgsim.model.board import Board
from pgsim.model.frozen import FrozenDict
from pgsim.model.rules import Rules


def read_parts(described: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a Setup."""
    players = whole(described["players"], "players", limits.MIN_PLAYERS, limits.MAX_PLAYERS)
    edition = load_edition(EDITIONS.path(described["base_edition"]), None)
    board = _board(json.dumps(described["board"]))
    typed = {key: value for key, value in described["rules"].items() if key != "fuels"}
    typed["plants"] = [dict(plant) for plant in described["plants"]]
    newer = _newer_rules(described, edition)
    values = overlay({**edition.values(players), **newer}, Layer(typed), players, edition.fuels)
    rules, plants = playable.settle(values, edition.fuels, players, board, range(limits.MAX_PLANT_NUMBER + 1))
    valid = tuple(zones.named_zone(board, zone) for zone in described["zones"])
    for zone in valid:
        playable.check_zone(rules, players, board, zone)
    strategies = tuple(_strategy(each, players) for each in described["strategies"])
    if not 0 < len(valid) <= limits.MAX_ZONES or len(strategies) != players:
        raise InputError("it has the wrong number of zones or seats")
    parts = {"players": players, "rules": rules, "board": board, "plants": plants, "zones": valid}
    return (
        parts
        | {"strategies": strategies}
        | {key: described[key] for key in ("edition", "map", "base_edition")}
    )


def _newer_rules(described: Mapping[str, Any], edition: Edition) -> dict[str, Any]:
    """Rules that the description lacks, as a shipped map sets them. Otherwise the edition's values stand.

    What ships never plays other games than it did, so these are the values that give the old games.
    """
    newer = Rules.__annotations__.keys() - described["rules"].keys()
    if not newer or described["map"] not in MAPS.names():
        return {}
    values = edition.values(described["players"], load_map(described["map"], None))
    return {key: value for key, value in values.items() if key in newer}


def _strategy(described: Mapping[str, Any], players: int) -> Strategy:
    """A stored strategy. A parameter that it lacks is that of the preset of its name, or else of its kind."""
    stored = Strategy.from_description(described)
    defaults = _default_parameters(stored.name, stored.kind, players)
    return replace(stored, parameters=FrozenDict({**defaults, **stored.parameters}))


@lru_cache(maxsize=64)
def _default_parameters(name: str, kind: str, players: int) -> Mapping[str, int]:
    like = {"like": name} if name in PRESETS.names() else {}
    return resolve_strategy({**like, "kind": kind}, players).parameters


@lru_cache(maxsize=64)  # most cells of a study share a board
def _board(text: str) -> Board:
    described = json.loads(text)
    sites, regions = described["sites"], described["regions"]
    cities = [[city, region, *sites.get(city, ())] for region in regions for city in regions[region]]
    return build_board(
        described["name"], CITIES.rows(cities, "cities"), LINKS.rows(described["links"], "links")
    )
