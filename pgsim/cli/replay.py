"""pgsim replay"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.errors import IllegalMove, InputError
from pgsim.game.records.files import read_records
from pgsim.game.records.replay import replay

FAULTS_SHOWN = 50


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Records: JSON Lines or JSON, plain or gzip.")
    ],
) -> None:
    """Put game records through the engine, and name the first fault of each game.

    Exits with 1 if any game breaks a rule or states a figure that the rules do not lead to.

    Example:
      pgsim play --games 10 --records games.jsonl
      pgsim replay games.jsonl
    """
    games = faults = 0
    for path in files:
        for game, (line, record) in enumerate(read_records(path), 1):
            games += 1
            try:
                replay(record)
            except (IllegalMove, InputError) as fault:
                faults += 1
                if faults <= FAULTS_SHOWN:
                    print(f"{path}:{line}: game {game}, {fault}")
    if faults > FAULTS_SHOWN:
        print(f"... and {faults - FAULTS_SHOWN} more")
    print(f"{games - faults} of {games} games follow the rules")
    if faults:
        raise typer.Exit(1)
