"""What each starting city and each first plant is worth."""

from functools import partial

import polars as pl

from pgsim.errors import InputError
from pgsim.experiments.experiment import Experiment, Tables, estimated
from pgsim.experiments.forks import fork_city, fork_first_plant
from pgsim.stats.by_deal import moments

COLUMNS = {"city": str, "zone": str, "pick": int, "gain": float}
SPLITS = {
    "cities": ["city"],
    "by_pick": ["city", "pick"],
    "by_zone": ["zone", "city"],
    "by_zone_and_pick": ["zone", "city", "pick"],
}
OWN_CHOICE = "(own choice)"


def city_values(experiment: Experiment) -> Tables:
    """The gain of each starting city, in each of SPLITS, and of each first plant."""
    wanted = [("gain", by) for by in SPLITS.values()]
    found = experiment.estimates(partial(fork_city, ()), COLUMNS, experiment.games, wanted)
    tables = {
        name: frame.with_columns(pl.col("city").fill_null(OWN_CHOICE))
        for name, frame in zip(SPLITS, found, strict=True)
    }
    if not tables["cities"].height:
        raise InputError("Nobody can pay for a house in round 1, so there is no start to compare.")
    # Rounded, or the last digits of a sum would settle a tie.
    tables["cities"] = tables["cities"].sort(-pl.col("estimate").round(9), "city")
    ranked = ranking(tables["cities"])
    tables["confirmed"] = _confirm(experiment, ranked[0], ranked[-1])
    [tables["first_plants"]] = experiment.estimates(
        fork_first_plant, {"plant": int, "gain": float}, experiment.games, [("gain", ["plant"])]
    )
    return tables


def ranking(cities: pl.DataFrame) -> list[str]:
    """The cities from the best down: those that have an interval, if any has."""
    named = cities.filter(pl.col("city") != OWN_CHOICE)
    return (named.drop_nulls("low") if named["low"].count() else named)["city"].to_list()


def _confirm(experiment: Experiment, *cities: str) -> pl.DataFrame:
    """The best and the worst of many owe part of their place to luck, so they get fresh deals."""
    rows = experiment.rows(partial(fork_city, cities), COLUMNS, -(-experiment.games // 3), "Confirming")
    chosen = rows.filter(pl.col("city").is_in(cities))
    return estimated(moments(chosen, "gain", ["city"]), "gain", ["city"])
