"""What each starting city and each first plant is worth."""

from collections.abc import Iterator
from functools import partial

import polars as pl
from matplotlib.figure import Figure

from pgsim.errors import InputError
from pgsim.experiments.experiment import Experiment, estimated
from pgsim.experiments.forks import fork_city, fork_first_plant
from pgsim.loading.setup import Game
from pgsim.model.setup import Setup
from pgsim.parallel import workers
from pgsim.report.charts import panels
from pgsim.report.charts.board import draw_board
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.document import Table
from pgsim.report.experiments.phrases import Finding, gain, points, rows_by, sign_of, too_few
from pgsim.stats.by_deal import moments
from pgsim.stats.verdicts import TOO_FEW
from pgsim.study.metrics.builtin import ORDINALS
from pgsim.words import count

GAMES = 10_000
COLUMNS = {"city": str, "zone": str, "pick": int, "gain": float}
SPLITS = {
    "cities": ["city"],
    "by_pick": ["city", "pick"],
    "by_zone": ["zone", "city"],
    "by_zone_and_pick": ["zone", "city", "pick"],
}
OWN_CHOICE = "(own choice)"
GAIN = "Win share gained (points)"


def value_cities(
    game: Game = None,
    *,
    games: int = GAMES,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """What each starting city is worth, by zone and pick, and each first plant.

    One builder of round 1 is made to start in every open city in turn, and then plays on as it likes.
    `game` has the keys of a study's [game]. Tables: `cities`, `by_pick`, `by_zone`, `by_zone_and_pick`,
    `confirmed` and `first_plants`.
    """
    experiment = Experiment(game, games, seed)
    with workers(jobs, scheduler):
        wanted = [("gain", by) for by in SPLITS.values()]
        found = experiment.estimates(partial(fork_city, ()), COLUMNS, experiment.games, wanted)
        tables = {
            name: frame.with_columns(pl.col("city").fill_null(OWN_CHOICE))
            for name, frame in zip(SPLITS, found, strict=True)
        }
        if not tables["cities"].height:
            raise InputError("Nobody can pay for a house in round 1, so there is no start to compare.")
        tables["cities"] = tables["cities"].sort("estimate", "city", descending=[True, False])
        ranked = _ranked(tables["cities"])
        tables["confirmed"] = _confirm(experiment, ranked[0], ranked[-1])
        [tables["first_plants"]] = experiment.estimates(
            fork_first_plant, {"plant": int, "gain": float}, experiment.games, [("gain", ["plant"])]
        )
    return Finding(
        "What are a starting city and a first plant worth?",
        experiment.played(),
        tables,
        [*_sentences(tables, ranked), *experiment.caveats()],
        [_city_table(tables, experiment.setup), _plant_table(tables["first_plants"])],
        partial(_chart, tables, experiment.setup),
        experiment.facts(),
    )


def _ranked(cities: pl.DataFrame) -> list[str]:
    """The cities from the best down: those that have an interval, if any has."""
    named = cities.filter(pl.col("city") != OWN_CHOICE)
    return (named.drop_nulls("low") if named["low"].count() else named)["city"].to_list()


def _confirm(experiment: Experiment, *cities: str) -> pl.DataFrame:
    """The best and the worst of many owe part of their place to luck, so they get fresh deals."""
    rows = experiment.rows(partial(fork_city, cities), COLUMNS, -(-experiment.games // 3), "Confirming")
    chosen = rows.filter(pl.col("city").is_in(cities))
    return estimated(moments(chosen, "gain", ["city"]), "gain", ["city"])


def _city_table(tables: dict[str, pl.DataFrame], setup: Setup) -> Table:
    picks, by_pick = range(1, setup.players + 1), rows_by(tables["by_pick"], "city", "pick")
    regions = {city: region for region, cities in setup.board.regions.items() for city in cities}
    rows = [
        [city, regions.get(city, ""), gain(row), *(gain(by_pick.get((city, pick))) for pick in picks)]
        for city, row in rows_by(tables["cities"], "city").items()
    ]
    headers = ["City", "Region", "Any pick", *(f"{ORDINALS[pick - 1]} pick" for pick in picks)]
    title = "Win share gained over an open city drawn at random, in points"
    return Table(title, headers, rows, range(2, len(headers)))


def _plant_table(plants: pl.DataFrame) -> Table:
    rows = [[str(plant), gain(row)] for plant, row in rows_by(plants, "plant").items()]
    title = "Win share gained by a first plant at its number, over going to the auction, in points"
    return Table(title, ["Plant", "Gain"], rows, range(1, 2))


def _sentences(tables: dict[str, pl.DataFrame], ranked: list[str]) -> Iterator[str]:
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
        "The 1st pick is the first to build. A city counts where it is open, against the others of its "
        "zone. ± is a 95% interval by deal; those of a kind hold together."
    )


def _drawn(gains: pl.DataFrame, label: pl.Expr) -> pl.DataFrame:
    """A row without an interval gets no mark: its few games would set the scale."""
    known = pl.col("low").is_not_null()
    return panels.scaled(gains, 100).with_columns(
        pl.when(known).then("estimate"), label=pl.when(known).then(label).otherwise(label + f": {TOO_FEW}")
    )


def _chart(tables: dict[str, pl.DataFrame], setup: Setup) -> Figure:
    cities = _drawn(tables["cities"], pl.col("city"))
    plants = _drawn(tables["first_plants"], pl.format("Plant {}", "plant"))
    values = dict(cities.select("city", "estimate").drop_nulls().rows())
    regions = {region for zone in setup.zones for region in zone}
    board = Panel("The board", lambda ax: draw_board(ax, setup.board, values, regions, GAIN, 0), height=6)
    shown = [
        panels.forest("A starting city, against a random one", cities, GAIN, 0),
        board,
        panels.forest("A first plant, against the auction", plants, GAIN, 0),
    ]
    return Chart(shown, note="Lines are 95% intervals by deal, which hold together in each panel.").figure()
