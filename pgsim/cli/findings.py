"""How the experiments' commands hand over a finding: in the terminal, as JSON, as CSV and as a chart."""

from pathlib import Path
from typing import TYPE_CHECKING

from pgsim.cli.options import print_json
from pgsim.cli.outputs import write_file, write_picture

if TYPE_CHECKING:
    from pgsim.report.experiments.phrases import Finding


def deliver(finding: "Finding", sheet: Path | None, picture: Path | None, json: bool) -> None:
    """Print a finding first, so that a file which cannot be written does not lose it."""
    import polars as pl

    from pgsim.report.study.files import safe_for_spreadsheets

    if json:
        print_json(finding.to_dict())
    else:
        finding.show()
    if sheet:
        named = (
            table.select(pl.lit(name).alias("table"), pl.all()) for name, table in finding.tables.items()
        )
        write_file(sheet, safe_for_spreadsheets(pl.concat(named, how="diagonal")).write_csv().encode())
    if picture:
        write_picture(picture, finding.plot())
