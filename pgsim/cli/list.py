"""pgsim list"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import print_json
from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.text import parse_toml
from pgsim.report.catalogue import ENTRY, FILES, KINDS, Entry, entry_document, export_files, list_document
from pgsim.report.terminal import show
from pgsim.words import joined


def command(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND", help="editions, maps, plants, rules, strategies, parameters, metrics or studies."
        ),
    ],
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="Show just this one in full, or check a file of your own."),
    ] = None,
    to: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write NAME as a TOML file to edit; a map or a deck also as CSV."),
    ] = None,
    edition: options.Edition = None,
    map: options.Map = None,
    players: options.Players = None,
    json: options.Json = False,
) -> None:
    """Show what there is, or export a shipped edition, map, deck, strategy or study as a starting point.

    Rules are shown with their values for --edition, --map and --players, and parameters with those of
    `balanced` for --players.

    Example:
      pgsim list maps
      pgsim list rules --edition original --players 2
      pgsim list maps germany --to my-map.toml
      pgsim list maps my-map.toml
      pgsim list plants base --to my-plants.csv
    """
    kind = names.match(kind, KINDS, "kind")
    if to is not None and (name is None or kind not in FILES):
        raise InputError(f"--to writes one of the {', '.join(FILES)}: pgsim list maps usa --to mine.toml")
    game = options.game_setup(edition, map, players, strategies=["robot"])
    entries = KINDS[kind](game)
    shipped = [entry["name"] for entry in entries]
    if name is None:
        _print_entries(kind, entries, json, as_list=True)
    elif kind in ENTRY and not names.find(name, shipped) and _is_path(name):
        if to is not None:
            raise InputError(f"--to exports what pgsim ships, and {name} is a file already. Copy it instead.")
        _print_entries(kind, [ENTRY[kind](name, game)], json)
    else:
        name = names.match(name, shipped, "name", kind if kind in ("rules", "parameters") else "")
        if kind in FILES:
            _hand_over_file(kind, name, to, json)
        else:
            _print_entries(kind, [entry for entry in entries if entry["name"] == name], json)


def _is_path(name: str) -> bool:
    return any(sign in name for sign in "./\\") or Path(name).exists()


def _print_entries(kind: str, entries: list[Entry], json: bool, as_list: bool = False) -> None:
    if json:
        print_json({kind: entries})
    else:
        show(list_document(entries) if as_list else entry_document(entries[0]))


def _hand_over_file(kind: str, name: str, to: Path | None, json: bool) -> None:
    """Print a shipped file, or write it `to` a file of the user's."""
    if to is not None:
        written = export_files(kind, name, to)
        if json:
            print_json({"files": written})
        else:
            print(f"Wrote {joined(written)}.")
    elif json:
        print_json(parse_toml(FILES[kind](name)))
    else:
        print(FILES[kind](name), end="")
