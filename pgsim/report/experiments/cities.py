"""The report of `pgsim value cities`."""

from collections.abc import Iterator
from functools import partial

import polars as pl
from matplotlib.figure import Figure

from pgsim.experiments.experiment import Experiment, Tables
from pgsim.experiments.value.cities import OWN_CHOICE, ranking
from pgsim.model.setup import Setup
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.board import draw_board
from pgsim.report.charts.chart import Chart, Panel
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
)
from pgsim.report.wording import sign_of
from pgsim.stats.verdicts import TOO_FEW
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.words import count


def cities_document(experiment: Experiment, tables: Tables) -> Document:
    """What each starting city and each first plant is worth."""
    title = "What are a starting city and a first plant worth?"
    shown = [_city_table(tables, experiment.setup), _plant_table(tables["first_plants"])]
    sentences = _sentences(tables, ranking(tables["cities"]))
    return value_document(title, experiment, shown, sentences, partial(_chart, tables, experiment.setup))


def _city_table(tables: Tables, setup: Setup) -> Table:
    picks, by_pick = range(1, setup.players + 1), rows_by(tables["by_pick"], "city", "pick")
    regions = {city: region for region, cities in setup.board.regions.items() for city in cities}
    rows = [
        [city, regions.get(city, ""), gain(row), *(gain(by_pick.get((city, pick))) for pick in picks)]
        for city, row in rows_by(tables["cities"], "city").items()
    ]
    headers = ["City", "Region", "Any pick", *(f"{ORDINALS[pick - 1]} pick" for pick in picks)]
    title = "Win share gained over an open city drawn at random, in percentage points"
    return Table(title, headers, rows, range(2, len(headers)))


def _plant_table(plants: pl.DataFrame) -> Table:
    rows = [[str(plant), gain(row)] for plant, row in rows_by(plants, "plant").items()]
    title = "Win share gained by paying a first plant's number instead of bidding, in percentage points"
    return Table(title, ["Plant", "Gain"], rows, range(1, 2))


def _sentences(tables: Tables, ranked: list[str]) -> Iterator[str]:
    cities, confirmed = rows_by(tables["cities"], "city"), rows_by(tables["confirmed"], "city")
    if cities[ranked[0]]["low"] is not None:
        signs = [sign_of(cities[city]) for city in ranked]
        better = signs.count(1)
        yield (
            f"Of {count(len(ranked), 'city', 'cities')}, {better} {'is' if better == 1 else 'are'} shown to "
            f"be better than a random start, and {signs.count(-1)} to be worse."
        )
        for city, end in ((ranked[0], "top"), (ranked[-1], "bottom")):
            if city in confirmed:
                yield f"{city} came out {end}. On fresh deals, it is worth {points(confirmed[city])}."
    if cities[OWN_CHOICE]["low"] is not None:
        yield f"The players' own choice is worth {points(cities[OWN_CHOICE])}."
    yield from too_few(tables["cities"].filter(pl.col("city") != OWN_CHOICE), "cities")
    yield from too_few(tables["first_plants"], "first plants")
    yield (
        "The 1st pick is the first player to build. A city is compared with the other open cities of its "
        "zone (the regions in play)."
    )
    groups = "Within each group (“Any pick”, the single picks, the plants), the intervals"
    yield f"{PLUS_MINUS} {wording.simultaneous(groups)}"


def _drawn(gains: pl.DataFrame, label: pl.Expr) -> pl.DataFrame:
    """A row without an interval gets no mark: its few games would set the scale."""
    known = pl.col("low").is_not_null()
    return panels.scaled(gains, 100).with_columns(
        pl.when(known).then("estimate"), label=pl.when(known).then(label).otherwise(label + f": {TOO_FEW}")
    )


def _chart(tables: Tables, setup: Setup) -> Figure:
    cities = _drawn(tables["cities"], pl.col("city"))
    plants = _drawn(tables["first_plants"], pl.format("Plant {}", "plant"))
    values = dict(cities.select("city", "estimate").drop_nulls().rows())
    regions = {region for zone in setup.zones for region in zone}
    board = Panel(
        "The board", lambda ax: draw_board(ax, setup.board, values, regions, GAIN_AXIS, 0), height=6
    )
    shown = [
        panels.forest("A starting city, against a random one", cities, GAIN_AXIS, 0),
        board,
        panels.forest("A first plant, against the auction", plants, GAIN_AXIS, 0),
    ]
    return Chart(shown, note=PANEL_NOTE).figure()
