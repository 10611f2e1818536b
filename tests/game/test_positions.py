"""Records that somebody wrote for `what-if`."""

import pytest
from support.records import SAMPLE

import pgsim
from pgsim.game.records.files import read_records

DEAL = {
    "edition": "original",
    "map": "germany",
    "players": 2,
    "rules": {"plant_limit": 1},
    "regions": ["cyan", "red", "yellow"],
    "order": [0, 1],
    "market": list(range(3, 11)),
    "deck": [13, 30, 31],
}


def test_a_position_in_place_of_moves_is_refused():
    with pytest.raises(pgsim.InputError, match="'round', 'money' and 'plants' would be ignored"):
        pgsim.what_if(DEAL | {"round": 5, "money": [80, 75], "plants": [[4], [8]], "rounds": []})


def test_keys_that_have_no_effect_are_named():
    _, record = next(read_records(SAMPLE))
    with pytest.warns(UserWarning, match=r"Ignored: 'money' and 'rule'\."):
        pgsim.what_if({**record, "money": [1], "rule": {}}, round=2, games=2, strategies="robot", jobs=1)


def test_the_plant_just_bought_may_not_be_scrapped():
    first = [[0, "offer", 4, 4], [1, "pass"], [1, "offer", 3, 3], [1, "buy", {}], [0, "buy", {}]]
    first += [[1, "pass"], [0, "pass"], [0, "fire", [], {}], [1, "fire", [], {}]]
    for plant, cause in (5, "the plant just bought may not be scrapped"), (6, "not on this player's rack"):
        second = [[0, "offer", 5, 5], [1, "pass"], [0, "scrap", plant, {}]]
        record = DEAL | {"deck": [13, 30, 31, 32], "rounds": [{"moves": first}, {"moves": second}]}
        with pytest.raises(pgsim.InputError, match=cause):
            pgsim.what_if(record)
