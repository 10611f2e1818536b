"""What `print(view)` shows."""

import re

import pytest
from support.reviews import recorded

import pgsim
from pgsim.game.records.replay import follow, replay, start


def view_before(record, round, move):
    match = start(record)
    return next(match.view(0) for *place, _ in follow(match, record) if place == [round, move])


def test_a_view_prints_the_turn_the_markets_and_the_companies():
    view = view_before(recorded(), 2, 9)
    text = str(view)
    assert text.startswith("Round 2, Step 1, auction. Seat 2 is to bid or pass.\n")
    assert "Seat 0 bids 21 for plant 21 (2 hybrid → 4). Still in: Seat 0 and" in text
    assert "21 coal from 2, 19 oil from 2, 11 garbage from 5" in text
    assert re.search(r"^Seat 1 +36 +2 +3 +6, 10 +none$", text, re.MULTILINE)
    assert "Seat 0    Dortmund, Münster" in text
    assert repr(view) == "<View of seat 0 in round 2, auction>"


@pytest.mark.parametrize(
    ("settings", "words"),
    [({"map": "korea"}, "\nNorth "), ({"map": "australia"}, "\nMines "), ({"players": 2}, "\nThe Trust ")],
    ids=str,
)
def test_the_first_and_last_positions_print_within_80_columns(settings, words):
    record = recorded(**settings)
    assert str(start(record).view(0)).startswith("Before round 1.\n")
    text = str(replay(record).view(0))
    assert "The game is over." in text
    assert words in text
    assert max(map(len, text.splitlines())) <= 80


class Printer(pgsim.HouseRule):
    def after_round(self, table):
        print(table)


def test_a_house_rule_can_print_its_table(capsys):
    recorded(house_rules=[Printer()], round_limit=2)
    assert "Round 1, Step 1, bureaucracy. A house rule is to act." in capsys.readouterr().out
