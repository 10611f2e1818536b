"""pgsim list"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import print_json
from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.text import parse_toml
from pgsim.report.catalogue import ENTRY, FILES, KINDS, entry_document, export_files, list_document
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
    is_own = False
    if name is not None and kind in ENTRY and not names.find(name, shipped):
        is_own = any(sign in name for sign in "./\\") or Path(name).exists()
    if name is not None and is_own:
        if to is not None:
            raise InputError(f"--to exports what pgsim ships, and {name} is a file already. Copy it instead.")
        entries = [ENTRY[kind](name, game)]
    elif name is not None:
        name = names.match(name, shipped, "name", kind if kind in ("rules", "parameters") else "")
        entries = [entry for entry in entries if entry["name"] == name]
    if name is not None and to is not None:
        written = export_files(kind, name, to)
        if json:
            print_json({"files": written})
        else:
            print(f"Wrote {joined(written)}.")
    elif name is not None and kind in FILES and not is_own:
        text = FILES[kind](name)
        if json:
            print_json(parse_toml(text))
        else:
            print(text, end="")
    elif json:
        print_json({kind: entries})
    else:
        show(list_document(entries) if name is None else entry_document(entries[0]))
