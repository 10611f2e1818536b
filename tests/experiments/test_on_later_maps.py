"""What-if and the values, with the later maps' moves and decks."""

import pytest

import pgsim
from pgsim.experiments.what_if.alternatives import in_words, read_steps
from pgsim.game.plants import describe_deck
from pgsim.game.positions import Position
from pgsim.game.records.replay import follow, start
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup, setup_from_record
from pgsim.study.metrics.builtin import all_metrics

QUICK = {"games": 4, "strategies": "robot", "jobs": 1}
ZONE = ["cyan", "red", "yellow"]


def recorded(board, game=0, **settings):
    return Simulator(resolve_setup({"map": board, "players": 3, **settings})).record(1, game)


def first_move(record, wanted):
    return next(
        {"round": round, "move": number}
        for round, entry in enumerate(record["rounds"], 1)
        for number, move in enumerate(entry["moves"], 1)
        if wanted in move
    )


def as_tables_know_it(record):
    """The record after each round, with only the cards drawn so far, and the list that is the latest."""
    match, piles = start(record), [[]]
    match.take_events()
    header = {key: record[key] for key in record.keys() - {"result", "reshuffled", "step2_shuffles"}}
    decks = iter([*record.get("step2_shuffles", []), record.get("reshuffled")])
    deck, shuffles = record["deck"], len(record.get("step2_shuffles", []))
    for round, number, _ in follow(match, record):
        for told in match.take_events():
            if [told.card] == deck[len(piles[-1]) :][:1]:
                piles[-1].append(told.card)
            again = told.event.name == "step2_card_buried" and shuffles == 2
            if again or told.event.name in ("step3_drawn", "step2_by_card"):
                deck = next(decks)
                piles.append([])
        if number == 1 and round > 1:
            cut = header | {"deck": [*piles[0]], "rounds": record["rounds"][: round - 1]}
            cut |= {"step2_shuffles": [[*pile] for pile in piles[1 : shuffles + 1]]} if shuffles else {}
            yield cut | ({"reshuffled": [*piles[-1]]} if len(piles) > shuffles + 1 else {})


def readings(record):
    return Position(record, setup_from_record(record), None, 1).readings()


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("build Osaka new", ["build", "Osaka", "new"]),
        ("build New York new", ["build", "New York", "new"]),
        ("build New York", ["build", "New York"]),
        ("sell 11 23", ["sell", [11, 23]]),
        ("sell", ["sell", []]),
    ],
)
def test_the_new_moves_in_words(text, move):
    assert read_steps(text) == [[None, *move]]
    assert in_words(read_steps(text)) == text


@pytest.mark.parametrize(
    ("board", "move", "other"),
    [("australia", "sell", "sell nothing"), ("japan", "new", "pass"), ("india", "buy", "buy nothing")],
)
def test_they_are_tried_as_played_and_against_another(board, move, other):
    record = recorded(board)
    place = first_move(record, move)
    _, played = pgsim.what_if(record, **place, **QUICK).table["alternative"].unique(maintain_order=True)
    assert move in played
    both = [played.removeprefix("as played: "), other]
    assert set(pgsim.what_if(record, both, **place, **QUICK).table["alternative"]) > set(both)


def test_a_basket_is_refused_where_a_turn_buys_one_token():
    record = recorded("india")
    with pytest.raises(pgsim.InputError, match="a turn buys one token"):
        pgsim.what_if(record, "buy 2 oil", **first_move(record, "buy"), **QUICK)


@pytest.mark.parametrize(
    ("board", "game", "edition"),
    [
        ("china", 0, "recharged"),
        ("russia", 0, "recharged"),
        ("russia", 0, "original"),
        ("uk-ireland", 0, "recharged"),
        *(("middle-east", game, "recharged") for game in range(2)),
    ],
)
def test_a_record_need_list_only_the_cards_drawn(board, game, edition):
    for cut in as_tables_know_it(recorded(board, game, edition=edition)):
        match, _ = readings(cut)[-1]
        assert match.after() == cut["rounds"][-1]["after"]


def test_a_card_drawn_after_step_2s_shuffle_must_be_listed():
    cut = next(cut for cut in as_tables_know_it(recorded("middle-east")) if cut["step2_shuffles"])
    cut["rounds"] = [{"moves": entry["moves"]} for entry in cut["rounds"]]
    *earlier, drawn = cut["step2_shuffles"]
    with pytest.raises(pgsim.InputError, match="draws a card that 'step2_shuffles' does not list"):
        readings(cut | {"step2_shuffles": [*earlier, drawn[:-1]]})
    backed = readings(cut | {"step2_shuffles": [*earlier, [*drawn, "socket"]]})
    assert not any(match.view(0).top_is_plug for match, _ in backed)


def test_plants_are_labelled_as_they_are_played():
    def labels(board, **settings):
        return set(describe_deck(resolve_setup({"map": board, "players": 3, **settings})).values())

    assert "11 (mine, sells 2)" in labels("australia")
    assert "14 (3 garbage → 2)" in labels("india")
    assert {"10 (differs by zone)", "13 (eco → 1)"} <= labels("northern-europe")
    assert "3 (eco → 4)" in labels("germany", regional_plants={"red": {3: ["eco", 0, 4]}}, zone=ZONE)


def test_only_start_cities_are_valued():
    found = pgsim.value_cities({"map": "japan", "strategies": "robot"}, games=8, jobs=1)
    starts = resolve_setup({"map": "japan"}).rules.start_cities
    assert {"Tokyo", "(own choice)"} <= set(found.table["city"]) <= {*starts, "(own choice)"}


@pytest.mark.parametrize(("board", "counted"), [("japan", True), ("uk-ireland", True), ("germany", False)])
def test_second_networks_are_counted_even_where_they_are_free(board, counted):
    assert all_metrics()["fired_second_network"].varies(resolve_setup({"map": board})) == counted
