"""Find the cells in which play has stalled, so that their figures tell more of the players than the rules."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from pgsim.model.setup import Setup
from pgsim.stats.by_deal import mean_by_deal
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

SAMPLE_GAMES = 3000  # the first of a cell: whole deals at every player count
IDLE_ROUNDS = 5
WEAK_WINNER = 0.6  # of the cities that end the game
CITIES_SHORT = 5  # at least: a short game is often won a few cities under its end
NO_SALES, WEAK_WINNERS = "no sales", "weak winners"


def end_threshold(setup: Setup) -> int:
    """The cities that end the game."""
    return setup.rules.beginner_cities if setup.rules.beginner else setup.rules.end_cities


def weak_winner_cities(setup: Setup) -> int:
    """The most that a weak winner powers. It is less where no player's plants could power the threshold."""
    strongest = sorted(plant.powers for plant in setup.plants)[-setup.rules.plant_limit :]
    in_reach = min(end_threshold(setup), sum(strongest))
    return min(int(WEAK_WINNER * in_reach), in_reach - CITIES_SHORT)


def _without_sales(stored: ResultStore, cell: Cell) -> pl.LazyFrame:
    """Whether nothing was sold in half a game's rounds, and in `IDLE_ROUNDS` at least."""
    span = range(min(SAMPLE_GAMES, stored.study.detail, stored.wanted(cell)))
    sales = stored.rows("auctions", cell, span).filter(pl.col("plant") > 0)
    busy = sales.group_by("game").agg(busy=pl.col("round").n_unique().cast(pl.Int64))
    idle = pl.col("rounds") - pl.col("busy")
    games = stored.rows("games", cell, span).join(busy, on="game")  # round 1 always has sales
    return games.select("game", stalled=(idle >= IDLE_ROUNDS) & (2 * idle >= pl.col("rounds")))


def _with_weak_winner(stored: ResultStore, cell: Cell) -> pl.LazyFrame:
    games = stored.rows("games", cell, range(min(SAMPLE_GAMES, stored.wanted(cell)))).filter("finished")
    return games.select("game", stalled=pl.col("winner_powered") <= weak_winner_cities(cell.setup))


class _Sign(NamedTuple):
    games: Callable[[ResultStore, Cell], pl.LazyFrame]
    healthy_share: float  # above that of every shipped table: benchmarks/self_checks.py shows by how much


SIGNS = {NO_SALES: _Sign(_without_sales, 0.05), WEAK_WINNERS: _Sign(_with_weak_winner, 0.15)}


def sign_shares(stored: ResultStore) -> pl.DataFrame:
    """For each `cell` and `sign`, the share of games with it, and the first such `game`."""
    games = pl.concat(
        sign.games(stored, cell)
        .with_columns(cell=cell.index, sign=pl.lit(name), deal=pl.col("game") // cell.setup.rotations)
        .collect()
        for cell in stored.cells
        for name, sign in SIGNS.items()
    )
    shares = mean_by_deal(games, "stalled", ["cell", "sign"], share=True, simultaneous=True)
    examples = games.filter("stalled").group_by("cell", "sign").agg(pl.col("game").min())
    return shares.join(examples, on=["cell", "sign"], how="left", maintain_order="left")


def stalls(stored: ResultStore) -> pl.DataFrame:
    """Those of them that are shown to be above a healthy share, the furthest above it first."""
    healthy = pl.col("sign").replace_strict(
        {name: sign.healthy_share for name, sign in SIGNS.items()}, return_dtype=pl.Float64
    )
    found = sign_shares(stored).filter(pl.col("low") > healthy)
    return found.sort(pl.col("estimate") / healthy, descending=True, maintain_order=True)
