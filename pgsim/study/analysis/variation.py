"""How much of a seat's result is due to its place in the first order, to its player and to the deal."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from pgsim.model.setup import Setup
from pgsim.stats import possible
from pgsim.stats.intervals import FEWEST_DEALS, Floats, with_intervals

SOURCES = ("seat", "player", "deal", "rest")
FOLDS = 50  # the jackknife leaves out each of these sets of deals in turn
DEALS, SQUARES, PRODUCTS, BY_ORDER = 0, 1, 2, 3  # the columns of the sums; those by player come last


def sources(setup: Setup, windows: Iterable[pl.LazyFrame]) -> pl.DataFrame:
    """Each source's share of the variance of `win`, from a cell's seats.

    The deal's share is how alike the results of one seat, and of one player, are across a deal's rotations,
    beyond what they are in any deal. That takes three rotations; with fewer it is null and stays in the rest.
    """
    sums = sum(_sums(setup, seats) for seats in windows) + np.zeros(1)
    folds = sums[sums[:, DEALS] > 0]
    estimate = variance = np.full(len(SOURCES), np.nan)
    if len(folds) > 2:
        total = folds.sum(axis=0)
        left_out = np.array([_shares(setup, total - fold) for fold in folds])
        # A squared mean is too large by its own variance, which the jackknife takes off again.
        estimate = len(folds) * _shares(setup, total) - (len(folds) - 1) * left_out.mean(axis=0)
        if len(folds) >= FEWEST_DEALS:
            variance = (len(folds) - 1) * left_out.var(axis=0)
    lowest, highest = possible.SHARE
    table = pl.DataFrame(
        {"source": SOURCES, "estimate": np.clip(estimate, lowest, highest), "variance": variance}
    )
    table = table.with_columns(event_size=0.0, deals=len(folds), lowest=lowest, highest=highest)
    # Each share is a sum of squared means, whose error grows with it: as if by jumps of four results.
    jump = 4 / max(sums[:, DEALS].sum() * setup.rotations * setup.players, 1)
    return with_intervals(table, comparisons=len(SOURCES), jump=jump).select(
        "source", "estimate", "low", "high"
    )


def _sums(setup: Setup, seats: pl.LazyFrame) -> Floats:
    """The sums of each fold, over the deals whose games all finished."""
    players, rotations = setup.players, setup.rotations
    names = list(dict.fromkeys(strategy.name for strategy in setup.strategies))
    rows = (
        seats.filter(pl.col("win").count().over("deal") == players * rotations)
        .select("deal", "win", "start_order", pl.col("strategy").cast(pl.Enum(names)).to_physical())
        .collect()
    )
    deal, win, order, player = (column.to_numpy().reshape(-1, rotations, players) for column in rows)
    over_par = win - 1 / players
    by_order = np.take_along_axis(over_par, order.argsort(axis=2), axis=2).mean(axis=1)
    by_person = np.mean([np.roll(over_par[:, turn], -turn, axis=1) for turn in range(rotations)], axis=0)
    squares = (over_par**2).mean(axis=(1, 2))
    # The mean product of two results in one seat, plus that of two results of one person.
    products = (rotations * (by_order**2 + by_person**2).mean(axis=1) - 2 * squares) / max(rotations - 1, 1)
    by_player = [
        (over_par * (player == code)).sum(axis=(1, 2)) / (player == code).sum(axis=(1, 2))
        for code in range(len(names))
    ]
    by_deal = np.column_stack([np.ones(len(over_par)), squares, products, by_order, *by_player])
    sums = np.zeros((FOLDS, by_deal.shape[1]))
    np.add.at(sums, deal[:, 0, 0] % FOLDS, by_deal)
    return sums


def _shares(setup: Setup, sums: Floats) -> Floats:
    means = sums / sums[DEALS]
    if means[SQUARES] == 0:  # every game was a tie of all
        return np.full(len(SOURCES), np.nan)
    players = setup.players
    names = [strategy.name for strategy in setup.strategies]
    seats = [names.count(name) for name in dict.fromkeys(names)]
    seat = np.mean(means[BY_ORDER : BY_ORDER + players] ** 2)
    player = np.average(means[BY_ORDER + players :] ** 2, weights=seats)
    # Two results in one seat are of different people, and the reverse: that hides 1 / (players - 1).
    deal = means[PRODUCTS] * (players - 1) / (players - 2) - seat - player if setup.rotations > 2 else np.nan
    shares = np.array([seat, player, deal]) / means[SQUARES]
    return np.append(shares, 1 - np.nansum(shares))
