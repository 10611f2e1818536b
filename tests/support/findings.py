"""Small studies with their analysis, and tables of differences made to order."""

import polars as pl
import polars.selectors as cs
from support.studies import play, small

from pgsim.study.analysis.summary import analyse

STEADY = {"name": "steady", "like": "balanced", "noise": 0}
SHAKY = {"name": "shaky", "like": "balanced", "noise": 15}
WILD = {"name": "wild", "like": "balanced", "noise": 50}

HOSTILE = "<script>alert(1)</script> [bold] $x^$ {0} :smile:"

# Studies that are awkward to analyse or to show, as changes to a small one.
AWKWARD = {
    "ten games": {"games": 10},
    "one game": {"games": 1, "detail": 0},
    "an arm that never finishes": {"games": 30, "compare": {"round_limit": [60, 2]}},
    "no game finishes": {"games": 12, "compare": {}, "game": {"strategies": "robot", "round_limit": 2}},
    "no Steps in one arm": {"games": 30, "compare": {"beginner": [False, True]}},
}


def analysed(folder, **changes):
    """A small study, as stored and as analysed."""
    stored = play(small(**changes), folder)
    return stored, analyse(stored)


def row(table, **where):
    """The one row that has those values."""
    (found,) = table.filter(**where).iter_rows(named=True)
    return found


def differences(*rows, deals=10_000, smallest_effect=0.1):
    """A table for `judge`, from (estimate, se) pairs."""
    table = pl.DataFrame(rows, {"estimate": float, "se": float}, orient="row")
    return table.with_columns(deals=deals, smallest_effect=smallest_effect)


def assert_all_finite(table):
    """Every figure is a number or null."""
    assert all(column.is_finite().all() for column in table.select(cs.float()))
