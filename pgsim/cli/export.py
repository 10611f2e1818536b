"""pgsim export"""

from pathlib import Path
from typing import Annotated

import typer

from pgsim.cli.options import ResultsFolder, open_results
from pgsim.cli.outputs import file_ending


def command(
    folder: ResultsFolder,
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help="games, seats, auctions, rounds, estimates, effects, factorial, second_opinion or cells.",
        ),
    ],
    to: Annotated[
        Path,
        typer.Option(parser=file_ending(".csv", ".parquet"), metavar="FILE", help="A .csv or .parquet file."),
    ],
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CONDITION", help="Only rows where, say, players=4 or 'rounds>=10'. May be repeated."
        ),
    ] = None,
    columns: Annotated[str, typer.Option(metavar="A,B,...", help="Only these columns.")] = "",
) -> None:
    """Write a table of results, whole or filtered, as CSV or Parquet.

    Example:
      pgsim export results/discount-token games --where players=4 --to games.csv
    """
    import polars as pl
    import polars.selectors as cs

    from pgsim.cli.selection import chosen
    from pgsim.disk import replacing
    from pgsim.report.spreadsheets import safe_for_spreadsheets

    rows = chosen(open_results(folder).table(table), where or [], columns.split(",") if columns else [])
    with replacing(to) as draft, draft.open("wb") as file:
        if to.suffix.lower() == ".csv":
            lists_as_text = cs.list().cast(pl.List(pl.String)).list.join(" ")
            safe_for_spreadsheets(rows.with_columns(lists_as_text)).sink_csv(file)
        else:
            try:
                rows.sink_parquet(file)
            except pl.exceptions.ComputeError as error:  # how polars reports a full disk here
                raise OSError(error) from error
    print(f"Wrote {to}")
