"""What the experiments' reports share: their caveats, and the wording of gains."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from pgsim.experiments.experiment import Experiment
from pgsim.model.setup import Setup
from pgsim.report import wording
from pgsim.report.document import Document, Passage, Table
from pgsim.stats.intervals import FEWEST_DEALS
from pgsim.study.metrics.metric import SHARE
from pgsim.words import count, listed

GAIN_AXIS = "Win share gained (points)"
PLUS_MINUS = "± gives the 95% confidence interval."
PANEL_NOTE = f"Lines are 95% confidence intervals. {wording.simultaneous('Those of one panel')}"
_SHARES, _GAINS = wording.Column(SHARE, 1), wording.Column(SHARE, 1, signed=True)


def value_document(
    title: str,
    experiment: Experiment,
    tables: Sequence[Table],
    sentences: Iterable[str],
    draw: Callable[[], Figure],
) -> Document:
    """The report of a `pgsim value` experiment, with what was played and what every such answer must add."""
    played = (
        f"{count(experiment.forked, 'game')} of seed {experiment.seed}, each stopped at a decision and "
        "played on with every alternative."
    )
    told = [*sentences, "These are the values for these players; others may use a position better or worse."]
    told += unforeseen(experiment.setup)
    if unfinished := experiment.unfinished:
        told.append(f"{unfinished:.1%} of games stop at the round limit. Nobody wins those.")
    return Document(title, f"{who_plays(experiment.setup)}: {played}", tables, [Passage("", told)], draw)


def unforeseen(setup: Setup) -> list[str]:
    """What the players know of house rules in Python, if there are any."""
    if not setup.house_rules:
        return []
    rules = listed([rule.name for rule in setup.house_rules])
    return [f"The players foresee nothing of {rules}, unless they were trained or tuned for that."]


def who_plays(setup: Setup, instead: str = "") -> str:
    """Who plays what, in a few words. `instead` stands for the set-up's own players."""
    names = [strategy.name for strategy in setup.strategies]
    seated = instead or (f"all {names[0]}" if len(set(names)) == 1 else ", ".join(names))
    rules = [rule.name for rule in setup.house_rules]
    edition = f"{setup.edition} with {listed(rules)}" if rules else setup.edition
    return f"{edition} on {setup.map}, {setup.players} players ({seated})"


def gain(row: wording.Row | None) -> str:
    """A gain in win share for a table's cell, in percentage points."""
    if row is None:
        return wording.MISSING
    return "too few" if row["low"] is None else _GAINS.plus_minus(row).removesuffix(" pt")


def win_share(row: wording.Row) -> str:
    """A win share for a table's cell."""
    return _SHARES.plus_minus(row)


def points(row: wording.Row) -> str:
    """A gain in win share for a sentence."""
    span = wording.NO_INTERVAL if row["low"] is None else wording.interval(row, SHARE, signed=True)
    return f"{wording.estimate(row, SHARE, signed=True)} points ({span})"


def figure_of(row: wording.Row, name: str) -> wording.Row | None:
    """The estimate that a row holds as `name`, `name_low` and `name_high`, if it was measured."""
    figure = {"estimate": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]}
    return None if row[name] is None else figure


def too_few(frame: pl.DataFrame, what: str, low: str = "low") -> Iterator[str]:
    """A sentence on the rows that have no interval, if there are any."""
    if thin := frame[low].null_count():
        which = f"any of the {what}" if thin == frame.height else f"{thin} of the {frame.height} {what}"
        yield f"Too few games to judge {which}: an interval takes {FEWEST_DEALS} deals."


def rows_by(frame: pl.DataFrame, *keys: str) -> dict[Any, wording.Row]:
    """A frame's rows by one key, or by a tuple of several."""
    return {
        tuple(row[key] for key in keys) if len(keys) > 1 else row[keys[0]]: row
        for row in frame.iter_rows(named=True)
    }
