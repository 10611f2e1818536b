"""Maps: a board with the rules that go with it, from TOML, a workbook, or CSV files of cities and links."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import names, sheets
from pgsim.loading.boards import CITIES, LINKS, build_board, change_tolls, region_rows
from pgsim.loading.catalogue import EDITIONS, MAPS, resolve_path
from pgsim.loading.overlay import Layer, entries, key_path
from pgsim.loading.rule_sheets import RULES, read_rules, spaces_of
from pgsim.loading.values import (
    ErrorCollector,
    as_list,
    as_table,
    as_text,
    error_context,
    is_list,
    short_repr,
)
from pgsim.loading.zones import ISLAND_RULES, check_connected
from pgsim.model.board import Board
from pgsim.model.rules import DEFINITIONS

_KEYS = ("name", "description", "sources", "editions", "cities", "regions", "links", "tolls", "rules")
_HALF = re.compile("cities|links", re.IGNORECASE)


@dataclass(frozen=True)
class GameMap:
    """A board, the editions that it is for, and its own rules."""

    board: Board
    description: str = ""
    sources: str = ""
    editions: tuple[str, ...] = ()  # shipped names; none means any
    rules: Layer = field(default_factory=Layer)
    edition_rules: Mapping[str, Layer] = field(default_factory=dict)

    def check_connected(self) -> None:
        """A map in several parts lacks a link, unless it has a rule that is meant for islands."""
        typed = [pair for layer in (self.rules, *self.edition_rules.values()) for pair in layer.typed.items()]
        if not any(names.find(key, ISLAND_RULES) and not names.means_none(value) for key, value in typed):
            with error_context(self.rules.origin):
                check_connected(self.board, self.board.regions, f"the map {self.board.name}")


def load_map(spec: object, folder: Path | None) -> GameMap:
    """A shipped map, a TOML file, CSV files of cities and links (or their folder), or a table in place."""
    if isinstance(spec, Mapping):
        with error_context("map"):
            return _from_table(spec, "own", "map", folder)
    specs = as_list(spec)
    if len(specs) == 2 and all(_is_sheet(entry) for entry in specs):
        cities, links = sorted(
            (resolve_path(e, folder) for e in specs), key=lambda p: "links" in p.name.lower()
        )
        return _from_sheets(cities, links)
    if len(specs) != 1 or is_list(specs[0]):
        raise InputError(f"map must be one name or file, or [cities.csv, links.csv], not {short_repr(spec)}")
    path = MAPS.locate(specs[0], folder)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        return _from_sheets(resolve_path("cities.csv", path), resolve_path("links.csv", path))
    if _is_sheet(path):
        halves = [resolve_path(_HALF.sub(half, path.name), path.parent) for half in ("cities", "links")]
        if path.suffix.lower() in sheets.WORKBOOKS and not all(half.exists() for half in halves):
            return _from_sheets(path, path)
        if not _HALF.search(path.name) and path.suffix.lower() not in sheets.WORKBOOKS:
            raise InputError(f'{path}: a map in CSV is two files; give map = ["cities.csv", "links.csv"]')
        return _from_sheets(*halves)
    return _shipped_map(path) if MAPS.ships(path) else _read_map(path)


def _is_sheet(spec: object) -> bool:
    return isinstance(spec, str | Path) and str(spec).strip().lower().endswith(sheets.SUFFIXES)


def _from_sheets(cities: Path, links: Path) -> GameMap:
    with ErrorCollector() as errors:
        city_rows, link_rows = errors.read(CITIES.read, cities), errors.read(LINKS.read, links)
    name = _HALF.sub("", cities.stem).strip(" -_.") or cities.resolve().parent.name or "own"
    board = build_board(MAPS.name_of(Path(f"{name}.csv")), city_rows, link_rows)
    path = _rules_beside(cities)
    typed = read_rules(path) if path else {}
    with error_context(path):
        layers = _layers(spaces_of(city_rows), typed, str(path or cities), cities.parent)
    return GameMap(board, "", "", (), *layers)


def _rules_beside(cities: Path) -> Path | None:
    """NAME-rules.csv beside NAME-cities.csv, or the cities' own workbook, if it has rules."""
    beside = resolve_path(_HALF.sub("rules", cities.name), cities.parent)
    places = [beside] * (beside != cities and beside.exists())
    places += [cities] * (cities.suffix.lower() in sheets.WORKBOOKS)
    return next(filter(RULES.is_in, places), None)


def _read_map(path: Path) -> GameMap:
    table = MAPS.read(path)
    with error_context(path):
        return _from_table(table, MAPS.name_of(path), str(path), path.parent)


_shipped_map = cache(_read_map)


def _from_table(typed: Mapping[Any, Any], name: str, origin: str, folder: Path | None) -> GameMap:
    with ErrorCollector() as errors:
        errors.read(names.match_keys, typed, _KEYS)
        # What a misspelt key holds is checked too, as what it probably is.
        table = {names.nearest(key, _KEYS): value for key, value in typed.items()}
        if "name" in table:
            name = errors.read(MAPS.own_name, table["name"]) or name
        board, spaces = errors.read(_board, table, name, folder) or (Board(name, {}, ()), {})
        description = errors.read(as_text, table.get("description", ""), "description")
        sources = errors.read(as_text, table.get("sources", ""), "sources")
        editions = [
            errors.read(names.match, e, EDITIONS.names(), "edition")
            for e in as_list(table.get("editions", []))
        ]
        rules = table.get("rules", {})
        rules = read_rules(resolve_path(rules, folder)) if _is_sheet(rules) else as_table(rules, "rules")
        layers = _layers(spaces, rules, origin, folder)
    return GameMap(board, description, sources, tuple(editions), *layers)


def _layers(
    spaces: Mapping[str, Any], rules: Mapping[Any, Any], origin: str, folder: Path | None
) -> tuple[Layer, dict[str, Layer]]:
    """The rules for every edition, with the spaces of the rows of cities, and those for single editions."""
    general, by_edition = dict(spaces), dict[str, dict[Any, Any]]()
    with ErrorCollector() as errors:
        for key, value in rules.items():
            with errors.at():
                head, _, rest = str(key).partition(".")
                if edition := names.find(head, EDITIONS.names()):
                    own = {rest: value} if rest else as_table(value, f"rules.{edition}")
                    entries(own, DEFINITIONS)  # a misspelt key is refused even while another edition plays
                    by_edition.setdefault(edition, {}).update(own)
                else:
                    key_path(key, (*DEFINITIONS, *EDITIONS.names()))
                    general[key] = value
    return Layer(general, origin, folder), {e: Layer(own, origin, folder) for e, own in by_edition.items()}


def _board(table: Mapping[Any, Any], name: str, folder: Path | None) -> tuple[Board, dict[str, Any]]:
    """The board, and the rules that its rows of cities hold."""
    with ErrorCollector() as errors:
        if "links" not in table or not {"cities", "regions"} & table.keys():
            errors.messages.append("a map needs `links`, and either `cities` or `regions`")
        if "cities" in table and "regions" in table:
            errors.messages.append("a map needs either `cities` or `regions`, not both; delete `regions`")
        if "cities" in table:
            cities = errors.read(_rows, CITIES, table, "cities", folder)
        else:
            cities = errors.read(region_rows, table.get("regions", {}))
        links = errors.read(_rows, LINKS, table, "links", folder)
    board = build_board(name, cities, links)
    with error_context("tolls"):
        board = change_tolls(board, table.get("tolls", {}))
    return board, spaces_of(cities)


def _rows(sheet: sheets.Sheet, table: Mapping[str, Any], key: str, folder: Path | None) -> list[sheets.Row]:
    value = table.get(key, [])
    return (
        sheet.read(resolve_path(value, folder)) if isinstance(value, str | Path) else sheet.rows(value, key)
    )
