"""pgsim value"""

from typing import Annotated, Any

import typer

from pgsim.cli.findings import deliver
from pgsim.cli.options import (
    Edition,
    Games,
    Jobs,
    Json,
    Map,
    Players,
    Rules,
    Scheduler,
    Seed,
    Strategies,
    game_setup,
)
from pgsim.cli.outputs import Picture, Sheet
from pgsim.errors import InputError
from pgsim.loading.names import match

OWN_OPTIONS = {"plants": ("plants", "precision"), "cities": (), "order": (), "cash": ("amount",)}


def command(
    what: Annotated[str, typer.Argument(metavar="plants|cities|order|cash", help="What to value.")],
    edition: Edition = None,
    map: Map = None,
    players: Players = None,
    seed: Seed = 1,
    rules: Rules = None,
    strategies: Strategies = None,
    games: Games = None,
    plants: Annotated[
        list[str] | None, typer.Option("--plant", metavar="N", help="plants: only this one. May be repeated.")
    ] = None,
    precision: Annotated[
        float | None, typer.Option(metavar="ELEKTRO", help="plants: the ± of a fair price.  [default: 3]")
    ] = None,
    amount: Annotated[
        int | None, typer.Option(metavar="ELEKTRO", help="cash: the gift.  [default: 10]")
    ] = None,
    to: Sheet = None,
    picture: Picture = None,
    json: Json = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Measure what a plant, a starting city, a place in the order or some cash is worth.

    Real games are stopped at a decision, each alternative is forced, what is hidden is dealt again, and
    the players play on. --games counts the games that are forked.

    Example:
      pgsim value plants --players 3 --picture plants.png
      pgsim value cash --games 1000 --to cash.csv
    """
    import pgsim

    what = match(what, OWN_OPTIONS, "thing to value")
    options: dict[str, Any] = {"plants": plants or None, "precision": precision, "amount": amount}
    options = {name: value for name, value in options.items() if value is not None}
    if others := [name for name in options if name not in OWN_OPTIONS[what]]:
        raise InputError(f"--{others[0].removesuffix('s')} is not an option of `pgsim value {what}`.")
    if games:
        options["games"] = games
    setup = game_setup(edition, map, players, rules, strategies)
    finding = getattr(pgsim, f"value_{what}")(setup, seed=seed, jobs=jobs, scheduler=scheduler, **options)
    deliver(finding, to, picture, json)
