"""Players written in Python: what they decide, what they see, and how their mistakes are told."""

import shlex
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from support.studies import pgsim_command
from support.tables import GAMES, NOISY, SEARCHER, simulator

from pgsim import Player
from pgsim.errors import InputError, PlayerError
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup

DECISIONS = [name for name, member in vars(Player).items() if callable(member) and not name.startswith("_")]


def overriding(**methods):
    return type("Mine", (Player,), methods)


def answering(decision, answer):
    return overriding(**{decision: lambda self, view, *_: answer(view) if callable(answer) else answer})


def deferring(decisions, asked):
    def through_super(name):
        def decide(self, view, *arguments):
            asked.add(name)
            return getattr(Player, name)(self, view, *arguments)

        return decide

    return overriding(**{name: through_super(name) for name in decisions})


def moves(record, seat, verb):
    return [move[2:] for entry in record["rounds"] for move in entry["moves"] if move[:2] == [seat, verb]]


def against_robot(player, game="trust", **changes):
    """Game 0, in which the player has seat 0."""
    return simulator(game, [player, *["robot"] * (GAMES[game]["players"] - 1)], **changes).record(1, 0)


@pytest.mark.parametrize("inherited", [{}, NOISY, {"kind": "robot"}, SEARCHER], ids=str)
def test_super_is_the_compiled_player_game_for_game(inherited):
    asked, games = set(), 1 if inherited == SEARCHER else 4
    for game, mines in ("trust", False), ("promos", False), ("recharged", True):
        compiled = simulator(game, {"like": "balanced", **inherited}, uranium_mines=mines)
        python = simulator(game, {"like": deferring(DECISIONS, asked), **inherited}, uranium_mines=mines)
        for number in range(games):
            assert python.record(1, number)["rounds"] == compiled.record(1, number)["rounds"]
    assert asked >= set(DECISIONS) - {"promo_limit", "attach"}


@pytest.mark.parametrize("decision", DECISIONS)
def test_one_decision_may_be_overridden_alone(decision):
    asked, rules = set(), {"promo_minimum": 1, "uranium_mines": decision == "sell"}
    python = simulator("trust", deferring([decision], asked), **rules).play(1, 0, 12)
    assert asked == {decision}
    compiled = simulator("trust", **rules).play(1, 0, 12)
    assert python.seats["money"].tolist() == compiled.seats["money"].tolist()


def test_its_answers_become_the_moves():
    class Plain(Player):
        def place_trust(self, view):
            return view.trust_sites[-1].upper()

        def offer(self, view):
            return view.affordable[0].card if view.affordable else None

        def bid_limit(self, view, plant):
            return 0

        def promo_limit(self, view, card):
            return float("inf") if card == "transformer" else 0

        def scrap(self, view, bought):
            return view.me.plants[0]

        def attach(self, view):
            return view.me.plants[-1]

        def buy_fuel(self, view):
            cost = view.fuel_cost({"coal": 1}, north=True)
            return ({"Coal": np.int64(1)}, "north") if cost and cost <= view.me.money else {}

        def build(self, view):
            return [] if view.me.cities else [min(view.house_costs())]

        def fire(self, view):
            return [plant for plant in view.me.plants if not plant.burns]

    record = against_robot(Plain, start_money=200, removed_sockets=0, step2_cities=2)
    assert moves(record, 0, "bid") == [[10]]
    assert [len(moves(record, 0, verb)) for verb in ("trust", "attach", "build")] == [3, 1, 1]
    assert [{"coal": 1}, "north"] in moves(record, 0, "buy")
    assert all(burned == {} for _, burned in moves(record, 0, "fire"))
    assert moves(record, 0, "scrap")[0][0] == min(
        next(e["after"]["plants"][0] for e in record["rounds"] if len(e["after"]["plants"][0]) == 3)
    )


def test_fuel_to_burn_is_chosen_for_a_player_who_names_none():
    class Brief(Player):
        def fire(self, view):
            return super().fire(view)[0]

    games = simulator("promos", Brief)
    assert [games.deal(1, game).audit() for game in range(10)] == [None] * 10


@pytest.mark.parametrize("limit", [7, 7.9, np.float32(7.5), np.int16(7)], ids=repr)
def test_a_limit_is_any_kind_of_number(limit):
    record = against_robot({"like": answering("bid_limit", limit), "kind": "robot"}, "original")
    assert max(bid for (bid,) in moves(record, 0, "bid")) in (6, 7)


def test_each_seat_of_each_game_has_a_new_instance_with_its_own_seeded_randomness():
    draws = []

    class Dicey(Player):
        def __init__(self):
            draws.append(self.random.random())

        def build(self, view):
            return super().build(view)

    games = simulator(strategies=Dicey)
    games.play(1, 0, 3)
    games.play(1, 2, 1)
    assert len(set(draws)) == 12
    assert draws[12:] == draws[8:12]


def test_the_view_is_a_read_only_snapshot_that_agrees_with_the_record():
    views = {}

    class Watcher(Player):
        def offer(self, view):
            views.setdefault(view.round, view)
            return super().offer(view)

    record = simulator("promos", Watcher).record(1, 0)
    assert (list(views[1].order), list(views[1].zone)) == (record["order"], record["regions"])
    for round, entry in enumerate(record["rounds"][:-1], 2):
        view, after = views[round], entry["after"]
        assert (view.step, view.phase, view.fuel) == (after["step"], "auction", after["fuel"])
        assert (view.seat, view.waiting, view.discounted) == (view.order[0], (0, 1, 2), view.market[0])
        assert [plant.card for plant in view.market] == after["market"]
        assert (view.me.money, view.me.stock) == (after["money"][view.seat], after["stock"][view.seat])
        assert [rival.seat for rival in view.rivals] == sorted(view.order[1:])
        built = [
            city
            for earlier in record["rounds"][: round - 1]
            for (city,) in moves({"rounds": [earlier]}, view.seat, "build")
        ]
        assert sorted(view.me.network) == sorted(built)
        for fuel, tokens in view.rules.tokens.items():
            assert view.supply[fuel] == tokens - view.fuel[fuel] - sum(s.get(fuel, 0) for s in after["stock"])
    with pytest.raises(AttributeError):
        view.round = 1
    with pytest.raises(AttributeError):
        del view.me
    with pytest.raises(FrozenInstanceError):
        view.me.money = 1000
    with pytest.raises(TypeError):
        view.me.stock["coal"] = 9


MISTAKES = [
    ("offer", None, "in round 1 nobody who can pay"),
    ("offer", 50, "not on sale"),
    ("offer", 41, "no card 41"),
    ("offer", "taxes", "not a plant"),
    ("offer", np.array([3, 4]), "not a whole number"),
    ("bid_limit", None, "a number is needed"),
    ("bid_limit", float("nan"), "a number is needed"),
    ("promo_limit", "12", "a number is needed"),
    ("scrap", lambda view: view.market[0], "not on this player's rack"),
    ("scrap", lambda view: (view.me.plants[0], {"coal": 99}), "does not have"),
    ("buy_fuel", {"coal": 100}, "not that much"),
    ("buy_fuel", {"coal": 10**30}, "that many"),
    ("buy_fuel", {"coal": 1.5}, "not a whole number"),
    ("buy_fuel", ({}, "west"), "no fuel market 'west'"),
    ("buy_fuel", ({}, "north", 1), "not a table"),
    ("build", "Seoul", "a list of cities"),
    ("build", ["Atlantis"], "no city 'Atlantis'"),
    ("build", [np.array([1, 2])], "no city"),
    ("build", lambda view: [min(view.house_costs())] * 99, "already has a house"),
    ("fire", lambda view: view.me.plants * 2, "fired twice"),
    ("fire", 3, "not a list of plants"),
    ("place_trust", None, "no city None"),
]


@pytest.mark.parametrize(("decision", "answer", "objection"), MISTAKES)
def test_an_illegal_answer_names_the_player_the_decision_and_the_game(decision, answer, objection):
    with pytest.raises(PlayerError) as raised:
        simulator("trust", answering(decision, answer)).play(7, 30, 10)
    message = str(raised.value)
    assert message.startswith(f"Mine.{decision} returned ")
    assert objection in message
    assert "of seed 7, round" in message
    assert "--strategy YOUR_FILE.py:Mine --seed 7 --game 3" in message


def test_a_class_must_be_a_player():
    with pytest.raises(InputError, match=r"not a subclass of pgsim\.Player"):
        simulator(strategies=type("Mine", (), {})).play(1, 0, 1)


FRAGILE = """\
import pgsim

class Fragile(pgsim.Player):
    def build(self, view):
        if view.round > 3 and view.me.money % 50 == 0:
            self.random.choice([])
        return super().build(view)
"""


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"edition": "original", "map": "korea", "north.start_fuel.oil": 3, "promos": ["flux", "taxes"]},
        {"map": "central-europe", "nuclear_regions": False, "plant_changes.25.powers": 6, "refill.oil": 3},
        {"zone": ["cyan", "red", "yellow"], "garbage_rebate_city": "Köln", "plants_out": [50]},
    ],
)
def test_an_exception_comes_with_a_command_that_meets_it_again(settings, tmp_path, capsys):
    path = tmp_path / "mé here.py"
    path.write_text(FRAGILE)
    table = {"players": 3, "strategies": ["robot", f"{path}:Fragile", "balanced"]}
    with pytest.raises(PlayerError) as raised:
        Simulator(resolve_setup(settings | table)).play(5, 10, 200)
    fault, _, command = str(raised.value).partition(" To play it again: ")
    assert fault.startswith("Fragile.build raised IndexError")
    assert f"({path}, line 6)" in fault
    status, _, error = pgsim_command(capsys, *shlex.split(command)[1:])
    assert status == 2
    assert fault in error


def test_no_command_is_made_up_for_a_game_that_options_cannot_give():
    with pytest.raises(PlayerError, match="with this game's options and --seed 1 --game 0"):
        simulator(strategies=answering("offer", 50), **{"links.Essen.Duisburg": 3}).play(1, 0, 1)
