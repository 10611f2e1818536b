"""pgsim value"""

from typing import Annotated, Any

import typer

from pgsim.cli import options
from pgsim.cli.outputs import Picture, Sheet, deliver
from pgsim.errors import InputError
from pgsim.loading.names import match

OWN_OPTIONS = {"plants": ("plants", "precision"), "cities": (), "order": (), "cash": ("amount",)}


def command(
    what: Annotated[str, typer.Argument(metavar="plants|cities|order|cash", help="What to value.")],
    edition: options.Edition = None,
    map: options.Map = None,
    players: options.Players = None,
    seed: options.Seed = 1,
    rules: options.Rules = None,
    strategies: options.Strategies = None,
    games: options.Games = None,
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
    json: options.Json = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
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
    given: dict[str, Any] = {"plants": plants or None, "precision": precision, "amount": amount}
    given = {name: value for name, value in given.items() if value is not None}
    if others := [name for name in given if name not in OWN_OPTIONS[what]]:
        raise InputError(f"--{others[0].removesuffix('s')} is not an option of `pgsim value {what}`.")
    if games:
        given["games"] = games
    setup = options.game_setup(edition, map, players, rules, strategies)
    finding = getattr(pgsim, f"value_{what}")(setup, seed=seed, jobs=jobs, scheduler=scheduler, **given)
    deliver(finding, to, picture, json)
