"""Reads a described set-up back through the checks that made it, as the file may have been edited since."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import playable, validation, zones
from pgsim.loading.boards import CITIES, LINKS, build_board, change_tolls
from pgsim.loading.catalogue import EDITIONS, MAPS, PRESETS
from pgsim.loading.editions import Edition, load_edition
from pgsim.loading.house_rules import read_house_rules
from pgsim.loading.maps import load_map
from pgsim.loading.overlay import Layer, overlay
from pgsim.loading.strategy import resolve_strategy
from pgsim.loading.values import parse_int
from pgsim.model import limits
from pgsim.model.board import Board
from pgsim.model.frozen import FrozenDict
from pgsim.model.network import NetworkReference
from pgsim.model.rules import Rules
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.model.user_class import UserClass


def setup_from_description(described: Mapping[str, Any]) -> Setup:
    """The set-up that `Setup.describe` described. None of the user's files is read or run."""
    try:
        return _setup(json.dumps(described))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"the stored set-up is damaged ({type(error).__name__}: {error})") from None


@lru_cache(maxsize=1024)  # a run reads each cell several times, and the checks are slow
def _setup(text: str) -> Setup:
    described = json.loads(text)
    players = parse_int(described["players"], "players", limits.MIN_PLAYERS, limits.MAX_PLAYERS)
    edition = load_edition(EDITIONS.path(described["base_edition"]), None)
    board = _board(json.dumps(described["board"]))
    typed = {key: value for key, value in described["rules"].items() if key != "fuels"}
    typed["plants"] = [dict(plant) for plant in described["plants"]]
    newer = _newer_rules(described, edition)
    values = overlay({**edition.values(players), **newer}, Layer(typed), players, edition.fuels)
    rules, plants = validation.validate_rules(
        values, edition.fuels, players, board, range(limits.MAX_PLANT_NUMBER + 1)
    )
    valid = tuple(zones.named_zone(board, zone) for zone in described["zones"])
    strategies = tuple(_strategy(each, players) for each in described["strategies"])
    if not 0 < len(valid) <= limits.MAX_ZONES or len(strategies) != players:
        raise InputError("it has the wrong number of zones or seats")
    edition_name, map_name, base = (described[key] for key in ("edition", "map", "base_edition"))
    house_rules = read_house_rules(described.get("house_rules"), with_files=True)
    setup = Setup(edition_name, map_name, players, rules, board, plants, valid, strategies, base, house_rules)
    if playable.with_playable_zones(setup) is not setup:
        raise InputError("it has a zone that cannot be played")
    return setup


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
    name, kind, python = described["name"], described["kind"], described["python"]
    player = python and UserClass(python["class_name"], python["digest"], python["path"])
    parameters = {**_default_parameters(name, kind, players), **described["parameters"]}
    return Strategy(name, kind, FrozenDict(parameters), player, _network(described))


def _network(described: Mapping[str, Any]) -> NetworkReference | None:
    if (digest := described.get("network")) is None:
        return None
    if not re.fullmatch("[0-9a-f]{16}", digest):  # it becomes a file's name
        raise ValueError("a network's digest")
    file = described.get("network_file")
    return NetworkReference((), (), b"", file and str(file), digest)


@lru_cache(maxsize=64)
def _default_parameters(name: str, kind: str, players: int) -> Mapping[str, int]:
    like = {"like": name} if name in PRESETS.names() else {}
    return resolve_strategy({**like, "kind": kind}, players).parameters


@lru_cache(maxsize=64)  # most cells of a study share a board
def _board(text: str) -> Board:
    described = json.loads(text)
    sites, regions = described["sites"], described["regions"]
    cities = [[city, region, *sites.get(city, ())] for region in regions for city in regions[region]]
    board = build_board(
        described["name"], CITIES.rows(cities, "cities"), LINKS.rows(described["links"], "links")
    )
    return change_tolls(board, described.get("tolls", {}))
