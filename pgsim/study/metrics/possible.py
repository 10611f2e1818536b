"""The least and the most that each kind of figure can be. Every interval is cut to one of these ranges."""

from collections import Counter
from math import inf

import polars as pl

from pgsim.game.names import FLUX_NUMBER
from pgsim.model.setup import Setup

Range = tuple[float, float]
RangeByRow = tuple[float | pl.Expr, float | pl.Expr]  # an expression depends on the row's keys

ANYTHING, COUNT, SHARE, GAIN = (-inf, inf), (0, inf), (0, 1), (-1, 1)
FAIR_PRICE = (-100, 400)  # no rule bounds it: these are the prices that an experiment can try


def rounds(setup: Setup) -> Range:
    """A game's length, or a round of it."""
    return 1, setup.rules.round_limit


def cities(setup: Setup) -> Range:
    """One player's cities."""
    return 0, setup.rules.houses


def lead_changes(setup: Setup) -> Range:
    """At most one between two rounds."""
    return 0, setup.rules.round_limit - 1


def plants_sold(setup: Setup) -> Range:
    """Each card is sold once at most, and a player buys one a round."""
    return 0, min(len(setup.plants) + len(setup.rules.promos), setup.players * setup.rules.round_limit)


def overbid(setup: Setup) -> Range:
    """Only the discount token lets a plant go for less than its number."""
    return 1 - max(plant.number for plant in setup.plants) if setup.rules.discount_token else 0, inf


def times_par(setup: Setup) -> Range:
    """A win share times the number of players."""
    return 0, setup.players


def share_of_seat(seats: int) -> Range:
    """The seats of one strategy have one win between them at most."""
    return 0, 1 / max(seats, 1)


def share_of_strategy(setup: Setup) -> RangeByRow:
    """The same for a row's `strategy`."""
    seats = Counter(strategy.name for strategy in setup.strategies)
    most = {name: share_of_seat(count)[1] for name, count in seats.items()}
    return 0, pl.col("strategy").replace_strict(most, return_dtype=pl.Float64)


def plant_price(setup: Setup) -> RangeByRow:
    """What can be paid for a row's `plant`."""
    return 1 if setup.rules.discount_token else pl.col("plant").replace(FLUX_NUMBER, FLUX_NUMBER // 10), inf


def fuel_price(setup: Setup) -> RangeByRow:
    """What a token of a row's `fuel` can cost."""
    places = pl.col("fuel").replace_strict(dict(setup.rules.prices), return_dtype=pl.List(pl.Int64))
    return places.list.min(), places.list.max()
