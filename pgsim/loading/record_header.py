"""The header of a game record: a shipped edition and map, and whatever differs from them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.boards import LINKS, build_board, region_rows
from pgsim.loading.catalogue import DECKS, EDITIONS, MAPS
from pgsim.loading.editions import load_edition
from pgsim.loading.maps import GameMap, load_map
from pgsim.loading.overlay import Values
from pgsim.loading.values import as_table, error_context, short_repr
from pgsim.model.frozen import as_json
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.plant import Plant
from pgsim.model.rules import DEFINITIONS, Rules
from pgsim.model.setup import Setup


def record_header(setup: Setup) -> dict[str, Any]:
    """The keys of a game record that say what is played. Reading them needs none of the user's files."""
    edition, players, board = setup.base_edition, setup.players, setup.board
    shipped = load_map(board.name, None) if board.name in MAPS.names() else None
    base = load_edition(edition, None).values(players, shipped)
    changes = _rule_changes(base, setup.rules, players) | _plant_changes(base, setup.plants)
    header = {"edition": edition, "map": board.name, "players": players, "rules": changes}
    if shipped is None or (shipped.board.regions, shipped.board.links) != (board.regions, board.links):
        header["board"] = {"regions": as_json(board.regions), "links": as_json(board.links)}
    return header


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
    return names.match(record["edition"], EDITIONS.names(), "edition"), _read_map(record), rules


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
    return replace(load_map(shipped, None), board=board) if shipped else GameMap(board)


def _rule_changes(base: Values, rules: Rules, players: int) -> dict[str, Any]:
    changes = {}
    before, now = as_json({key: base[key] for key in vars(rules) if key in base}), as_json(rules)
    before["trust"] = before["trust"] and players == 2
    del before["plants_out"]
    for key, old in before.items():
        new = now[key]
        if isinstance(new, dict) and key != "north":  # tables by fuel merge, but north is given whole
            new = {fuel: entry for fuel, entry in new.items() if entry != old.get(fuel)} or old
        if new != old:
            changes[key] = new
    for market in (changes, changes.get("north") or {}):
        if "refill" in market:  # a record has a row for each player count
            market["refill"] = {
                fuel: [list(row) for _ in PLAYER_COUNTS] for fuel, row in market["refill"].items()
            }
    return changes


def _plant_changes(base: Values, plants: Sequence[Plant]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    deck = set(base["plants"])
    if changed := {str(plant.number): list(plant.figures) for plant in plants if plant not in deck}:
        changes["plant_changes"] = changed
    out = {plant.number for plant in deck} - {plant.number for plant in plants}
    if out != set(base["plants_out"]):
        changes["plants_out"] = sorted(out)
    return changes
