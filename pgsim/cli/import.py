"""pgsim import"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pgsim.words import count


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Games saved from the site: JSON, plain or gzip.")
    ],
    records: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to write the records: JSON Lines, with gzip if .gz.")
    ],
    names: Annotated[bool, typer.Option("--names", help="Keep the players' user names.")] = False,
) -> None:
    """Turn games of boardgamers.space, finished or running, into records.

    Save each game yourself, from /api/gameplay/NAME on the site: pgsim never contacts it. A game is imported
    as far as it follows the rules and nobody has dropped out.

    Exits with 1 if a log breaks a rule or leads to other figures than the site's, and with 2 if a file is
    refused. The other games are written all the same.

    Example:
      pgsim import my-game.json --records games.jsonl
      pgsim what-if games.jsonl --round 4
    """
    from pgsim.game.site.importing import import_games

    games = import_games(files, records, names=names)
    for game in games:
        print(game if game.record else f"Error: {game}", file=sys.stdout if game.record else sys.stderr)
    written = sum(game.record is not None for game in games)
    outcome = f"{written} of {count(len(games), 'game')} imported"
    print(f"{outcome}, to {records}" if written else f"{outcome}; nothing is written")
    if written < len(games):
        raise typer.Exit(2)
    if any(game.has_fault for game in games):
        raise typer.Exit(1)
