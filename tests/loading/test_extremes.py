"""Whatever the model lets through, the core has room for: games with every figure at an end of its range."""

import os
import random
from contextlib import suppress

import numpy as np
import pytest
from support.material import chain

from pgsim.errors import InputError
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import parameters
from pgsim.model import limits
from pgsim.model.forms import SWITCH
from pgsim.model.plant import PLANT_KINDS
from pgsim.model.rules import DEFINITIONS, PROMOS

pytestmark = pytest.mark.property

FUELS = ("coal", "oil", "garbage", "uranium")
BATCHES = int(os.environ.get("PGSIM_EXAMPLES", "100")) // 25


def extreme_settings(rng):
    def edge(low, high):
        return rng.choice([low, high, rng.randint(low, high)])

    def plant(number):
        kind = rng.choice([kind for kind in PLANT_KINDS if kind != "gas"])
        burns = 0 if kind in ("eco", "fusion") else edge(1, limits.MAX_BURNS)
        return number, kind, burns, edge(0, limits.MAX_POWERS)

    def market():
        places = {fuel: edge(1, limits.MAX_FUEL_PLACES) for fuel in FUELS}
        return {
            "prices": {
                fuel: sorted(edge(1, limits.MAX_PRICE) for _ in range(places[fuel])) for fuel in FUELS
            },
            "start_fuel": {fuel: edge(0, min(places[fuel], limits.MAX_TOKENS // 2)) for fuel in FUELS},
            "refill": {fuel: [edge(0, limits.MAX_TOKENS) for _ in range(3)] for fuel in FUELS},
        }

    cities, players = edge(8, limits.MAX_ZONE_CITIES), edge(2, 6)
    numbers = sorted(rng.sample(range(1, rng.choice([62, 301])), edge(13, limits.MAX_PLANTS)))
    placed = rng.sample(numbers[13:], min(len(numbers) - 13, edge(0, 16)))
    wild = {name: edge(each.low, each.high) for name, each in parameters().items() if each.tuned}
    return {
        **{key: rng.random() < 0.4 for key, rule in DEFINITIONS.items() if rule.form is SWITCH},
        **dict.fromkeys(("removed_fixed", "removed_plugs", "removed_sockets"), 0),
        **market(),
        "north": rng.random() < 0.3 and market(),
        "tokens": dict.fromkeys(FUELS, limits.MAX_TOKENS),
        "hybrid": rng.sample(FUELS, 2),
        "players": players,
        "strategies": [rng.choice(["robot", "balanced", {"name": "wild", **wild}]) for _ in range(players)],
        "map": chain(cities, cost=edge(0, limits.MAX_ROUTE_COST // (cities - 1))),
        "plants": [plant(number) for number in numbers],
        "opening_market": rng.choice(["fixed", "random"]),
        "highest_plug": numbers[12],
        "market_size": edge(4, limits.MAX_MARKET_SIZE),
        "top_cards": placed[::2],
        "under_top_card": placed[::2],
        "step2_cards": placed[1::2],
        "never_buried": rng.sample(PLANT_KINDS, edge(0, len(PLANT_KINDS))),
        "nuclear_regions": rng.choice([False, []]),
        "garbage_rebate_city": "c0",
        "start_money": rng.choice([50, edge(0, limits.MAX_MONEY)]),
        "start_bonus": [rng.choice([0, edge(0, limits.MAX_MONEY)])],
        "payment": [edge(0, 1000) for _ in range(edge(1, 65))],
        "house_costs": [edge(0, 100) for _ in range(3)],
        "houses": limits.MAX_ZONE_CITIES,
        "plant_limit": edge(1, 6),
        "step2_cities": edge(1, cities),
        "end_cities": max(edge(1, cities), edge(1, cities)),
        "beginner_cities": edge(1, limits.MAX_ZONE_CITIES),
        "trust_houses": edge(6, limits.MAX_ZONE_CITIES),
        "round_limit": max(edge(1, limits.MAX_ROUNDS), edge(1, limits.MAX_ROUNDS)),
        "promos": rng.sample(PROMOS, edge(0, len(PROMOS))),
        "promo_minimum": edge(1, limits.MAX_PRICE),
        "coal_storage_price": edge(1, limits.MAX_PRICE),
    }


def check_books(setup, rows):
    """No figure has wrapped round: each seat's money is what it had and earned, less what it spent."""
    seats = {name: column.astype(np.int64) for name, column in rows.seats.items() if name != "win"}
    start = setup.rules.start_money + setup.rules.start_bonus[0] * (seats["start_order"] == 1)
    spent = sum(column for name, column in seats.items() if name.startswith("spent_"))
    assert (seats["money"] == start + seats["income"] - spent).all()
    assert all((column >= 0).all() for name, column in seats.items() if name != "first_city")
    assert (seats["powered"] <= seats["cities"]).all()
    assert all((rows.rounds[name] >= 0).all() for name in ("cash", "stock", "capacity"))
    assert (rows.auctions["price"] >= rows.auctions["minimum"]).all()


@pytest.mark.parametrize("batch", range(BATCHES))
def test_games_at_the_limits(batch):
    rng, setups = random.Random(batch), []
    for _ in range(25):
        with suppress(InputError):
            setups.append(resolve_setup(extreme_settings(rng)))
    assert len(setups) > 20
    for setup in setups:
        check_books(setup, Simulator(setup).play(batch, 0, 4, detail=4))
        assert Simulator(setup).deal(batch, 0).audit() is None
