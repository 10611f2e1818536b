"""Editions: a complete set of rules, or changes to another edition's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.catalogue import EDITIONS, MAPS, check_like_depth
from pgsim.loading.maps import GameMap, load_map
from pgsim.loading.overlay import Layer, Values, entries, key_path, overlay
from pgsim.loading.values import as_list, as_text, error_context
from pgsim.model.rules import DEFAULTS, DEFINITIONS

_OWN_KEYS = ("name", "description", "like", "map", "house_rules")


@dataclass(frozen=True)
class Edition:
    """A shipped edition, or the user's own on top of one."""

    name: str
    description: str
    base: str  # the shipped edition that it is, or starts from
    fuels: tuple[str, ...]
    map: object  # where it plays if no map is named
    map_folder: Path | None
    own_layers: tuple[Layer, ...] = ()
    house_rules: object = None  # as typed; they are played unless a game lists its own
    house_rules_folder: Path | None = None

    def plays_on(self, game_map: GameMap) -> bool:
        """Whether the map is for this edition."""
        return not game_map.editions or self.base in game_map.editions

    def values(self, players: int, game_map: GameMap | None = None) -> Values:
        """This edition's rules, overlaid by the map's and then by the map's for this edition."""
        values = dict(_shipped_values(self.base, players))
        layers = self.own_layers
        if game_map is not None:
            if not self.plays_on(game_map):
                raise InputError(
                    f"{self.name}, whose fuels are {', '.join(self.fuels)}, cannot be played on "
                    f"{game_map.board.name}: that map is for {', '.join(game_map.editions)}"
                )
            layers = (*layers, game_map.rules, self._without_own_rules(game_map.edition_rules.get(self.base)))
        for layer in layers:
            values = overlay(values, layer, players, self.fuels)
        return values

    def _without_own_rules(self, layer: Layer | None) -> Layer:
        """A map's rules for the base edition yield to what the user's edition says itself."""
        own = {key_path(key, DEFINITIONS)[0] for mine in self.own_layers for key in mine.typed}
        layer = layer or Layer()
        typed = {key: v for key, v in layer.typed.items() if key_path(key, DEFINITIONS)[0] not in own}
        return replace(layer, typed=typed)


def shipped_pairs() -> list[dict[str, Any]]:
    """Every shipped edition with every shipped map that it plays on, as the keys of a game."""
    return [
        {"edition": edition, "map": board}
        for edition in EDITIONS.names()
        for board in MAPS.names()
        if load_edition(edition, None).plays_on(load_map(board, None))
    ]


def load_edition(spec: object, folder: Path | None, depth: int = 0) -> Edition:
    """A shipped edition, a TOML file, or a table in place."""
    check_like_depth(depth)
    if isinstance(spec, Mapping):
        return _own_edition(Layer(spec, "edition", folder), "own", depth)
    path = EDITIONS.locate(specs[0] if len(specs := as_list(spec)) == 1 else spec, folder)
    if EDITIONS.ships(path):
        return _shipped_edition(path.stem)
    return _own_edition(Layer(EDITIONS.read(path), str(path), path.parent), EDITIONS.name_of(path), depth)


def _own_edition(file: Layer, name: str, depth: int) -> Edition:
    with error_context(file.origin):
        about = names.match_keys({k: v for k, v in file.typed.items() if names.find(k, _OWN_KEYS)}, _OWN_KEYS)
        rules = {key: value for key, value in file.typed.items() if not names.find(key, _OWN_KEYS)}
        entries(rules, (*_OWN_KEYS, *DEFINITIONS))
        if "like" not in about:
            raise InputError(
                f"an edition starts from another: add `like`, one of {', '.join(EDITIONS.names())}"
            )
        name = EDITIONS.own_name(about["name"]) if "name" in about else name
        description = as_text(about.get("description", ""), "description")
        parent = load_edition(about["like"], file.folder, depth + 1)
    if "map" in about:
        parent = replace(parent, map=about["map"], map_folder=file.folder)
    if "house_rules" in about:
        parent = replace(parent, house_rules=about["house_rules"], house_rules_folder=file.folder)
    layers = (*parent.own_layers, replace(file, typed=rules))
    return replace(parent, name=name, description=description, own_layers=layers)


@cache
def _shipped_edition(name: str) -> Edition:
    table = EDITIONS.read(EDITIONS.path(name))
    fuels = tuple(table["fuels"]) if "fuels" in table else _shipped_edition(table["like"]).fuels
    return Edition(name, table["description"], name, fuels, table["map"], None)


@cache
def _shipped_values(name: str, players: int) -> Values:
    table = EDITIONS.read(EDITIONS.path(name))
    inherited = _shipped_values(table["like"], players) if "like" in table else DEFAULTS
    rules = {key: value for key, value in table.items() if key in DEFINITIONS}
    return overlay(inherited, Layer(rules, name), players, _shipped_edition(name).fuels)
