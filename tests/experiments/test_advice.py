"""The best moves, and the most that is worth paying."""

import json

import pytest
from support.positions import TYPED, typed
from support.reviews import first, recorded
from support.studies import pgsim_command

import pgsim


def advice(position, games=40, jobs=1, **place):
    return pgsim.advise(position, games=games, jobs=jobs, **place)


def test_a_seat_with_fuel_and_cities_fires_its_plants():
    best, *_ = advice(typed(phase="bureaucracy", Cleo={"stock": {"coal": 2}})).facts["moves"]
    assert best["move"] == "fire 25 with 2 coal"  # it powers five cities, and plant 8 or 12 only two


def test_a_big_plant_at_a_discount_is_worth_a_raise_but_not_all_the_cash():
    market = [26, 27, 28, 29, 30, 31, 32, 33]
    auction = {"plant": 26, "bid": 2, "leader": "Ann"}
    facts = advice(typed(market=market, auction=auction), 120).facts
    assert (facts["moves"][0]["move"], facts["plant"]) == ("bid 3", 26)
    assert 15 < facts["limit"] < 50  # of 70


def test_a_small_plant_at_a_huge_price_is_left_to_the_rival():
    facts = advice(typed(auction={"plant": 13, "bid": 54, "leader": "Ann"})).facts
    assert [row["move"] for row in facts["moves"]] == ["pass", "bid 55"]
    assert facts["limit"] == 54


def test_where_dropping_out_always_loses_the_limit_is_a_price_that_can_still_win():
    record, place = pgsim.play(seed=1).record, {"round": 11, "move": 15}
    limit = advice(record, 100, **place).facts["limit"]
    assert 60 < limit < 70  # from 69 on, Seat 0 cannot pay for its last cities


def test_the_last_seat_of_an_auction_pays_the_minimum():
    finding = advice(typed(done=["Cleo", "Ann"], discounted=False))
    _, plant, price = finding.facts["moves"][0]["move"].split()
    assert finding.facts["limit"] == int(plant) == int(price)
    assert f"Nobody else may bid, so plant {plant} costs {price}." in finding.sentences


@pytest.mark.parametrize(
    ("game", "round", "verb"),
    [
        ({"players": 2}, 1, "trust"),
        ({"map": "korea"}, 3, "buy"),
        ({"map": "japan"}, 4, "build"),
        ({"edition": "deluxe"}, 5, "fire"),
    ],
)
def test_what_if_takes_every_advised_move(game, round, verb):
    record = recorded(**game)
    place = {"round": round, "move": first(record, round, verb)[1]}
    moves = [row["move"] for row in advice(record, 2, **place).facts["moves"]]
    tried = pgsim.what_if(record, moves, strategies="mix", games=2, jobs=1, **place).table
    assert tried["alternative"].unique(maintain_order=True).to_list() == ["as it stands", *moves]


def test_advice_does_not_depend_on_the_workers():
    position = typed(auction={"plant": 18, "bid": 18, "leader": "Ann"})
    assert advice(position, 210).facts == advice(position, 210, jobs=2).facts


def test_the_command_prints_the_moves_best_first_as_json(tmp_path, capsys):
    (path := tmp_path / "ours.toml").write_text(TYPED, encoding="utf-8")
    status, out, _ = pgsim_command(capsys, "advise", str(path), "--json", "--games", "40", "--jobs", "1")
    found = json.loads(out)
    shares = [row["win_share"] for row in found["moves"]]
    assert status == 0 and shares == sorted(shares, reverse=True)
    assert all(row["low"] < row["win_share"] < row["high"] for row in found["moves"])
    assert found["plant"] <= found["limit"] <= 55 and found["moves"][0]["move"].startswith("offer")
