"""Whatever the rules, the players and the seed, every move is legal and nothing is made or lost."""

import os
from random import Random

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from support.switches import later_switches
from support.tables import SEARCHER, simulator

from pgsim.errors import InputError
from pgsim.game.match import Deal
from pgsim.game.simulator import Simulator
from pgsim.loading.catalogue import MAPS
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import parameters
from pgsim.model.forms import SWITCH
from pgsim.model.plant import PLANT_KINDS
from pgsim.model.rules import DEFINITIONS, PROMOS

pytestmark = pytest.mark.property

DELUXE = ("europe", "north-america")
EXAMPLES = int(os.environ.get("PGSIM_EXAMPLES", "100"))


def some_of(names):
    return st.lists(st.sampled_from(names), unique=True)


def by_fuel(values):
    return st.dictionaries(st.sampled_from(("coal", "oil", "uranium")), values)


RULES = st.fixed_dictionaries(
    {"map": st.sampled_from(MAPS.names()), "players": st.integers(2, 6), "promos": some_of(PROMOS)},
    optional={
        **{key: st.booleans() for key, rule in DEFINITIONS.items() if rule.form is SWITCH},
        "opening_market": st.sampled_from(("fixed", "random")),
        "discount_minimum": st.integers(1, 60),
        "discount_share": st.integers(0, 100),
        "market_size": st.integers(4, 9),
        "plant_limit": st.integers(1, 6),
        "start_money": st.integers(0, 10_000),
        "house_costs": st.lists(st.integers(0, 100), min_size=3, max_size=3),
        "payment": st.lists(st.integers(0, 1000), min_size=1, max_size=30),
        "step2_cities": st.integers(1, 22),
        "end_cities": st.integers(1, 21),
        "never_buried": some_of(PLANT_KINDS),
        "hybrid": st.permutations(("coal", "oil", "uranium")).map(lambda fuels: fuels[:2]),
        "start_fuel": by_fuel(st.integers(0, 12)),
        "refill": by_fuel(st.integers(0, 10)),
        "plant_changes": st.dictionaries(
            st.integers(16, 60),
            st.tuples(st.sampled_from(("coal", "hybrid", "uranium")), st.integers(1, 9), st.integers(0, 20)),
        ),
    },
)


def any_player(random, name):
    """The robot, or another kind with each parameter at an end of its range or anywhere between."""
    if random.random() < 0.2:
        return "robot"
    ranges = [(each.name, each.low, each.high) for each in parameters().values()]
    values = {key: random.choice((low, high, random.randint(low, high))) for key, low, high in ranges}
    [kind] = random.choices(("heuristic", "learned", "search", "master"), (82, 15, 2, 1))
    return values | {"name": name, "kind": kind, "search_budget": 10}


@settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)
@given(
    rules=RULES,
    edition=st.sampled_from(("original", "megawatts", "recharged")),
    random=st.randoms(use_true_random=True),
    seed=st.integers(0, 2**63 - 1),
)
def test_money_fuel_cards_and_houses_are_conserved_at_every_decision(rules, edition, random, seed):
    players = [any_player(random, f"seat {seat}") for seat in range(rules["players"])]
    table = {"edition": "deluxe" if rules["map"] in DELUXE else edition, "strategies": players}
    try:
        games = Simulator(resolve_setup(rules | table | {"round_limit": 30}))
    except InputError:
        reject()
    searching = any(strategy.kind in ("search", "master") for strategy in games.setup.strategies)
    for game in range(1 if searching else 12):
        assert games.deal(seed, game).audit() is None


@pytest.mark.parametrize("board", MAPS.names())
def test_so_they_are_with_the_later_maps_switches_mixed_on_any_board(board):
    random, played = Random(board), 0
    for _ in range(EXAMPLES):
        plain = {"map": board, "players": random.randint(2, 6), "round_limit": 25}
        plain["edition"] = "deluxe" if board in DELUXE else random.choice(("original", "recharged"))
        seats = random.choices(("robot", "balanced", "expert", SEARCHER), (10, 10, 4, 1), k=plain["players"])
        switches = later_switches(random, resolve_setup(plain))
        try:
            games = Simulator(resolve_setup(plain | switches | {"strategies": seats}))
        except InputError:
            continue
        for game in range(1 if SEARCHER in seats else 4):
            assert games.deal(1, game).audit() is None, (plain, switches, seats, game)
        if (played := played + 1) * 16 >= EXAMPLES:
            return
    pytest.fail(f"only {played} of {EXAMPLES} set-ups could be played")


def test_the_audit_notices_a_card_that_is_in_two_places():
    games = simulator()
    match = games.deal(1, 0)
    market, deck = [plant.card for plant in match.view(0).market], match.hidden_deck()
    assert games.lay_out(Deal(range(4), market, deck)).audit() is None
    assert games.lay_out(Deal(range(4), market, [market[0], *deck[1:]])).audit() == "cards are not conserved"
