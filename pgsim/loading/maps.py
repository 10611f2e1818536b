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
from pgsim.loading.values import (
    ErrorCollector,
    as_list,
    as_table,
    as_text,
    error_context,
    is_list,
    short_repr,
)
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
    return GameMap(build_board(MAPS.name_of(Path(f"{name}.csv")), city_rows, link_rows))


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
        board = errors.read(_board, table, name, folder)
        description = errors.read(as_text, table.get("description", ""), "description")
        sources = errors.read(as_text, table.get("sources", ""), "sources")
        editions = [
            errors.read(names.match, e, EDITIONS.names(), "edition")
            for e in as_list(table.get("editions", []))
        ]
        general, by_edition = {}, {}
        for key, value in as_table(table.get("rules", {}), "rules").items():
            with errors.at():
                if edition := names.find(key, EDITIONS.names()):
                    by_edition[edition] = Layer(as_table(value, f"rules.{edition}"), origin, folder)
                    entries(value, DEFINITIONS)  # a misspelt key is refused even while another edition plays
                else:
                    key_path(key, (*DEFINITIONS, *EDITIONS.names()))
                    general[key] = value
    return GameMap(board, description, sources, tuple(editions), Layer(general, origin, folder), by_edition)


def _board(table: Mapping[Any, Any], name: str, folder: Path | None) -> Board:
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
        return change_tolls(board, table.get("tolls", {}))


def _rows(sheet: sheets.Sheet, table: Mapping[str, Any], key: str, folder: Path | None) -> list[sheets.Row]:
    value = table.get(key, [])
    return (
        sheet.read(resolve_path(value, folder)) if isinstance(value, str | Path) else sheet.rows(value, key)
    )
