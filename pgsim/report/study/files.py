"""The files that a study leaves for people: its tables as CSV, and its report."""

from contextlib import suppress

import polars as pl

from pgsim.disk import WriteError, write_atomically
from pgsim.notices import warn
from pgsim.report.spreadsheets import safe_for_spreadsheets
from pgsim.study.analysis.summary import Summary
from pgsim.study.store.folder import REPORT
from pgsim.study.store.result_store import ResultStore

LABELS = {
    "estimates": "Estimates",
    "effects": "Effects",
    "factorial": "Factorial",
    "second_opinion": "Experts",
}


def names(summary: Summary) -> dict[str, str]:
    """What `write` leaves in the study's folder."""
    return {"Report": REPORT} | {LABELS[name]: f"{name}.csv" for name in _tables(summary)}


def write(stored: ResultStore, summary: Summary) -> None:
    """Write the CSV files and the report into the study's folder, as many of them as can be written."""
    from pgsim.report.study.page import page  # matplotlib takes a while to import

    texts = {
        f"{name}.csv": safe_for_spreadsheets(table).write_csv() for name, table in _tables(summary).items()
    }
    texts[REPORT] = page(stored, summary)
    kept = (
        [name for name in texts if (stored.folder / name).exists()] if _has_lost_rows(stored, summary) else []
    )
    if kept:
        warn(
            f"Kept as they were, since rows that they rest on are lost: {', '.join(kept)} in {stored.folder}."
        )
    failures = []
    for name in [name for name in texts if name not in kept]:
        try:
            write_atomically(stored.folder / name, texts[name].encode())
        except WriteError as error:
            failures.append(str(error))
    if stored.second_opinion is None and not kept:
        with suppress(OSError):  # of a second opinion that has since been turned off
            (stored.folder / "second_opinion.csv").unlink()
    if failures:
        raise WriteError(f"{' '.join(failures)} The games are safe, and `pgsim report` tries again.")


def _has_lost_rows(stored: ResultStore, summary: Summary) -> bool:
    """Whether a report would be worse than one that was written earlier."""
    experts = stored.second_opinion
    if stored.second_opinion_warning and (experts is None or experts.faults):
        return True
    if stored.complete or stored.faults:
        return bool(stored.faults)
    try:
        before = pl.read_csv(stored.folder / "estimates.csv", columns=["metric", "games"], glob=False)
        return (
            before.filter(metric="rounds")["games"].sum()
            > summary.estimates.filter(metric="rounds")["games"].sum()
        )
    except (OSError, pl.exceptions.PolarsError):
        return True  # nothing shows that it would be better


def _tables(summary: Summary) -> dict[str, pl.DataFrame]:
    tables: dict[str, pl.DataFrame] = {name: getattr(summary, name) for name in LABELS}
    return {name: table for name, table in tables.items() if table.height or name in ("estimates", "effects")}
