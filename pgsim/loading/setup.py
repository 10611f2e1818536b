"""Turns the keys of a study's [game], or a game record, into a Setup."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names, playable, validation, zones
from pgsim.loading import record_header as header
from pgsim.loading.boards import change_links, change_tolls
from pgsim.loading.catalogue import resolve_path
from pgsim.loading.editions import Edition, load_edition
from pgsim.loading.house_rules import load_rules, read_house_rules, resolve_house_rules, sets_fields
from pgsim.loading.maps import load_map
from pgsim.loading.names import means_none
from pgsim.loading.overlay import Layer, Values, entries, key_path, overlay
from pgsim.loading.strategy import DEFAULT, resolve_strategy
from pgsim.loading.strategy_names import named_by_file
from pgsim.loading.values import as_list, as_table, error_context, parse_int
from pgsim.model.board import Board, Zone
from pgsim.model.house_rule import HouseRuleSpec
from pgsim.model.limits import MAX_PLAYERS, MIN_PLAYERS
from pgsim.model.rules import DEFINITIONS
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy

DEFAULT_EDITION = "recharged"
DEFAULT_PLAYERS = 4

GAME_KEYS = {
    "edition": "A shipped edition, or a TOML file that starts from one",
    "map": "A shipped map, a TOML file, a workbook, or CSV files of cities and links",
    "players": f"How many play, {MIN_PLAYERS} to {MAX_PLAYERS}",
    "strategies": "One strategy for all seats, or one for each",
    "zone": "The regions to play in; without it, each deal draws a valid zone",
    "links": "Links that are changed or added (links.Essen.Duisburg = 3), or taken away (= false)",
    "tolls": "What a route pays to enter a city (tolls.Essen = 3); false takes tolls away",
    "house_rules": 'Rules in Python, as ["file.py:Class"]; house_rules.Class.field sets a field',
}
KEYS = (*GAME_KEYS, *DEFINITIONS)


Game = Mapping[str, object] | Setup | None  # the keys of a study's [game]


def as_setup(game: Game) -> Setup:
    """The set-up for the `game` argument of an exported function."""
    return game if isinstance(game, Setup) else resolve_setup(as_table(game or {}, "game"), Path.cwd())


def given_keys(game: Game) -> list[str]:
    """The keys that a `game` argument sets, in their usual spelling. A whole set-up has none."""
    return list(map(canonical_key, game)) if isinstance(game, Mapping) else []


def resolve_setup(settings: Mapping[str, object], folder: Path | None = None) -> Setup:
    """The set-up for the keys of a study's [game]. Files that they name are sought in `folder`."""
    typed: dict[str, list[Any]] = {}  # by key: its whole value, then the values of its dotted keys
    for key, value in entries(dict(sorted(settings.items(), key=lambda item: str(item[0]).count("."))), KEYS):
        typed.setdefault(key, []).append(value)
    edition = load_edition(_joined(typed.get("edition", [DEFAULT_EDITION]), "like"), folder)
    if "map" in typed:
        game_map = load_map(_joined(typed["map"], None), folder)
    else:
        game_map = load_map(edition.map, edition.map_folder)
    for key, change in (("links", change_links), ("tolls", change_tolls)):
        for changes in typed.get(key, []):
            with error_context(key):
                game_map = replace(game_map, board=change(game_map.board, changes))
    players = player_count(typed.get("players", [DEFAULT_PLAYERS])[-1])
    named = typed.get("zone", [None])[-1]
    zone = (
        None
        if means_none(named) or names.find(named, ("any", "random"))
        else zones.named_zone(game_map.board, named)
    )
    rules = {key: value for key, value in settings.items() if key_path(key, KEYS)[0] in DEFINITIONS}
    if zone and "regions" not in typed:
        rules["regions"] = len(zone)
    values = overlay(edition.values(players, game_map), Layer(rules, folder=folder), players, edition.fuels)
    if all(values[key] is None for key in zones.ISLAND_RULES):
        game_map.check_connected()
    game = playable.with_playable_zones(_game(edition, game_map.board, players, values, zone))
    strategies = _strategies(typed.get("strategies", [DEFAULT]), players, folder)
    parts = typed.get("house_rules", [])
    inherited = _edition_rules(edition) if all(map(sets_fields, parts)) else []
    house_rules = resolve_house_rules([inherited, *parts], folder)
    return replace(game, strategies=strategies, house_rules=house_rules)


def house_rule_names(settings: Mapping[str, object], folder: Path | None) -> list[str]:
    """The house rules that a [game] with canonical keys plays."""
    if "house_rules" in settings:
        return [rule.name for rule in load_rules(settings["house_rules"], folder)]
    parts = [value for _, value in entries(_under("edition", settings), KEYS)]
    edition = load_edition(_joined(parts or [DEFAULT_EDITION], "like"), folder)
    return [rule.name for rule in _edition_rules(edition)]


def _under(key: str, settings: Mapping[str, object]) -> dict[str, object]:
    return {name: settings[name] for name in sorted(settings) if name.partition(".")[0] == key}


def _edition_rules(edition: Edition) -> list[HouseRuleSpec]:
    with error_context(f"the edition {edition.name}"):
        if sets_fields(edition.house_rules):
            raise InputError('list its house rules, as in house_rules = [{ rule = "tax.py:Tax", rate = 2 }]')
        return load_rules(edition.house_rules, edition.house_rules_folder)


def setup_from_record(record: Mapping[str, Any]) -> Setup:
    """The set-up of a recorded game, in the record's zone, with the robot in every seat."""
    name, game_map, rules = header.read_header(as_table(record, "a record"))
    zone = zones.named_zone(game_map.board, record["regions"])
    if not zone:
        raise InputError("the record names no regions")
    edition, players = load_edition(name, None), player_count(record["players"])
    values = overlay(edition.values(players, game_map), Layer(rules, "rules"), players, edition.fuels)
    game = _game(edition, game_map.board, players, values, zone)
    playable.check_layout(game)
    playable.check_trust_can_start(game, zone)
    return with_named_strategies(
        replace(game, house_rules=read_house_rules(record.get("house_rules"))), ["robot"]
    )


def canonical_key(key: str) -> str:
    """A key of [game], dotted or not, as pgsim spells it. An unknown one is refused."""
    return ".".join(key_path(key, KEYS))


def with_named_strategies(setup: Setup, specs: Sequence[object]) -> Setup:
    """The same game with the strategies that a user named: one for all seats, or one for each."""
    return setup.with_strategies(_seat(specs, setup.players, None))


def _game(edition: Edition, board: Board, players: int, values: Values, zone: Zone | None) -> Setup:
    """A set-up with nobody seated yet, and its zones still to be checked."""
    shipped = [plant.number for plant in load_edition(edition.base, None).values(players)["plants"]]
    rules, plants = validation.validate_rules(values, edition.fuels, players, board, shipped)
    valid = (zone,) if zone else zones.valid_zones(board, rules)
    return Setup(edition.name, board.name, players, rules, board, plants, valid, (), edition.base)


def player_count(value: object) -> int:
    """How many play. Whoever asks for several counts is told how."""
    if re.fullmatch(r"all|\[?[2-6](\s*(-|–|\.\.|to|,)\s*[2-6])+\]?", str(value).strip()):
        raise InputError(
            f"players is one number, not {value}. For several, run a study (see `pgsim new`) "
            "that has players = [3, 4, 5, 6] under [across]"
        )
    return parse_int(value, "players", MIN_PLAYERS, MAX_PLAYERS)


def _joined(parts: Sequence[Any], start_key: str | None) -> object:
    """A value and those of its dotted keys as one table, in which a name stands under `start_key`."""
    first, *others = parts
    if not others:
        return first
    if not isinstance(first, Mapping) and start_key is None:
        raise InputError("a named map has no keys of its own; set links or a rule instead")
    table = dict(first) if isinstance(first, Mapping) else {start_key: first}
    for other in others:
        for key, value in other.items():
            both = isinstance(value, Mapping) and isinstance(table.get(key), Mapping)
            table[key] = _joined([table[key], value], None) if both else value
    return table


def _strategies(parts: Sequence[Any], players: int, folder: Path | None) -> tuple[Strategy, ...]:
    """The seats' strategies. A dotted key, such as strategies.noise, changes them all."""
    if isinstance(parts[0], Mapping):
        specs = [_joined(parts, "like")]
    else:
        specs = [_joined([spec, *parts[1:]], "like") for spec in as_list(parts[0])]
    seats = _seat(specs, players, folder)
    for strategy in seats:
        if any(other.name == strategy.name and other != strategy for other in seats):
            raise InputError(
                f"strategies: two unlike strategies are named {strategy.name!r}; give each a `name`"
            )
    return seats


def _split(spec: object, folder: Path | None) -> Sequence[object]:
    """Commas part strategies, unless they are in the name of a file."""
    if not isinstance(spec, str) or "," not in spec:
        return [spec]
    files = (spec, f"{spec}.toml", spec.rpartition(":")[0] or spec)
    is_file = any(os.path.exists(resolve_path(file, folder)) for file in files)  # noqa: PTH110 (never raises)
    return [spec] if is_file else [part.strip() for part in spec.split(",")]


def _seat(specs: Sequence[object], players: int, folder: Path | None) -> tuple[Strategy, ...]:
    specs = [part for spec in specs for part in _split(spec, folder)]
    if len(specs) not in (1, players):
        raise InputError(
            f"strategies: give one for all seats or one for each of the {players}, not {len(specs)}"
        )
    with error_context("strategies"):
        strategies = [resolve_strategy(spec, players, folder) for spec in specs]
    return tuple(named_by_file(strategies, specs)) * (players // len(specs))
