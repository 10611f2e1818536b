"""pgsim report"""

from typing import Annotated

import typer

from pgsim.cli.options import Json, ResultsFolder, open_results
from pgsim.cli.outputs import All, print_results

Metrics = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME=EXPRESSION",
        help="Also measure this SQL expression over the games, or a shipped metric of a round such as "
        "step3_by_round_7. It may be given several times.",
    ),
]


def command(
    folder: ResultsFolder, metric: Metrics = None, everything: All = False, json: Json = False
) -> None:
    """Analyse stored results again, without playing: print the answer and write the report.

    Example:
      pgsim report results/discount-token
      pgsim report results/discount-token --metric "blowout=margin >= 3"
    """
    results = open_results(folder)._with_metrics(metric or [])
    results._report_or_warn()
    print_results(results, json, everything)
