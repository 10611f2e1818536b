"""A record's deal under each way of laying out the deck."""

import gzip
import json
from pathlib import Path

import pytest
from support.material import robots

from pgsim.errors import IllegalMove
from pgsim.game.records.dealing import Dealing
from pgsim.game.records.deals import read_deal
from pgsim.game.records.normalize import normalize_record
from pgsim.loading.setup import setup_from_record

MORE_GAMES = Path(__file__).parents[3] / "shared" / "more-games"

SORTED = {"map": "china", "promos": "taxes"}
NEAR_TOP = {"map": "russia", "edition": "original"}
SPARE_PLUGS = {"map": "russia"}
UNDER_STEP3 = {"edition": "original", "cards_under_step3": 2, "promos": "taxes"}


def dealt(settings):
    """A set-up's rules of dealing, and a market and a deck that follow them."""
    setup = robots(**settings)
    dealing = Dealing(setup, setup.zones[0])
    return dealing, dealing.lowest, dealing.completed(dealing.lowest, [])


def moved(deck, card, place):
    others = [other for other in deck if other != card]
    return [*others[:place], card, *others[place:]]


@pytest.mark.parametrize(
    ("settings", "card", "legal", "illegal", "rule"),
    [
        (SORTED, 9, 0, 1, "the deck is sorted"),
        ({"map": "china"}, "step3", -12, -13, "the deck is sorted"),
        (SORTED, 50, -3, 0, "the deck is sorted"),
        (SORTED, "taxes", 0, 99, "promo cards start above"),
        (NEAR_TOP, 10, 5, 6, "with the top 3 other plants"),
        (NEAR_TOP, 11, 1, 0, r"puts \[13\] at the top"),
        (SPARE_PLUGS, 50, 5, 4, "the spare plug cards start on top"),
        (UNDER_STEP3, "step3", -2, 99, "with 2 plants under it"),
    ],
)
def test_a_card_may_lie_only_where_the_set_up_can_put_it(settings, card, legal, illegal, rule):
    dealing, market, deck = dealt(settings)
    dealing.check(market, moved(deck, card, legal))
    with pytest.raises(IllegalMove, match=rule):
        dealing.check(market, moved(deck, card, illegal))


@pytest.mark.parametrize(
    "settings", [SORTED, NEAR_TOP, SPARE_PLUGS, UNDER_STEP3, SORTED | {"beginner": True}]
)
def test_any_top_of_a_deck_is_completed_to_a_legal_one(settings):
    dealing, market, deck = dealt(settings)
    for seen in range(len(deck) + 1):
        whole = dealing.completed(market, deck[:seen])
        dealing.check(market, whole)
        assert whole[:seen] == deck[:seen]


@pytest.mark.parametrize(
    ("rules", "protected"),
    [
        ({"never_removed": "uranium"}, {11, 17, 23, 28, 34, 39}),
        ({"never_removed": "uranium", "uranium_mines": True}, set()),
        ({"never_removed": "fusion", "regional_plants.red.25.fuel": "fusion"}, {25, 50}),
    ],
)
def test_never_removed_goes_by_the_plants_as_they_are_played(rules, protected):
    assert dealt({"zone": ["cyan", "red", "yellow"], **rules})[0].protected == protected


def test_a_fixed_market_opens_from_plant_3_up():
    _, market, deck = dealt({"edition": "original", "plant_changes.2": ["eco", 0, 1], "removed_fixed": 0})
    assert market == [3, 4, 5, 6, 7, 8, 9, 10]
    assert 2 in deck


@pytest.mark.parametrize(
    ("shuffles", "rule"),
    [
        ([[20], [20], [20]], "one or two decks"),
        ([20], "one or two decks"),
        ([[20, 20]], "twice"),
        ([["step3"]], "without"),
    ],
)
def test_the_shuffles_of_step_2_are_read_and_checked(shuffles, rule):
    settings = {"edition": "original", "step2_by_card": True}
    _, market, deck = dealt(settings)
    record = {"order": [0, 1, 2, 3], "market": market, "deck": deck}
    typed = normalize_record(record | {"Step2 shuffles": [["21", 20.0]]})
    assert read_deal(typed, robots(**settings)).step2_shuffles == [[21, 20]]
    with pytest.raises(IllegalMove, match=rule):
        read_deal(record | {"step2_shuffles": shuffles}, robots(**settings))
    with pytest.raises(IllegalMove, match="belongs to a game with step2_by_card"):
        read_deal(typed, robots(edition="original"))


def test_the_newer_moves_are_respelled():
    record = normalize_record({"rounds": [{"moves": [[0, "Sell", "11"], [0, "build", "007", "NEW"]]}]})
    assert record["rounds"][0]["moves"] == [[0, "sell", [11]], [0, "build", "007", "new"]]


@pytest.mark.skipif(not MORE_GAMES.is_dir(), reason="the reference games are absent")
@pytest.mark.parametrize("name", ["boards", "variants", "switches", "house-rules"])
def test_the_top_of_each_reference_deck_is_completed(name):
    with gzip.open(MORE_GAMES / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    assert records
    for record in records:
        dealing = Dealing(setup_from_record(record), record["regions"])
        market, deck = record["market"], record["deck"]
        for seen in 0, 2, 7, len(deck) - 1:
            dealing.check(market, dealing.completed(market, deck[:seen]))
        assert dealing.completed(market, deck) == deck
