"""The reports of `pgsim value order` and `pgsim value cash`."""

from collections.abc import Iterator

import polars as pl

from pgsim.experiments.experiment import Experiment, Tables
from pgsim.model.setup import Setup
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.charts.style import BLACK
from pgsim.report.document import Document, Table
from pgsim.report.experiments.phrases import (
    GAIN_AXIS,
    PANEL_NOTE,
    PLUS_MINUS,
    gain,
    points,
    rows_by,
    too_few,
    value_document,
    win_share,
)
from pgsim.report.wording import sign_of
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.study.metrics.metric import SHARE
from pgsim.words import joined

USUAL = 0.9  # of games reach the last round that the sentences speak of
INTERVALS = f"{PANEL_NOTE} A mark without a line has too few games."
KEY = f"{PLUS_MINUS} {wording.simultaneous('Among the places, and again in the last column, the intervals')}"
ANY_PLACE = BLACK + 1  # places count from 1, and series from 0


def order_document(experiment: Experiment, tables: Tables) -> Document:
    """What each place in the player order is worth, by round."""
    places, ends, names = tables["places"], tables["last_over_first"], ORDINALS[: experiment.setup.players]
    heading = "Win share gained over a place drawn at random, in percentage points"
    shown = [_table(heading, places, names, "Last − first", ends)]
    drawn = [
        _by_place("A place, against one drawn at random", places),
        _by_place("Last place, against first", ends.with_columns(place=ANY_PLACE)),
    ]
    title = "What is a place in the player order worth?"
    return value_document(
        title, experiment, shown, _order_sentences(ends, experiment.setup), _chart(drawn, names).figure
    )


def cash_document(experiment: Experiment, tables: Tables, amount: int) -> Document:
    """What a gift of cash is worth, by round and by place."""
    rounds, places, standing = tables["rounds"], tables["places"], tables["standing"]
    names = ORDINALS[: experiment.setup.players]
    heading = f"Win share gained from {amount} Elektro, in percentage points"
    shown = [_table(heading, places, names, "Any place", rounds), _standing_table(standing, names)]
    drawn = [
        _by_place(f"{amount} Elektro, to any player", rounds.with_columns(place=ANY_PLACE)),
        _by_place(f"{amount} Elektro, by place", places),
        _by_place("With no gift (a correlation)", standing, "Win share (%)", 100 * _par(standing, 1)),
    ]
    sentences = _cash_sentences(rounds, standing, amount, experiment.last_round(USUAL))
    title = f"What are {amount} Elektro worth?"
    return value_document(title, experiment, shown, sentences, _chart(drawn, names).figure)


def _chart(drawn: list[Panel], names: tuple[str, ...]) -> Chart:
    return Chart(drawn, [f"{name} in order" for name in names], INTERVALS)


def _par(standing: pl.DataFrame, round: int) -> float:
    """The mean of the places' win shares. It is below an equal share where playouts stop unfinished."""
    return float(standing.filter(round=round)["estimate"].to_numpy().mean())


def _by_place(title: str, frame: pl.DataFrame, y: str = GAIN_AXIS, reference: float = 0) -> Panel:
    curves = panels.scaled(frame, 100).with_columns(x="round", series=pl.col("place") - 1)
    return panels.curves(title, curves, "Round", y, reference=reference)


def _table(
    title: str, places: pl.DataFrame, names: tuple[str, ...], last: str, rounds: pl.DataFrame
) -> Table:
    by_place = rows_by(places, "round", "place")
    rows = [
        [str(round), *(gain(by_place.get((round, place + 1))) for place in range(len(names))), gain(row)]
        for round, row in rows_by(rounds, "round").items()
    ]
    return Table(title, ["Round", *names, last], rows, range(1, len(names) + 2))


def _standing_table(standing: pl.DataFrame, names: tuple[str, ...]) -> Table:
    rows = [
        [str(round), *map(win_share, part.iter_rows(named=True))]
        for (round,), part in standing.group_by("round", maintain_order=True)
    ]
    title = "Win share by place as the round opens, with no gift (a correlation, not a cause)"
    return Table(title, ["Round", *names], rows, range(1, len(names) + 1))


def _order_sentences(ends: pl.DataFrame, setup: Setup) -> Iterator[str]:
    rows = rows_by(ends, "round")
    for sign, verb in ((1, "better"), (-1, "worse")):
        if rounds := [round for round, row in rows.items() if sign_of(row) == sign]:
            yield f"Last place is {verb} than first in round{'s' * (len(rounds) > 1)} {joined(rounds)}."
    if ends["low"].count() and not any(map(sign_of, rows.values())):
        yield "In no round is last place shown to be better or worse than first."
    yield from too_few(ends, "rounds")
    if setup.rules.order_after_auction:
        yield "A place lasts only for the auction, after which these rules make the order anew."
    else:
        yield "A place lasts for its round; in round 1, only until the order is made anew after the auction."
    yield KEY


def _cash_sentences(rounds: pl.DataFrame, standing: pl.DataFrame, amount: int, late: int) -> Iterator[str]:
    gains = rows_by(rounds, "round")
    if late > 1 and {1, late} <= gains.keys() and gains[late]["low"] is not None:
        first, last = gains[1], gains[late]
        yield f"{amount} Elektro are worth {points(first)} in round 1, and {points(last)} in round {late}."
        if first["low"] > last["high"]:
            yield "The same sum counts for more early than late. That does not show that a lead widens."
        elif first["high"] < last["low"]:
            yield "The same sum counts for less early than late."
        else:
            yield "The same sum is not shown to count for more, or for less, early than late."
    middle = max(late // 2, 2)
    if (leader := rows_by(standing, "round", "place").get((middle, 1))) and leader["low"] is not None:
        share = wording.with_interval(leader, SHARE)
        even = _par(standing, middle)
        yield f"The leader as round {middle} opens wins {share}, where an even share is {even:.1%}."
    yield from too_few(rounds, "rounds")
    yield KEY
