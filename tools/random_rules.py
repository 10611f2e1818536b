"""Rules drawn at random, of the kinds that maps and studies bring: for training, and for checks."""

from random import Random
from typing import Any

from pgsim.model.setup import Setup

Changes = dict[str, Any]


def market_switches(random: Random, game: Setup) -> list[Changes]:
    """Changes to the deck and the plant market."""
    kinds = [*game.rules.fuels, "hybrid", "eco"]
    return [
        {"opening_market": "sorted"},
        {"opening_market": "fixed", "near_top": random.sample(range(14, 31), 2)},
        {"spare_plugs_on_top": True},
        {"cards_under_step3": random.randint(1, 4)},
        {"plants_on_sale": random.choice((2, 3, 5))},
        {"unsold_removal": True, "unsold_count": random.randint(2, 3)},
        {"first_pass_removes": True},
        {"order_after_auction": True},
        {"planned_market": random.randint(3, 6), "planned_draws": random.randint(1, 3)},
        {"step1_banned": random.sample(kinds, random.randint(1, 2))},
        {"step2_by_card": True},
        {"step2_buries": random.choice((0, 2, 3))},
        {
            "regional_plants": {
                random.choice(list(game.board.regions)): {25: ["uranium", 1, 5], 27: ["eco", 0, 4]}
            }
        },
    ]


def fuel_switches(random: Random, game: Setup) -> list[Changes]:
    """Changes to fuel and pay."""
    return [
        {"one_token_turns": True},
        {"price_caps": sorted(random.choices(range(3, 10), k=3))},
        {"step3_surcharge": random.randint(1, 3)},
        {"extra_burn": {random.choice([*game.rules.fuels, "hybrid"]): random.choice((1, 1, 2))}},
        {"glut": random.sample(game.rules.fuels, random.randint(1, 2))},
        {"uranium_mines": True},
        {"outage_penalty": random.randint(1, 5)},
        {"must_power": True},
    ]


def building_switches(random: Random, game: Setup) -> list[Changes]:
    """Changes to cities and networks."""
    cities = game.board.cities
    spaces = ([[], [15], [20]], [[10, 10], [], [20]], [[10], [15], []], [[0], [], []], [[5], [10, 12], [14]])
    return [
        {"city_spaces": {city: random.choice(spaces) for city in random.sample(cities, 6)}},
        {"route_cap": random.choice((0, 8, 12, 20))},
        {
            "start_cities": random.sample(cities, len(cities) // 2),
            "second_network": random.choice((0, 10, False)),
        },
        {"full_zone": True},
    ]


def house_rules(random: Random, game: Setup) -> list[Changes]:
    """Those that the core plays."""
    return [
        {"storage_runs": random.choice((1, 3, 4))},
        {"order_by": random.choice(("money", "capacity", "fixed"))},
        {
            "place_income": sorted(
                random.choices(range(-8, 13), k=game.players), reverse=random.random() < 0.2
            )
        },
        {"step2_by_round": random.randint(2, 6)},
        {"end_by_round": random.randint(6, 10)},
    ]


def map_switches(random: Random, game: Setup) -> list[Changes]:
    """All that some map brings."""
    return [
        each for draw in (market_switches, fuel_switches, building_switches) for each in draw(random, game)
    ]


def some_of(random: Random, changes: list[Changes], rate: float) -> Changes:
    """Each at that rate."""
    return {key: value for change in changes if random.random() < rate for key, value in change.items()}
