"""pgsim tune"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import print_adapted, resumable
from pgsim.loading.values import number
from pgsim.training.tune.run import GAMES, SPREAD, SPREADS, tune


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The strategy file to write.")],
    against: options.Against = None,
    edition: options.Edition = None,
    map: options.Map = None,
    players: options.Players = None,
    rules: options.Rules = None,
    strategies: options.Strategies = None,
    seed: options.Seed = 1,
    games: options.Games = None,
    hold: Annotated[
        list[str] | None,
        typer.Option(metavar="PARAMETER", help="Keep a parameter as it is. May be repeated."),
    ] = None,
    spread: Annotated[
        float, typer.Option(metavar="SHARE", help="The first steps' size, as a share of each range.")
    ] = SPREAD,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Search for strong parameters with CMA-ES, starting from --strategy, and write a strategy file.

    It plays 15 million games (300,000 against `expert`) unless --games says otherwise. If it is stopped,
    the same command carries on. The result is measured on deals that the search never saw.

    Example:
      pgsim tune --map usa --against balanced --games 2e6 --out reply.toml
    """
    setup = options.game_setup(edition, map, players, rules, strategies)
    spread = number(spread, "--spread", *SPREADS)
    with resumable():
        tuning = tune(
            setup,
            out=out,
            against=against,
            hold=hold or (),
            spread=spread,
            games=games or GAMES,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
        )
    print_adapted(tuning, json)
