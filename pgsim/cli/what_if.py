"""pgsim what-if"""

from pathlib import Path
from typing import Annotated, Any

import typer

from pgsim.cli.options import (
    GameNumber,
    Games,
    HouseRules,
    Jobs,
    Json,
    MoveNumber,
    PositionFile,
    Round,
    Scheduler,
    Seed,
    Strategies,
)
from pgsim.cli.outputs import Picture, Sheet, deliver, file_ending, print_json


def command(
    file: PositionFile,
    alternatives: Annotated[
        list[str] | None,
        typer.Option("--try", metavar="MOVES", help="An alternative: moves, parted by ';'. May be repeated."),
    ] = None,
    game: GameNumber = 1,
    round: Round = None,
    move: MoveNumber = 1,
    strategies: Strategies = None,
    house_rules: HouseRules = None,
    position: Annotated[
        Path | None,
        typer.Option(
            parser=file_ending(".toml"), metavar="FILE", help="Write the position as a file instead."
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
    """Give each seat's chances in a position, and after other moves.

    A record need list only the cards seen so far. --strategy mix plays on among varied strong players,
    which gives chances nearer to people's. A move is for the seat that must decide:

      offer 25 [30]   bid 31   pass   scrap 4 [1 coal]   buy 2 coal 1 oil   build Essen
      build Osaka new   fire 4 10 with 4 coal   sell 11 23   get 25 for 31
      [seat 2] cash +10   [seat 2] place 1

    Example:
      pgsim play --records game.jsonl
      pgsim what-if game.jsonl --round 4 --try pass --try "seat 0 cash +10"
    """
    from pgsim.experiments.what_if.source import read_position, write_position
    from pgsim.real_games import what_if

    if position and not alternatives:
        write_position(read_position(file, game, round, move, "balanced", house_rules), position)
        if json:
            print_json({"position": str(position)})
        else:
            print(f"Wrote the position to {position}")
        return
    asked: dict[str, Any] = {"strategies": strategies, "games": games, "jobs": jobs, "scheduler": scheduler}
    asked |= {"house_rules": house_rules, "position": position}
    given = {name: value for name, value in asked.items() if value not in (None, [])}
    finding = what_if(file, alternatives, game=game, round=round, move=move, seed=seed, **given)
    deliver(finding, to, picture, json)
