"""pgsim review"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import Picture, Sheet, deliver, file_ending


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Records. One may stop at any move.")],
    game: options.GameNumber = 1,
    out: Annotated[
        Path | None,
        typer.Option(
            parser=file_ending(".html", ".htm"),
            metavar="FILE.html",
            help="The page to write.  [default: FILE-review.html, here]",
        ),
    ] = None,
    house_rules: options.HouseRules = None,
    games: options.Games = None,
    seed: options.Seed = 1,
    to: Sheet = None,
    picture: Picture = None,
    json: options.Json = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Find a recorded game's costliest decisions, and write a page on which to step through it.

    The page needs no network. A mistake is named only if --games fresh playouts confirm it.

    Example:
      pgsim play --records game.jsonl
      pgsim review game.jsonl
    """
    from pgsim.real_games import REVIEW_GAMES, review

    page = out or Path(f"{file.name.partition('.')[0]}{f'-{game}' * (game > 1)}-review.html")
    finding = review(
        file,
        game=game,
        out=page,
        house_rules=house_rules,
        games=games or REVIEW_GAMES,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
    )
    deliver(finding, to, picture, json)
