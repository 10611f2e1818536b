"""The later maps' switches, drawn at random to suit any board."""

from pgsim.model.rules import PROMOS

SHARE = 0.25  # of the switches are on
FLAGS = (
    *("spare_plugs_on_top", "first_pass_removes", "order_after_auction", "step2_by_card", "one_token_turns"),
    *("uranium_mines", "must_power", "full_zone", "coal_storage", "culling"),
)
SPACES = ([[0], [], []], [[], [15], [20]], [[10, 10], [], [20]], [[8], [14], []], [[5], [], []])


def later_switches(random, setup):
    """Settings to lay over a set-up. Some combinations are refused, as they cannot be played."""
    groups = [{flag: True} for flag in FLAGS]
    groups += [{"promos": random.sample(PROMOS, random.randint(1, len(PROMOS)))}]
    groups += [*_cards(random, setup), *_fuel(random, setup), *_building(random, setup)]
    return {key: value for group in groups if random.random() < SHARE for key, value in group.items()}


def _cards(random, setup):
    numbers = [plant.number for plant in setup.plants]
    regional = {random.choice(numbers): [random.choice(("coal", "uranium")), 2, random.randint(1, 7)]}
    return [
        {"opening_market": random.choice(("sorted", "fixed"))},
        {"near_top": random.sample(numbers[9:], 2)},
        {"cards_under_step3": random.randint(1, 4)},
        {"regional_plants": {random.choice(sorted(setup.board.regions)): regional}},
        {"plants_on_sale": random.randint(1, 6)},
        {"unsold_removal": True, "unsold_count": random.randint(2, 4)},
        {"planned_market": random.randint(2, 6), "planned_draws": random.randint(0, 2)},
        {"step1_banned": random.sample(("oil", "uranium", "eco", "hybrid"), 2)},
        {"step2_buries": random.randint(0, 3)},
    ]


def _fuel(random, setup):
    return [
        {"price_caps": sorted(random.choices(range(2, 12), k=3))},
        {"step3_surcharge": random.randint(1, 4)},
        {"extra_burn": {random.choice(("coal", "oil", "hybrid")): 1}},
        {"glut": random.sample(setup.rules.fuels, random.randint(1, 2))},
        {"outage_penalty": random.randint(1, 6)},
    ]


def _building(random, setup):
    cities = setup.board.cities
    return [
        {"city_spaces": {city: random.choice(SPACES) for city in random.sample(cities, 8)}},
        {"route_cap": random.choice((0, 5, 20))},
        {"start_cities": random.sample(cities, len(cities) * 2 // 3)},
        {"second_network": random.choice((0, 20))},
    ]
