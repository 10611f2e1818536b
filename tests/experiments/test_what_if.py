"""The public fork, of whole records and of those that list only the cards seen."""

import json
from collections import Counter

import pytest
from polars.testing import assert_frame_equal
from support.studies import pgsim_command

import pgsim
from pgsim.experiments.what_if.alternatives import in_words, read_steps
from pgsim.game.positions import Position
from pgsim.game.records.replay import follow, start
from pgsim.game.simulator import PROMOS, Simulator
from pgsim.loading.setup import resolve_setup, setup_from_record

OPENING = {
    "edition": "recharged",
    "map": "germany",
    "players": 3,
    "regions": ["brown", "green", "red"],
    "order": [2, 0, 1],
    "market": [3, 4, 6, 7, 9, 10, 12, 15],
    "deck": [8],
    "rounds": [{"moves": [[2, "offer", 4, 4], [0, "pass"], [1, "pass"]]}],
}


def recorded(game=0, **settings):
    return Simulator(resolve_setup({"strategies": "robot"} | settings)).record(1, game)


def as_a_table_knows_it(record, rounds):
    """The first rounds, with no figures, and only the cards that were drawn in them."""
    cut = {key: value for key, value in record.items() if key not in ("result", "reshuffled")}
    cut["rounds"] = [{"moves": entry["moves"]} for entry in record["rounds"][:rounds]]
    match = start(record)
    for round, _, _ in follow(match, record):
        if round > rounds:
            break
    deck = match.hidden_deck()
    if match.reshuffled() is None:
        return cut | {"deck": record["deck"][: len(record["deck"]) - deck.index("step3") - 1]}
    return cut | {"reshuffled": [card for card in record["reshuffled"] if card not in deck]}


def readings(record):
    return Position(record, setup_from_record(record), None, 1).readings()


def test_identical_alternatives_are_worth_nothing_and_money_is_worth_something():
    tried = {"same": "cash 0", "rich": [[1, "cash", 20]]}
    chances = pgsim.what_if(OPENING, tried, games=600, jobs=1).table
    assert set(chances.filter(alternative="same")["gain"]) == {0}
    assert chances.filter(alternative="rich", seat=1)["gain_low"].item() > 0
    assert chances.filter(alternative="rich")["estimate"].sum() == pytest.approx(1)


def test_the_true_deck_does_not_leak_into_the_chances():
    record = recorded(edition="original")
    top, *hidden, step3 = record["deck"]
    other = record | {"deck": [top, *reversed(hidden), step3]}
    tried = "get 3 for 3; get 4 for 4; get 5 for 5"
    one, two = (pgsim.what_if(each, tried, round=1, games=50, jobs=1).table for each in (record, other))
    assert_frame_equal(one, two)


@pytest.mark.parametrize("settings", [{}, {"edition": "original"}, {"promos": ["flux", *PROMOS]}], ids=str)
def test_any_round_of_a_tables_own_record_can_be_forked(settings):
    record = recorded(**settings)
    for rounds in (1, 4, len(record["rounds"]) - 1):
        found = readings(as_a_table_knows_it(record, rounds))
        whole, _ = Position(record, setup_from_record(record), rounds + 1, 1).reach()
        assert all(match.view(0).companies == whole.view(0).companies for match, _ in found)
        assert whole.hidden_deck()[:1] in [match.hidden_deck()[:1] for match, _ in found]


def test_an_unlisted_top_card_is_each_card_as_often_as_the_deal_makes_it():
    backs = Counter()
    for match, weight in readings(OPENING):
        backs[match.view(0).top_is_plug] += weight
    # Of 13 plugs, 9 are seen and 2 removed; of 29 sockets, 6 are removed.
    assert backs == pytest.approx({True: 2, False: 23})
    assert all(match.view(0).top_is_plug for match, _ in readings(OPENING | {"deck": [8, "plug"]}))


def test_a_card_that_was_drawn_must_be_listed():
    record = recorded()
    for rounds, key in ((3, "deck"), (len(record["rounds"]) - 1, "reshuffled")):
        known = as_a_table_knows_it(record, rounds)
        with pytest.raises(pgsim.InputError, match=f"draws a card that '{key}' does not list"):
            pgsim.what_if(known | {key: known[key][:-1]})


def test_every_move_can_be_said_in_words():
    for settings in ({"map": "korea"}, {"players": 2}):
        for move in (move for entry in recorded(**settings)["rounds"] for move in entry["moves"]):
            assert read_steps(f"seat {move[0]}: {in_words([move])}") == [move]


def test_the_command_tries_the_recorded_move_or_those_given(capsys, tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_text(f"{json.dumps(OPENING)}\n{json.dumps(recorded())}\n")
    status, printed, _ = pgsim_command(capsys, "what-if", path, "--game", 2, "--round", 3, "--games", 50)
    assert status == 0
    assert "Round 3, Step 1" in printed
    assert "as played: " in printed
    options = "--try", "offer 7", "--try", "get 6 for 9", "--games", 50, "--picture", tmp_path / "chart.svg"
    (typed := tmp_path / "ours.json").write_text(json.dumps(OPENING, indent=2))
    answer = json.loads(pgsim_command(capsys, "what-if", typed, *options, "--json")[1])
    assert (answer["seat"], len(answer["tables"]["chances"])) == (0, 9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alternatives": "pass"}, "the alternative 'pass'"),
        ({"alternatives": "ofer 7"}, "Did you mean 'offer'"),
        ({"alternatives": "get 15 for 15"}, "not on sale"),
        ({"alternatives": "get 7"}, "get PLANT PRICE"),
        ({"alternatives": "seat 5 cash 1"}, "the seats are 0 to 2"),
        ({"alternatives": "place 4"}, "the places are 1 to 3"),
        ({"alternatives": ["offer 7", "offer 7"]}, "a name of its own"),
        ({"alternatives": [7]}, "text or a list of moves"),
        ({"round": 2}, "the record has 1 round"),
        ({"round": 1, "move": 5}, "the record has 3 moves"),
        ({"move": 2}, "give the round too"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(pgsim.InputError, match=message):
        pgsim.what_if(OPENING, **options)


def test_a_finished_game_needs_a_round():
    with pytest.raises(pgsim.InputError, match="the game is over"):
        pgsim.what_if(recorded())


@pytest.mark.parametrize("in_a_file", [False, True])
def test_a_typed_game_is_read_as_forgivingly_as_a_line_of_records(in_a_file, tmp_path):
    def chances(record):
        (path := tmp_path / "ours.json").write_text(json.dumps(record, indent=2))
        return pgsim.what_if(path if in_a_file else record, games=20, jobs=1).table

    typed = {key.title(): value for key, value in OPENING.items()} | {
        "Order": list(map(str, OPENING["order"]))
    }
    assert_frame_equal(chances(typed), chances(OPENING))
    with pytest.raises(pgsim.InputError, match="record format 9"):
        chances(OPENING | {"format": 9})
