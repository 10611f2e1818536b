"""The header of a game record: a shipped edition and map, and whatever differs from them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.boards import LINKS, build_board, change_tolls, region_rows
from pgsim.loading.catalogue import DECKS, EDITIONS, MAPS
from pgsim.loading.editions import load_edition
from pgsim.loading.maps import GameMap, load_map
from pgsim.loading.overlay import Values
from pgsim.loading.values import as_list, as_table, error_context, short_repr
from pgsim.model.board import Board, Zone
from pgsim.model.forms import MARKET_TABLES
from pgsim.model.frozen import as_json
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.plant import FIGURES, by_number
from pgsim.model.rules import DEFINITIONS, Rules
from pgsim.model.setup import Setup

_GONE = {"extra_burn": 0}  # what stands for an entry that a table loses, if not null


def record_header(setup: Setup, zone: Zone | None = None) -> dict[str, Any]:
    """The keys of a game record that say what is played. Reading them needs none of the user's files.

    `zone` is the game's. It matters only where a plant is both regional and changed by the user.
    """
    edition, players, board = setup.base_edition, setup.players, setup.board
    shipped = load_map(board.name, None) if board.name in MAPS.names() else None
    base = load_edition(edition, None).values(players, shipped)
    changes = _rule_changes(base, setup.rules, players) | _regional_changes(base, setup.rules)
    changes |= _plant_changes(base, setup, zone or setup.zones[0])
    header = {"edition": edition, "map": board.name, "players": players, "rules": changes}
    if shipped is None or _described(shipped.board) != _described(board):
        header["board"] = _described(board)
    if setup.house_rules:
        header["house_rules"] = [rule.as_recorded() for rule in setup.house_rules]
    return header


def _described(board: Board) -> dict[str, Any]:
    tolls = {"tolls": dict(board.tolls)} if board.tolls else {}
    return {"regions": as_json(board.regions), "links": as_json(board.links), **tolls}


def read_header(record: Mapping[str, Any]) -> tuple[str, GameMap, dict[str, Any]]:
    """A record's shipped edition, its map and its rules. A record never makes pgsim open another file."""
    if missing := [key for key in ("edition", "map", "players", "regions") if key not in record]:
        raise InputError(f"the record has no {missing[0]!r}")
    with error_context("rules"):
        rules = names.match_keys(
            as_table(record.get("rules") or {}, "the value"), DEFINITIONS, "rule", "rules"
        )
        if "plants" in rules:
            rules["plants"] = names.match(rules["plants"], DECKS.names(), "deck")
        if isinstance(regional := rules.get("regional_plants"), Mapping):
            rules["regional_plants"] = {region: _as_rows(plants) for region, plants in regional.items()}
    return names.match(record["edition"], EDITIONS.names(), "edition"), _read_map(record), rules


def _as_rows(plants: object) -> object:
    """In a record a region's plants replace all that the map gives it, as rows do and a table would not."""
    if not isinstance(plants, Mapping):
        return plants
    return [[number, *as_list(figures)] for number, figures in plants.items()]


def _read_map(record: Mapping[str, Any]) -> GameMap:
    if record.get("board") is None:
        return load_map(names.match(record["map"], MAPS.names(), "map"), None)
    shipped = names.find(record["map"], MAPS.names())
    name = shipped or names.new_name(record["map"], "map")
    with error_context("board"):
        table = record["board"]
        if not isinstance(table, Mapping) or not {"regions", "links"} <= table.keys():
            raise InputError(f"it must hold regions and links, not {short_repr(table)}")
        board = build_board(name, region_rows(table["regions"]), LINKS.rows(table["links"], "links"))
        board = change_tolls(board, table.get("tolls"))
    return replace(load_map(shipped, None), board=board) if shipped else GameMap(board)


def _rule_changes(base: Values, rules: Rules, players: int) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    before, now = as_json({key: base[key] for key in vars(rules) if key in base}), as_json(rules)
    before["trust"] = before["trust"] and players == 2
    before |= {key: {f: before[key][f] for f in rules.fuels if f in before[key]} for key in MARKET_TABLES}
    del before["plants_out"], before["regional_plants"]
    for key, old in before.items():
        new = now[key]
        if new != old:
            merges = isinstance(new, dict) and key != "north"  # which is given whole
            changes[key] = _table_changes(old, new, _GONE.get(key)) if merges else new
    for market in (changes, changes.get("north") or {}):
        if "refill" in market:  # a record has a row for each player count
            market["refill"] = {
                fuel: [list(row) for _ in PLAYER_COUNTS] for fuel, row in market["refill"].items()
            }
    return changes


def _table_changes(old: Mapping[str, Any], new: Mapping[str, Any], gone: object) -> dict[str, Any] | None:
    """What makes `new` of `old` when tables merge key by key. None turns a table off."""
    changes = {key: entry for key, entry in new.items() if entry != old.get(key)}
    return (changes | dict.fromkeys(sorted(old.keys() - new.keys()), gone)) if new else None


def _regional_changes(base: Values, rules: Rules) -> dict[str, Any]:
    old = {
        region: {str(number): [plant[figure] for figure in FIGURES] for number, plant in plants.items()}
        for region, plants in base["regional_plants"].items()
    }
    new = {region: by_number(plants) for region, plants in rules.regional_plants.items()}
    return {} if new == old else {"regional_plants": _table_changes(old, new, {})}


def _plant_changes(base: Values, setup: Setup, zone: Zone) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    deck = set(base["plants"])
    # A record's plant_changes override its regional plants, so they must give the zone's version.
    pairs = zip(setup.plants, setup.printed_plants_in(zone), strict=True)
    if changed := by_number(played for plant, played in pairs if plant not in deck):
        changes["plant_changes"] = changed
    out = {plant.number for plant in deck} - {plant.number for plant in setup.plants}
    if out != set(base["plants_out"]):
        changes["plants_out"] = sorted(out)
    return changes
