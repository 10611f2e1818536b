"""pgsim train"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import print_adapted, resumable
from pgsim.loading.strategy import EXPERT
from pgsim.training.train.run import GAMES, train


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The strategy file to write, ending in .toml.")],
    start: Annotated[
        str, typer.Option("--strategy", metavar="START", help="expert, a trained file, or blank.")
    ] = EXPERT,
    against: options.Against = None,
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
    """Adapt the learned player to these rules, and write a strategy file.

    It plays 48,000 games unless --games says otherwise: a few minutes on two cores. If it is stopped, the
    same command carries on. The result is measured on deals that the training never saw.

    Example:
      pgsim train --rule end_cities=12 --out short-game.toml
    """
    setup = options.game_setup(edition, map, players, rules, [start])
    with resumable():
        training = train(
            setup, out=out, against=against, games=games or GAMES, seed=seed, jobs=jobs, scheduler=scheduler
        )
    print_adapted(training, json)
