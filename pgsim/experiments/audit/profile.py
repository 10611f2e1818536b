"""A game's length, fuel and fairness: beside those of the printed boards, and zone by zone."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import polars as pl

from pgsim.errors import InputError
from pgsim.experiments.experiment import Experiment, Tables
from pgsim.game.simulator import Rows, Simulator
from pgsim.loading.editions import shipped_pairs
from pgsim.loading.setup import resolve_setup
from pgsim.model.setup import Setup
from pgsim.parallel import map_unordered, pieces, progress, stop_event
from pgsim.stats import possible
from pgsim.stats.by_deal import means, moments, pooled
from pgsim.study.labels import zone_label
from pgsim.study.metrics.metric import SHARE

OWN = "(this game)"
_TASK_DEALS = 1000
_BY = ["board", "zone", "measure"]


class Measure(NamedTuple):
    """A figure of a game."""

    label: str
    unit: str


MEASURES = {
    "rounds": Measure("Rounds", "rounds"),
    "winner_powered": Measure("Cities that the winner powers", "cities"),
    "step3_reached": Measure("Games that reach Step 3", SHARE),
    "unfinished": Measure("Games that stop at the round limit", SHARE),
    "house_cost": Measure("Cost of a house, with its route", "Elektro"),
    "fuel_bill": Measure("A player's fuel bill in a round", "Elektro"),
    "sell_outs": Measure("Rounds in which a fuel sells out", SHARE),
    "first_wins": Measure("Wins of the player who starts first", SHARE),
    "last_wins": Measure("Wins of the player who starts last", SHARE),
}


def profile(experiment: Experiment, games: int) -> Tables:
    """`measures` beside the printed boards' range, those boards' own as `printed`, and `zones`."""
    setups = {OWN: experiment.setup, **printed_boards(experiment.setup)}
    deals = -(-games // experiment.setup.rotations)
    # The game's own deals are split among its zones, so it gets more.
    tasks = [
        (name, setup, part)
        for name, setup in setups.items()
        for part in pieces(range(deals * (4 if name == OWN else 1)), _TASK_DEALS)
    ]
    parts = {}
    with progress(sum(len(part) for _, _, part in tasks), "Playing the printed boards") as advance:
        play = partial(_play, experiment.seed)
        for name, part, sums in map_unordered(play, tasks, processes=experiment.setup.runs_python):
            parts[name, part.start] = sums
            advance(len(part))
    by_zone = pooled([parts[key] for key in sorted(parts)], _BY)
    whole = _estimates(pooled([by_zone.drop("zone")], ["board", "measure"]), ["board", "measure"])
    printed = whole.filter(pl.col("board") != OWN)
    zones = _estimates(by_zone.filter(board=OWN), ["zone", "measure"])
    return {"measures": _beside(whole.filter(board=OWN), printed), "printed": printed, "zones": zones}


def printed_boards(setup: Setup) -> dict[str, Setup]:
    """Those of its edition under the printed rules, each with the same players."""
    boards = {}
    for pair in shipped_pairs():
        if pair["edition"] == setup.base_edition:
            with suppress(InputError):
                printed = resolve_setup(pair | {"players": setup.players})
                boards[pair["map"]] = replace(printed, strategies=setup.strategies)
    return boards


def _play(seed: int, task: tuple[str, Setup, range]) -> tuple[str, range, pl.DataFrame]:
    name, setup, deals = task
    first, count = deals.start * setup.rotations, len(deals) * setup.rotations
    rows = Simulator(setup).play(seed, first, count, detail=first + count, stop=stop_event())
    long = _by_game(rows).unpivot(list(MEASURES), index=["deal", "zone"], variable_name="measure")
    return name, deals, moments(long.with_columns(board=pl.lit(name)), "value", _BY)


def _by_game(rows: Rows) -> pl.DataFrame:
    """Each measure as a column. All but one leave out the games that are unfinished."""
    setup, place = rows.setup, pl.col("start_order")
    seats = _frame(rows.seats, "game", "win", "start_order", "cities", "spent_cities", "spent_fuel")
    by_seats = seats.group_by("game").agg(
        house_cost=pl.sum("spent_cities") / pl.sum("cities"),
        fuel=pl.mean("spent_fuel"),
        first_wins=pl.col("win").filter(place == 1).first(),
        last_wins=pl.col("win").filter(place == setup.players).first(),
    )
    sold_out = [(pl.col(f"price_{fuel}") > 0) & (pl.col(f"left_{fuel}") == 0) for fuel in setup.rules.fuels]
    by_rounds = _frame(rows.rounds).group_by("game").agg(sell_outs=pl.any_horizontal(sold_out).mean())
    games = _frame(rows.games, "game", "deal", "zone", "finished", "rounds", "winner_powered", "step3_round")
    games = games.join(by_seats, "game", maintain_order="left").join(by_rounds, "game", maintain_order="left")
    games = games.with_columns(
        pl.col("zone").replace_strict(dict(enumerate(map(zone_label, setup.zones)))),
        step3_reached=pl.col("step3_round") > 0,
        fuel_bill=pl.col("fuel") / pl.col("rounds"),
    )
    counted = [
        pl.when("finished").then(name).cast(float).alias(name) for name in MEASURES if name != "unfinished"
    ]
    return games.select("deal", "zone", *counted, unfinished=1.0 - pl.col("finished").cast(float))


def _frame(columns: Mapping[str, object], *names: str) -> pl.DataFrame:
    return pl.DataFrame({name: columns[name] for name in names or columns})


def _estimates(sums: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    tables = [
        means(
            sums.filter(measure=name),
            by,
            share=measure.unit == SHARE,
            within=possible.SHARE if measure.unit == SHARE else possible.COUNT,
            simultaneous=False,
        )
        for name, measure in MEASURES.items()
    ]
    return pl.concat(tables).select(*by, "estimate", "low", "high", games="rows")


def _beside(own: pl.DataFrame, printed: pl.DataFrame) -> pl.DataFrame:
    """`outside` is "below" or "above" where the interval meets that of no printed board."""
    estimate, board = pl.col("estimate"), pl.col("board")
    ranges = printed.group_by("measure").agg(
        printed_least=estimate.min(),
        least_on=board.sort_by(estimate, board).first(),
        printed_most=estimate.max(),
        most_on=board.sort_by(estimate, board).last(),
        floor=pl.min("low"),
        ceiling=pl.max("high"),
    )
    below, above = pl.col("high") < pl.col("floor"), pl.col("low") > pl.col("ceiling")
    outside = pl.when(below).then(pl.lit("below")).when(above).then(pl.lit("above"))
    joined = own.join(ranges, "measure", how="left", maintain_order="left")
    return joined.with_columns(outside=outside).drop("board", "floor", "ceiling")
