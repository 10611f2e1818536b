"""Replaying pgsim's own records, whole, spoiled or unfinished."""

import os
from contextlib import suppress
from functools import cache
from random import Random

import pytest
from support.material import island
from support.records import changed, places
from support.tables import GAMES, mixed_table, simulator

from pgsim.errors import IllegalMove, InputError
from pgsim.game.records.normalize import normalize_record
from pgsim.game.records.replay import MAX_ROUNDS, follow, replay, start


@cache
def robots_game(game="recharged"):
    return simulator(game, "robot").record(1, 0)


def refusal(record):
    with pytest.raises((IllegalMove, InputError)) as raised:
        replay(record)
    return str(raised.value)


@pytest.mark.parametrize("game", GAMES)
def test_pgsims_own_games_replay(game):
    games = mixed_table(game)
    for record in (games.record(1, number) for number in range(6)):
        assert replay(record).result() == record["result"]


def test_a_record_carries_the_users_own_map_and_plants():
    own = {"map": island(), "players": 3, "plant_changes": {41: ["hybrid", 1, 9]}, "plants_out": [50]}
    record = simulator(**own, round_limit=20, never_removed=["hybrid"]).record(1, 0)
    assert 41 in record["deck"]
    assert replay(record).view(0).board.cities == simulator(**own).setup.board.cities


def test_an_unfinished_game_replays():
    assert replay(simulator(round_limit=2).record(1, 0)).round == 2


def test_every_stated_figure_is_checked():
    record = simulator("trust", "balanced", end_cities=8).record(1, 0)
    figures = [
        (path, item)
        for path, item in places(record)
        if type(item) is int and (path[0] == "result" or path[:3] == ("rounds", 1, "after"))
    ]
    assert {"north", "spy", "winners"} <= {key for path, _ in figures for key in path}
    for path, figure in figures:
        assert "but the record says" in refusal(changed(record, path, figure + 1))


def swapped(cards, one, other):
    return [other if card == one else one if card == other else card for card in cards]


@pytest.mark.parametrize(
    ("game", "key", "change", "fault"),
    [
        ("recharged", "order", lambda order: [0, 0, 1, 2], "'order' must list every seat once"),
        ("recharged", "order", lambda order: ..., "'order' must list every seat once"),
        ("promos", "robots", lambda robots: [3], "'robots' must list seats"),
        ("recharged", "regions", lambda zone: zone[1:], "the rules need 4"),
        ("recharged", "deck", lambda deck: deck[::-1], "Step 3 card starts at the bottom"),
        ("recharged", "deck", lambda deck: [deck[1], *deck], "dealt twice"),
        ("recharged", "deck", lambda deck: deck[1:], "removes 1 plug cards"),
        ("recharged", "deck", lambda deck: [41, *deck], "no card 41"),
        ("recharged", "deck", lambda deck: ["taxes", *deck], "cards differ"),
        ("recharged", "deck", lambda deck: swapped(deck, deck[0], max(deck[:-1])), "plug card starts on top"),
        ("original", "deck", lambda deck: swapped(deck, 13, 50), "puts [13] at the top"),
        ("promos", "deck", lambda deck: [18, *deck], "cards differ"),
        ("recharged", "market", lambda market: market[1:], "removes 1 plug cards"),
        ("recharged", "reshuffled", lambda cards: [*cards, cards[0]], "twice"),
        ("recharged", "reshuffled", lambda cards: [*cards, 3], "'reshuffled': it must hold just"),
        ("recharged", "rounds", lambda rounds: rounds[:-1], "has a result, but the game is not over"),
        ("recharged", "rounds", lambda rounds: [*rounds, {"moves": []}], "the record goes on"),
        ("recharged", "rounds", lambda rounds: [{"moves": []}], "round 1: the moves end, but seat"),
        (
            "recharged",
            "rounds",
            lambda rounds: changed(rounds, (2, "after"), ...),
            "round 3: 'after' is missing",
        ),
        ("recharged", "rounds", lambda rounds: changed(rounds, (-1, "after"), {}), "has no 'after'"),
        ("recharged", "rounds", lambda rounds: rounds[:1] * (MAX_ROUNDS + 1), "limit of 1,000"),
        ("recharged", "result", lambda result: ..., "the end: 'result' is missing"),
    ],
)
def test_a_fault_outside_the_moves_is_named(game, key, change, fault):
    record = robots_game(game)
    assert fault in refusal(changed(record, [key], change(record[key])))


def test_a_reshuffle_needs_the_step_3_card():
    assert "has caused no such shuffle" in refusal(robots_game("beginner") | {"reshuffled": []})


def test_names_may_be_typed_in_any_case_and_unknown_keys_are_ignored():
    record = simulator("promos", "robot", step2_cities=12).record(1, 0)
    assert "taxes" in record["reshuffled"]
    for path, item in places(record):
        if isinstance(item, str) and not {"after", "strategies"} & set(path):
            record = changed(record, path, f" {item.upper().replace('-', ' ')}")
    assert replay(record | {"venue": "the kitchen"}).result() == record["result"]


@pytest.mark.parametrize("game", GAMES)
def test_a_game_under_way_needs_only_its_moves_and_the_cards_seen(game):
    whole = robots_game(game)
    record = {key: whole[key] for key in whole if key not in ("result", "reshuffled")}
    record["rounds"] = [{"moves": entry["moves"]} for entry in whole["rounds"][:2]]
    record["rounds"][-1]["moves"] = record["rounds"][-1]["moves"][:-1]
    true = start(whole)
    list(follow(true, record, partial=True))
    record["deck"] = whole["deck"][: len(whole["deck"]) - true.view().deck.count(None)]
    match = start(record, partial=True)
    list(follow(match, record, partial=True))
    assert (match.after(), match.view().deck, match.actor) == (true.after(), true.view().deck, true.actor)
    assert match.audit() is None


JUNK = [
    ...,
    None,
    True,
    -1,
    0,
    1,
    5,
    63,
    64,
    255,
    2**31,
    -(2**64),
    10**400,
    1.5,
    float("nan"),
    "",
    "\ud800\x1b",
]
JUNK += ["step3", "flux", "taxes", "pass", "north", [], [[]], [0] * 300, {}, {"coal": 127}, {"": {}}]


@pytest.mark.property
@pytest.mark.parametrize("game", ["trust", "promos", "original"])
def test_a_mangled_record_is_played_or_refused_with_a_printable_message(game):
    whole, random = (
        simulator(game, **{"refill.oil": 3, "links.Seoul.Suwon": 1} if game == "trust" else {}).record(1, 0),
        Random(1),
    )
    by_key = {}
    for path, item in places(whole):
        kind = tuple(key for key in path if isinstance(key, str))[:3]
        by_key.setdefault(kind, []).append((path, item))
    kinds = [*by_key, *[("rounds", "moves")] * len(by_key)]
    for _ in range(int(os.environ.get("PGSIM_EXAMPLES", "100")) * 2):
        alike = by_key[random.choice(kinds)]
        (path, _), (_, other) = random.choices(alike, k=2)
        record = changed(whole, path, random.choice(JUNK) if random.random() < 0.7 else other)
        record = normalize_record(record)
        try:
            replay(record)
        except (IllegalMove, InputError) as fault:
            assert str(fault).isprintable()
            assert len(str(fault)) < 2000
        with suppress(IllegalMove, InputError):
            start(record, partial=True)


def test_the_reshuffle_is_played_as_recorded():
    record = robots_game()
    assert replay(record).reshuffled() == record["reshuffled"]
    assert refusal(record | {"reshuffled": record["reshuffled"][::-1]}).startswith("round ")
