"""pgsim run"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli.options import Games, Jobs, Json, OptionalSeed, Scheduler
from pgsim.cli.outputs import All, print_results


def command(
    study: Annotated[str, typer.Argument(metavar="STUDY", help="A study file, or a shipped study's name.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to store it.  [default: results/STUDY]")
    ] = None,
    games: Games = None,
    seed: OptionalSeed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace another study's results in DIR.")
    ] = False,
    second_opinion: Annotated[
        str | None,
        typer.Option(metavar="N", help="Games a cell that `expert` plays as a check, or false for none."),
    ] = None,
    everything: All = False,
    json: Json = False,
) -> None:
    """Play a study, store it, print its answer and write its report.

    Run again, it carries on where it stopped, or adds games if more are asked for. --games counts the
    games of each cell. A study that seats a file.py:Class player runs that file's code.

    Example:
      pgsim run token --games 10000
    """
    from pgsim.results import run
    from pgsim.study.spec import Study

    asked = Study(study, games=games, seed=seed, second_opinion=second_opinion)
    folder = out or Path("results", asked.name)
    print_results(
        run(asked, out=folder, jobs=jobs, scheduler=scheduler, overwrite=overwrite), json, everything
    )
