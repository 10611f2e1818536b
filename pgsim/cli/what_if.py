"""pgsim what-if"""

from pathlib import Path
from typing import Annotated, Any

import typer

from pgsim.cli.options import Games, Jobs, Json, Scheduler, Seed, Strategies
from pgsim.cli.outputs import Picture, Sheet, deliver


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Records. One may stop at any move.")],
    alternatives: Annotated[
        list[str] | None,
        typer.Option("--try", metavar="MOVES", help="An alternative: moves, parted by ';'. May be repeated."),
    ] = None,
    game: Annotated[int, typer.Option(metavar="N", help="Which game of the file, from 1.")] = 1,
    round: Annotated[
        int | None, typer.Option(metavar="N", help="The round.  [default: where the record stops]")
    ] = None,
    move: Annotated[int, typer.Option(metavar="N", help="Stop before this move of the round.")] = 1,
    strategies: Strategies = None,
    house_rules: Annotated[
        list[str] | None,
        typer.Option(
            "--house-rule",
            metavar="FILE.py:CLASS",
            help="The code of a house rule that the game was played with. May be repeated.",
        ),
    ] = None,
    games: Games = None,
    seed: Seed = 1,
    to: Sheet = None,
    picture: Picture = None,
    json: Json = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Give each seat's chances in a position of a recorded game, and after other moves.

    The record need list only the cards seen so far. A move is for the seat that must decide:

      offer 25 [30]   bid 31   pass   scrap 4 [1 coal]   buy 2 coal 1 oil   build Essen
      build Osaka new   fire 4 10 with 4 coal   sell 11 23   get 25 for 31
      [seat 2] cash +10   [seat 2] place 1

    Example:
      pgsim play --records game.jsonl
      pgsim what-if game.jsonl --round 4 --try pass --try "seat 0 cash +10"
    """
    from pgsim.findings import what_if

    asked: dict[str, Any] = {"strategies": strategies, "games": games, "jobs": jobs, "scheduler": scheduler}
    asked["house_rules"] = house_rules
    given = {name: value for name, value in asked.items() if value not in (None, [])}
    finding = what_if(file, alternatives, game=game, round=round, move=move, seed=seed, **given)
    deliver(finding, to, picture, json)
