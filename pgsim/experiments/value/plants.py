"""What each plant is worth, beside what is paid for it and how its buyers fare."""

from collections.abc import Sequence

import polars as pl

from pgsim.experiments.experiment import SURVEY_GAMES, Experiment, Tables
from pgsim.experiments.forks import ForkRow, lot_number
from pgsim.experiments.value.fair_price import COLUMNS, SPREAD, PriceSearch, search_prices, wave_games
from pgsim.experiments.value.plant_forks import ANY, FIRST_ROUND, STAGES, Lot, survey
from pgsim.game.simulator import Simulator
from pgsim.loading import names
from pgsim.loading.values import as_list
from pgsim.model.plant import FLUX, Plant
from pgsim.model.setup import Setup
from pgsim.stats import possible
from pgsim.stats.by_deal import mean_by_deal
from pgsim.study.analysis.statistics import plant_price_range

COMMON = 0.17  # of games: a fifth, less what the survey may be out by
TOO_RARE = 0.05
SALES_GAMES = 20_000
KEYS = ["plant", "stage"]

# The notes on a price.
RARE = "too rarely on sale"
ROUGH = "less precise than asked"
UNMEASURED = "price not found"
LESS, MORE = "worth less than its number", "worth more than its number"  # with no price found

Deck = dict[int, Plant]


def plant_values(experiment: Experiment, deck: Deck, precision: float) -> Tables:
    """Each plant's fair price, gain at its number and sales: over the whole game, and by stage."""
    lots = _lots(experiment, deck)
    searches = _searches(lots, deck, precision)
    search_prices(experiment, searches)
    rows = (
        lots.drop("turns")
        .join(_prices(searches), KEYS, how="left", maintain_order="left")
        .join(_gains(searches), KEYS, how="left", maintain_order="left")
        .join(sales(experiment, min(experiment.games, SALES_GAMES)), KEYS, how="left", maintain_order="left")
        .with_columns(note=_note())
    )
    return {"plants": rows.filter(stage=ANY).drop("stage"), "stages": rows.filter(pl.col("stage") != ANY)}


def chosen_plants(setup: Setup, chosen: Sequence[int | str] | None) -> Deck:
    """The plants of these names, or all, as the result tables number them."""
    deck = list(setup.plants)
    by_name = {str(plant.card): plant for plant in deck + [FLUX] * ("flux" in setup.rules.promos)}
    wanted = by_name if chosen is None else [names.match(name, by_name, "plant") for name in as_list(chosen)]
    return {lot_number(plant): plant for name, plant in by_name.items() if name in wanted}


def _with_any_stage(rows: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([rows, rows.with_columns(stage=pl.lit(ANY))])


def _lots(experiment: Experiment, deck: Deck) -> pl.DataFrame:
    """Every plant and stage: the share of games in which it is `on_sale`, and its `turns` in a game."""
    columns = {"game": int, "plant": int, "stage": str, "can_buy": bool}
    games = min(wave_games(experiment), SURVEY_GAMES)
    seen = _with_any_stage(experiment.rows(survey, columns, games, "Surveying"))
    counts = seen.group_by(KEYS).agg(
        on_sale=pl.col("game").n_unique() / experiment.forked,
        turns=pl.col("can_buy").sum() / experiment.forked,
    )
    every = [(plant, stage) for plant in deck for stage in (ANY, *STAGES)]
    lots = pl.DataFrame(every, {"plant": int, "stage": str}, orient="row")
    return lots.join(counts, KEYS, how="left", maintain_order="left").fill_null(0)


def _searches(lots: pl.DataFrame, deck: Deck, precision: float) -> dict[Lot, PriceSearch]:
    lots = lots.filter(pl.col("on_sale") >= TOO_RARE, pl.col("turns") >= TOO_RARE)
    alike = lots.with_columns(alike=pl.len().over(pl.col("stage") == ANY))
    return {
        (plant, stage): PriceSearch(
            turns, precision * (1 if stage == ANY and on_sale >= COMMON else 2), count, deck[plant].number
        )
        for plant, stage, on_sale, turns, count in alike.rows()
    }


def _prices(searches: dict[Lot, PriceSearch]) -> pl.DataFrame:
    rows: list[ForkRow] = []
    for lot, search in searches.items():
        estimate, low, high = search.price()
        if estimate is None or low is None or high is None or abs(estimate - search.centre) > 2 * SPREAD:
            rows.append((*lot, None, None, None, None, UNMEASURED))
        else:
            note = ROUGH if max(high - estimate, estimate - low) > search.precision else ""
            rows.append((*lot, estimate, low, high, search.rows["short"].mean(), note))
    figures = dict.fromkeys(["fair_price", "fair_price_low", "fair_price_high", "short_of_cash"], float)
    return pl.DataFrame(rows, {"plant": int, "stage": str, **figures, "note": str}, orient="row")


def _note() -> pl.Expr:
    """Where no price was found, the gain at the number may still show on which side of it the price is."""
    unpriced = pl.col("note") == UNMEASURED
    return (
        pl.when(unpriced, pl.col("gain_high") < 0)
        .then(pl.lit(LESS))
        .when(unpriced, pl.col("gain_low") > 0)
        .then(pl.lit(MORE))
        .otherwise(pl.col("note").fill_null(RARE))
    )


def _gains(searches: dict[Lot, PriceSearch]) -> pl.DataFrame:
    none = pl.DataFrame(schema={"deal": int, **COLUMNS})
    rows = pl.concat([none, *(part for search in searches.values() for part in search.at_number)])
    return _means(rows, "at_number", "gain", possible.GAIN)


def sales(experiment: Experiment, games: int) -> pl.DataFrame:
    """What so many plain games show: the price `paid`, and how often the `buyers_win`."""
    rotations = experiment.setup.rotations
    played = Simulator(experiment.setup).play(experiment.seed, 0, games, detail=games)
    wins = pl.DataFrame({name: played.seats[name] for name in ("game", "seat", "win")})
    stage = pl.when(round=1).then(pl.lit(FIRST_ROUND)).otherwise(pl.format("Step {}", "step"))
    sold = pl.DataFrame(played.auctions).select(
        "price", pl.col("game", "buyer", "plant").cast(int), deal=pl.col("game") // rotations, stage=stage
    )
    wins = wins.select("win", pl.col("game").cast(int), buyer=pl.col("seat").cast(int))
    sold = _with_any_stage(sold.filter(pl.col("plant") > 0).join(wins, ["game", "buyer"]))
    paid = _means(sold, "price", "paid", plant_price_range(experiment.setup))
    return paid.join(_means(sold, "win", "buyers_win", possible.SHARE), KEYS, how="left")


def _means(rows: pl.DataFrame, value: str, name: str, within: possible.RangeByRow) -> pl.DataFrame:
    """A value's mean by lot. The plants' intervals are simultaneous, and so are the stages'."""
    kinds = rows.filter(stage=ANY), rows.filter(pl.col("stage") != ANY)
    found = pl.concat(
        mean_by_deal(kind, value, KEYS, share=value == "win", within=within, simultaneous=True)
        for kind in kinds
    )
    figures = {name: "estimate", f"{name}_low": "low", f"{name}_high": "high"}
    return found.select(*KEYS, **figures)
