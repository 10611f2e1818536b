"""Fair prices by stage, by a method that the slow expert can afford for the whole deck.

`pgsim.value_plants` searches for each price, and measures for each what an Elektro is worth. Here the fast
`balanced` does the search. The players then try prices about that one, and a stage's plants share one worth
of an Elektro.
"""

from functools import cache, partial
from typing import Any

import polars as pl

import pgsim
from pgsim.experiments.experiment import Experiment, Tables
from pgsim.experiments.value.fair_price import COLUMNS, SPREAD
from pgsim.experiments.value.plant_forks import STAGES, PriceProbe, fork_plants, survey
from pgsim.experiments.value.plants import KEYS, sales
from pgsim.parallel import workers
from pgsim.stats.by_deal import mean_by_deal

SEARCH_GAMES, SEARCH_SEED = 16_000, 2  # other deals than those that measure
SURVEY_GAMES, SALES_GAMES = 200, 3000
OFTEN_ON_SALE = 0.15  # of games
LOWEST = -10  # Elektro: far lower prices are found where cash hardly counts, so they cannot share its worth
# Of each plant in a game, where it has so many turns. Late playouts are short, and tell less of a price.
FORKS = dict(zip(STAGES, (0.3, 0.35, 0.5, 2), strict=True))


def fair_prices(game: dict[str, Any], games: int) -> Tables:
    """`fair_price` and `paid`, for each plant and stage in which it is often on sale."""
    guesses = _guesses()
    with workers(None, None):
        experiment = Experiment(game, games, 1)
        forks = experiment.rows(partial(fork_plants, _probes(experiment, guesses)), COLUMNS, games, "Forking")
    paid = sales(experiment, SALES_GAMES).rename({"paid": "estimate", "paid_low": "low", "paid_high": "high"})
    return {"fair_price": prices_from(forks.join(guesses, KEYS)), "paid": paid.join(guesses, KEYS)}


def prices_from(forks: pl.DataFrame) -> pl.DataFrame:
    """Each price is its `guess`, plus the gain at that price in Elektro."""
    cheap, dear = pl.col("cheap"), pl.col("dear")
    gain_per_elektro = ((cheap - dear) / (2 * SPREAD)).mean().over("stage")
    price = pl.col("guess") + (cheap + dear) / 2 / gain_per_elektro
    return mean_by_deal(forks.with_columns(price=price), "price", KEYS)


@cache
def _guesses() -> pl.DataFrame:
    stages = pgsim.value_plants(games=SEARCH_GAMES, seed=SEARCH_SEED).tables["stages"]
    wanted = stages.filter(pl.col("on_sale") >= OFTEN_ON_SALE, pl.col("fair_price") >= LOWEST)
    return wanted.select(*KEYS, guess=pl.col("fair_price").round().cast(pl.Int64))


def _probes(experiment: Experiment, guesses: pl.DataFrame) -> dict[tuple[int, str], PriceProbe]:
    columns = {"game": int, "plant": int, "stage": str, "can_buy": bool}
    seen = experiment.rows(survey, columns, SURVEY_GAMES, "Surveying").filter("can_buy")
    turns = guesses.join(seen.group_by(KEYS).agg(turns=pl.len() / SURVEY_GAMES), KEYS)
    return {
        (plant, stage): PriceProbe(guess, SPREAD, FORKS[stage] / each, 0)
        for plant, stage, guess, each in turns.rows()
    }
