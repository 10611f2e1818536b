"""What `pgsim list` shows and exports: for each kind, entries with at least a name and a meaning."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pgsim.errors import InputError
from pgsim.loading import export
from pgsim.loading.catalogue import DECKS, EDITIONS, MAPS, PRESETS, Catalogue
from pgsim.loading.editions import load_edition
from pgsim.loading.maps import load_map
from pgsim.loading.plants import load_deck
from pgsim.loading.setup import GAME_KEYS
from pgsim.loading.sheets import WORKBOOKS
from pgsim.loading.strategy import DEFAULT, parameters, resolve_strategy
from pgsim.loading.text import read_text, read_toml, write_text
from pgsim.model.forms import SWITCH
from pgsim.model.frozen import as_json
from pgsim.model.plant import by_number
from pgsim.model.rules import DEFINITIONS
from pgsim.model.setup import Setup
from pgsim.report.document import Document, Listing, Paragraph
from pgsim.study.shipped import files_beside, shipped_studies

Entry = dict[str, Any]

_SHOWN = ("name", "group", "kind", "map", "cities", "value", "smallest_effect", "meaning")
_WIDEST_VALUE = 16  # `pgsim list rules NAME` shows all of it


def list_document(entries: Sequence[Entry]) -> Document:
    """A line for each entry."""
    columns = [column for column in _SHOWN if any(column in entry for entry in entries)]
    rows = [[_cell(entry, column) for column in columns] for entry in entries]
    return Document(body=[Listing("", [column.replace("_", " ") for column in columns], rows)])


def entry_document(entry: Entry) -> Document:
    """All of one entry."""
    lines = (f"{key}: {_in_full(key, value)}" for key, value in entry.items())
    return Document(body=[Paragraph("\n".join(lines), "verbatim")])


def _cell(entry: Entry, column: str) -> str:
    value = entry[column]
    if column == "value":
        text = export.as_toml(value)
        return text if len(text) <= _WIDEST_VALUE else f"{text[: _WIDEST_VALUE - 3]}..."
    if column == "meaning" and entry.get("allowed", SWITCH.allowed) != SWITCH.allowed:
        return f"{value.rstrip('.')} ({entry['allowed']})"
    return "" if value is None else str(value)


def _in_full(key: str, value: object) -> object:
    if key != "value" and isinstance(value, list | tuple):
        return ", ".join(export.as_toml(item) if isinstance(item, dict) else item for item in value)
    return export.as_toml(value) if key == "value" else value


def _edition(spec: str, _: Setup) -> Entry:
    edition = load_edition(spec, None)
    return {"name": edition.name, "map": edition.map, "meaning": edition.description}


def _map(spec: str, _: Setup) -> Entry:
    game_map = load_map(spec, None)
    game_map.check_connected()
    return {
        "name": game_map.board.name,
        "cities": len(game_map.board.cities),
        "meaning": game_map.description,
        "editions": game_map.editions,
        "regions": list(game_map.board.regions),
        "sources": game_map.sources,
        "rules": list(dict.fromkeys(str(key).partition(".")[0] for key in game_map.rules.typed)),
    }


def _deck(spec: str, _: Setup) -> Entry:
    return {"name": spec, "meaning": _description(DECKS, spec), "plants": as_json(load_deck(spec, None))}


def _strategy(spec: str, game: Setup) -> Entry:
    kind = resolve_strategy(spec, game.players).kind
    return {"name": spec, "kind": kind, "meaning": _description(PRESETS, spec)}


def _study(spec: str, _: Setup) -> Entry:
    from pgsim.study.spec import Study

    return {"name": spec, "meaning": Study(spec).title}


def _rules(game: Setup) -> list[Entry]:
    values = {"edition": game.edition, "map": game.map, "players": game.players, "strategies": DEFAULT}
    values |= {
        "zone": "any",
        "house_rules": [],
        "links": {},
        "plant_changes": {},
        "plants": export.deck_name(game.plants),
    }
    regional = {region: by_number(plants) for region, plants in game.rules.regional_plants.items()}
    values |= as_json(game.rules) | {"regional_plants": regional, "tolls": dict(game.board.tolls)}
    entries = [{"name": key, "meaning": meaning, "value": values[key]} for key, meaning in GAME_KEYS.items()]
    return entries + [
        {"name": key, "meaning": meaning, "value": values[key], "allowed": form.allowed}
        for key, (form, meaning) in DEFINITIONS.items()
    ]


def _parameters(game: Setup) -> list[Entry]:
    values = resolve_strategy(DEFAULT, game.players).parameters
    return [
        asdict(p) | {"value": values[p.name], "allowed": f"{p.low:,} to {p.high:,} {p.unit}".strip()}
        for p in parameters().values()
    ]


def _metrics(_: Setup) -> list[Entry]:
    from pgsim.study.metrics.builtin import catalogue

    return [{"name": row.pop("metric"), **row} for row in catalogue().to_dicts()]


def _studies(_: Setup) -> list[Entry]:
    return [{"name": name, "meaning": read_toml(path)["title"]} for name, path in shipped_studies().items()]


def _description(shelf: Catalogue, spec: str) -> str:
    return " ".join(shelf.read(shelf.path(spec))["description"].split()) if spec in shelf.names() else ""


# The entry of one shipped name, or of a file of the user's.
ENTRY = {"editions": _edition, "maps": _map, "plants": _deck, "strategies": _strategy, "studies": _study}
KINDS: Mapping[str, Callable[[Setup], list[Entry]]] = {
    "editions": lambda game: [_edition(name, game) for name in EDITIONS.names()],
    "maps": lambda game: [_map(name, game) for name in MAPS.names()],
    "plants": lambda game: [_deck(name, game) for name in DECKS.names()],
    "rules": _rules,
    "strategies": lambda game: [_strategy(name, game) for name in PRESETS.names()],
    "parameters": _parameters,
    "metrics": _metrics,
    "studies": _studies,
}
# The kinds whose entries are files, and the TOML text of each by name.
FILES: Mapping[str, Callable[[str], str]] = {
    "editions": export.edition_toml,
    "maps": lambda name: read_text(MAPS.path(name)),
    "plants": lambda name: read_text(DECKS.path(name)),
    "strategies": lambda name: read_text(PRESETS.path(name)),
    "studies": lambda name: read_text(shipped_studies()[name]),
}


def export_files(kind: str, name: str, to: Path) -> list[str]:
    """Write a shipped file for the user to edit, never over another, and return the names written."""
    if to.suffix.lower() in (*WORKBOOKS, ".json"):
        raise InputError(f"pgsim exports TOML, or a map or a deck as CSV, but not {to.suffix}.")
    if to.suffix.lower() != ".csv":
        files = {to if to.suffix else Path(f"{to}.toml"): FILES[kind](name)}
    elif kind == "maps":
        files = {to.with_stem(f"{to.stem}-{half}"): text for half, text in export.map_sheets(name).items()}
    elif kind == "plants":
        files = {to: export.deck_sheet(name)}
    else:
        raise InputError(f"Only maps and plants have a CSV form. Write {to.with_suffix('.toml')} instead.")
    if kind == "studies":
        code = {to.with_name(file.name): file for file in files_beside(shipped_studies()[name])}
        files |= {path: read_text(file) for path, file in code.items() if not path.exists()}
    for path in files:
        if path.exists():
            raise InputError(f"{path} exists already. Choose another name.")
    for path, text in files.items():
        write_text(path, text)
    return [str(path) for path in files]
