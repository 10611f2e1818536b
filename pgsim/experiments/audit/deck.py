"""How often each plant is seen, bought and left, and whether it is worth its number."""

from collections.abc import Iterator

import polars as pl

from pgsim.experiments.experiment import Experiment
from pgsim.experiments.forks import ForkRow, RealGame, lot_number
from pgsim.experiments.value.plant_forks import ANY, TurnToOffer, can_buy, seated_players, turns_to_offer
from pgsim.experiments.value.plants import chosen_plants, sales
from pgsim.game.plants import describe_deck
from pgsim.game.view import View
from pgsim.stats import possible
from pgsim.stats.by_deal import mean_by_deal

_COLUMNS = {"plant": int, "bought": float, "gain": float}


def _owned(view: View) -> set[int]:
    return {lot_number(plant) for company in view.companies for plant in company.plants_and_mines}


def fork_at_first_sight(game: RealGame) -> Iterator[ForkRow]:
    """(plant, whether a player bought it, the gain by getting it at its number) for each that is on sale.

    The gain is that of the first seat that could. Later turns would count a plant that nobody wants many
    times over, and when it is worth least.
    """
    gains: dict[int, float | None] = {}
    bought, players = set[int](), seated_players(game)
    for turn, (view, _) in enumerate(turns_to_offer(game.match), 1):
        bought |= _owned(view)
        fork = None
        for plant in view.on_sale:
            if gains.setdefault(lot_number(plant)) is None and can_buy(view, plant):
                fork = fork or TurnToOffer(game.match, view, game.key(turn), players)
                gains[lot_number(plant)] = fork.gain(plant, plant.number)
    bought |= _owned(game.match.view(0))
    yield from ((plant, float(plant in bought), gain) for plant, gain in gains.items())


def plant_use(experiment: Experiment, games: int) -> pl.DataFrame:
    """A row a plant. `bought` and `left` are shares of the games in which it is `on_sale`."""
    setup, before = experiment.setup, experiment.forked
    rows = experiment.rows(fork_at_first_sight, _COLUMNS, games, "Trying the plants")
    seen = rows.group_by("plant").agg(
        on_sale=pl.len() / (experiment.forked - before), bought=pl.mean("bought")
    )
    gains = mean_by_deal(rows, "gain", ["plant"], within=possible.GAIN, simultaneous=True)
    described = describe_deck(setup)
    deck = [(number, described[plant]) for number, plant in chosen_plants(setup, None).items()]
    return (
        pl.DataFrame(deck, {"plant": int, "description": str}, orient="row")
        .join(seen, "plant", how="left", maintain_order="left")
        .with_columns(pl.col("on_sale").fill_null(0), left=1 - pl.col("bought"))
        .join(sales(experiment, games).filter(stage=ANY).select("plant", "paid"), "plant", how="left")
        .join(gains.select("plant", gain="estimate", gain_low="low", gain_high="high"), "plant", how="left")
        .sort("plant")
    )
