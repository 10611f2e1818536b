"""pgsim balance"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli.options import Games, Jobs, Json, OptionalSeed, Scheduler
from pgsim.cli.outputs import Picture, Sheet, deliver
from pgsim.disk import claimed


def command(
    study: Annotated[
        str, typer.Argument(metavar="STUDY", help="A study file with a [balance] table, or a shipped one.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The variant's file.  [default: STUDY-variant.toml]")
    ] = None,
    games: Games = None,
    seed: OptionalSeed = None,
    to: Sheet = None,
    picture: Picture = None,
    json: Json = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Search for the rule values that meet a target, and write them as an edition file.

    The best values are confirmed on --games fresh games. Exits with 1 unless they meet the target.

    Example:
      pgsim balance balance-order --out fair-start.toml
    """
    from pgsim.findings import balance
    from pgsim.study.spec import Study

    asked = Study(study, games=games, seed=seed)
    out = (out or Path(f"{asked.name}-variant.toml")).expanduser()
    with claimed(out):
        finding = balance(asked, out=out, jobs=jobs, scheduler=scheduler)
    deliver(finding, to, picture, json)
    if not finding.facts["met"]:
        raise typer.Exit(1)
