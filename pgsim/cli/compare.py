"""pgsim compare"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli import options
from pgsim.cli.outputs import deliver


def command(
    results: Annotated[
        list[Path],
        typer.Argument(
            metavar="DIR DIR...", help="Folders of results, or files of records. The first is the baseline."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write a page, and every figure as CSV.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Set stored studies or playtests side by side, without playing.

    Each setting is compared with the baseline's nearest: paired by deal if both have the same seed and
    number of players, and otherwise as independent samples. For a file of records it also says where
    those games fall outside the simulated ones.

    Example:
      pgsim compare results/printed results/variant --out comparison
      pgsim compare results/printed games.jsonl
    """
    from pgsim.comparing import compare

    deliver(compare(*results, out=out), None, None, json)
