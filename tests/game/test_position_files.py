"""Position files: what is read, worked out and refused, and that a written one is the same game."""

import tomllib

import pytest
from support.positions import typed
from support.reviews import first, recorded

import pgsim
from pgsim.errors import InputError
from pgsim.experiments.what_if.source import read_position, write_position
from pgsim.game.names import Decision
from pgsim.game.position_file.reading import read_position_file

SUBSIDY = """import pgsim
class Subsidy(pgsim.HouseRule):
    amount: int = 5
    def after_round(self, table):
        table.pay(table.order[-1], self.amount)
"""


def read(**changes):
    return read_position_file(typed(**changes), None)


def test_a_typed_position_is_laid_out_as_typed():
    view = read().reach()[0].view()
    assert (view.round, view.step, view.phase) == (5, 1, "auction")
    assert [company.money for company in view.companies] == [63, 70, 55]
    assert [plant.card for plant in view.on_sale] == [13, 15, 18, 20]
    assert (view.companies[0].stock, view.fuel["oil"]) == ({"coal": 2}, 15)
    assert set(view.companies[1].network) == {"Hamburg", "Kiel", "Flensburg"}


def test_what_is_left_out_is_worked_out_or_sampled_and_said():
    position = read()
    assert position.reach()[0].view().order == (2, 0, 1)  # most cities, then the highest plant
    worked_out, sampled = position.assumed
    assert worked_out == "Worked out: order: Cleo, Ann, Bo."
    assert "which plants are buried" in sampled


def test_the_turn_follows_from_who_is_done():
    match = read(phase="fuel", done=["Bo"]).reach()[0]
    assert (match.decision, match.actor) == (Decision.BUY, 0)


def test_a_running_auction_goes_on_clockwise():
    match = read(auction={"plant": 18, "bid": 21, "leader": "Cleo"}).reach()[0]
    assert (match.actor, match.view().auction.card, match.view().auction.price) == (0, 18, 21)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"Bo": {"plants": [4, 16]}}, "plant 4 is both with Ann and with Bo"),
        ({"Bo": {"plants": [13]}}, "plant 13 is both with Bo and in the market"),
        ({"Bo": {"plants": [3, 5, 7, 16]}}, "4 plants, and the limit is 3"),
        ({"Bo": {"stock": {"uranium": 1}}}, "Bo has too much fuel"),
        ({"Ann": {"stock": {"coal": 8}}}, "26 coal are on sale or in stock, but only 24"),
        ({"Bo": {"cities": ["Essen"]}}, "Essen has houses of Ann and Bo, but only 1 space in Step 1"),
        ({"Bo": {"cities": ["Passau"]}}, "Passau is outside the zone"),
        ({"market": [13, 15]}, "market: it has 2 cards"),
        ({"done": ["Bo"], "phase": "bureaucracy"}, "the turns go Cleo, Ann and Bo"),
        ({"markte": []}, "market"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        read(**changes)


@pytest.mark.parametrize(
    ("game", "round", "verb"),
    [
        ({}, 1, "offer"),
        ({}, 5, "build"),
        ({"players": 2}, 4, "buy"),
        ({"edition": "original", "map": "usa", "players": 5}, 1, "bid"),
        ({"edition": "deluxe", "players": 3}, 8, "buy"),
    ],
)
def test_a_written_position_gives_the_same_chances(game, round, verb, tmp_path):
    record, path = recorded(**game), tmp_path / "position.toml"
    _, move, _ = first(record, round, verb)
    before = pgsim.what_if(record, round=round, move=move, position=path, games=600, jobs=1)
    after = pgsim.what_if(path, games=600, seed=2, jobs=1)
    assert (after.title, after.facts["assumed"]) == (before.title, [])
    for was, now in zip(before.table.to_dicts(), after.table.to_dicts(), strict=False):
        assert was["low"] <= now["high"] and now["low"] <= was["high"]


def test_a_file_that_is_read_and_written_again_is_the_same(tmp_path):
    once, twice = tmp_path / "once.toml", tmp_path / "twice.toml"
    write_position(read_position(recorded(), 1, 6, 4, "balanced"), once)
    write_position(read_position(once, 1, None, 1, "balanced"), twice)
    assert tomllib.loads(twice.read_text("utf-8")) == tomllib.loads(once.read_text("utf-8"))


def test_a_written_position_keeps_its_house_rules(tmp_path):
    code, path = tmp_path / "subsidy.py", tmp_path / "position.toml"
    code.write_text(SUBSIDY, encoding="utf-8")
    record = recorded(house_rules=[{"rule": f"{code}:Subsidy", "amount": 7}])
    write_position(read_position(record, 1, 3, 1, "balanced", f"{code}:Subsidy"), path)
    [rule] = read_position(path, 1, None, 1, "balanced").setup.house_rules
    assert (rule.name, dict(rule.fields)) == ("Subsidy", {"amount": 7})
