"""pgsim audit"""

import re
from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import deliver


def command(
    edition: options.Edition = None,
    map: options.Map = None,
    players: options.Players = None,
    seed: options.Seed = 1,
    rules: options.Rules = None,
    strategies: options.Strategies = None,
    games: options.Games = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where to write the page and its tables.  [default: results/audit-MAP]"
        ),
    ] = None,
    json: options.Json = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Check a map and a deck as their designer would, and write one page.

    It draws the board for proof-reading, finds plants, starts and links that are too good or of no use,
    sets the game beside the printed boards, and says what to fix first. --games is for each of these parts.

    Example:
      pgsim audit --map my-map.toml --rule plants=my-deck.csv
    """
    from pgsim.findings import AUDIT_GAMES, audit

    setup = options.game_setup(edition, map, players, rules, strategies)
    folder = out or Path("results", "audit-" + re.sub(r"\W+", "-", setup.map))
    finding = audit(setup, out=folder, games=games or AUDIT_GAMES, seed=seed, jobs=jobs, scheduler=scheduler)
    deliver(finding, None, None, json)
