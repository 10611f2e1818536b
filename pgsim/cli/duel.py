"""pgsim duel"""

from dataclasses import asdict
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import print_json
from pgsim.report.document import Document, Paragraph
from pgsim.report.terminal import show
from pgsim.training.duel import duel


def command(
    a: Annotated[str, typer.Argument(metavar="A", help="The strategy that sits alone.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The strategy in all the other seats.")],
    edition: options.Edition = None,
    map: options.Map = None,
    players: options.Players = None,
    rules: options.Rules = None,
    seed: options.Seed = 1,
    games: options.Games = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Play one A against a table of B, every deal from every seat.

    Without --games it stops as soon as A is clearly stronger, weaker, or within a percentage point of
    an even share of the wins. A strategy is a preset, a TOML file or file.py:Class.

    Example:
      pgsim duel balanced robot --players 5
    """
    setup = options.game_setup(edition, map, players, rules)
    result = duel(a, b, setup, games=games, seed=seed, jobs=jobs, scheduler=scheduler)
    if json:
        print_json(asdict(result) | {"verdict": result.verdict})
    else:
        show(Document(answer=[Paragraph(str(result), "verbatim")]))
