"""Tables as CSV that is safe to open in a spreadsheet."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import polars as pl

from pgsim.disk import write_atomically

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)


def safe_for_spreadsheets(frame: Frame) -> Frame:
    """`frame` with an apostrophe before any text that a spreadsheet would run as a formula."""
    return frame.with_columns(pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'${1}"))


def stacked_csv(tables: Mapping[str, pl.DataFrame]) -> str:
    """Several tables as one, with their names in a `table` column."""
    named = (table.select(pl.lit(name).alias("table"), pl.all()) for name, table in tables.items())
    return safe_for_spreadsheets(pl.concat(named, how="diagonal")).write_csv()


def write_tables(folder: Path, tables: Mapping[str, pl.DataFrame]) -> None:
    """Write each table into a CSV file of its name."""
    for name, table in tables.items():
        write_atomically(folder / f"{name}.csv", safe_for_spreadsheets(table).write_csv().encode())
