"""The files that a study leaves for people: its tables as CSV, and its report."""

from typing import TypeVar

import polars as pl

from pgsim.analysis.summary import Summary
from pgsim.files.disk import write_atomically
from pgsim.study.folder import REPORT
from pgsim.study.store import Stored

Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)


def names(summary: Summary) -> dict[str, str]:
    """What `write` leaves in the study's folder."""
    return {"Report": REPORT} | {name.capitalize(): f"{name}.csv" for name in _tables(summary)}


def write(stored: Stored, summary: Summary) -> None:
    """Write the CSV files and the report into the study's folder."""
    from pgsim.report.page import page  # matplotlib takes a while to import

    for name, table in _tables(summary).items():
        write_atomically(stored.folder / f"{name}.csv", safe_for_spreadsheets(table).write_csv().encode())
    write_atomically(stored.folder / REPORT, page(stored, summary).encode())


def safe_for_spreadsheets(frame: Frame) -> Frame:
    """`frame` with an apostrophe before any text that a spreadsheet would run as a formula."""
    return frame.with_columns(pl.col(pl.String).str.replace(r"^(\s*[=+\-@]|[\t\r])", "'${1}"))


def _tables(summary: Summary) -> dict[str, pl.DataFrame]:
    crossed = {"factorial": summary.factorial} if summary.factorial.height else {}
    return {"estimates": summary.estimates, "effects": summary.effects} | crossed
