"""A review's chances and mistakes."""

import json

import pytest
from support.positions import typed
from support.reviews import cut, recorded
from support.studies import pgsim_command

import pgsim
from pgsim.errors import InputError


def with_an_overbid():
    """The first seat opens the game by paying 45 of its 50 Elektro for a plant."""
    record = cut(recorded(players=3), 1, 1)
    seat, _, plant, _ = record["rounds"][0]["moves"][0]
    moves = [[seat, "offer", plant, 45], *([(seat + step) % 3, "pass"] for step in (1, 2))]
    return record | {"deck": recorded(players=3)["deck"][:1], "rounds": [{"moves": moves}]}, seat, plant


def test_a_planted_blunder_is_the_one_mistake_named(tmp_path, capsys):
    record, seat, plant = with_an_overbid()
    (path := tmp_path / "game.jsonl").write_text(json.dumps(record), encoding="utf-8")
    page = tmp_path / "game.html"
    status, out, _ = pgsim_command(
        capsys, "review", str(path), "--json", "--games", "200", "--out", str(page)
    )
    [mistake] = json.loads(out)["mistakes"]
    assert (status, mistake["round"], mistake["move"], mistake["seat"]) == (0, 1, 1, seat)
    assert mistake["played"] == f"offer {plant} 45"
    assert 0.1 < mistake["low"] < mistake["cost"] < mistake["high"]
    assert f"offer plant {plant} at 45" in page.read_text(encoding="utf-8")
    gains = pgsim.what_if(record, [mistake["better"]], round=1, games=1, jobs=1).table
    assert gains["alternative"][-1] == mistake["better"]


def test_the_chances_run_from_the_start_to_the_winner():
    record = recorded(players=3, end_cities=8, step2_cities=4)
    chances = pgsim.review(record, games=1, jobs=1).tables["chances"]
    last = len(record["rounds"]), len(record["rounds"][-1]["moves"])
    assert (chances.row(0)[:2], chances.row(-1)[:2]) == ((1, 0), last)
    assert chances["win_share"][-3:].to_list() == [seat in record["result"]["winners"] for seat in range(3)]
    assert chances["win_share"][:3].sum() == pytest.approx(1, abs=0.01)


def test_a_record_may_stop_in_the_middle_of_a_turn():
    record = recorded(players=3)
    built = next(n for n, move in enumerate(record["rounds"][0]["moves"], 1) if move[1] == "build")
    chances = pgsim.review(cut(record, 1, built), games=1, jobs=1).tables["chances"]
    assert chances.row(-1)[:2] == (1, built)


def test_a_review_does_not_depend_on_the_workers():
    one, two = (pgsim.review(with_an_overbid()[0], games=60, jobs=jobs).to_dict() for jobs in (1, 2))
    assert one == two and one["mistakes"]


def test_a_position_has_nothing_to_review():
    with pytest.raises(InputError, match="no moves to review"):
        pgsim.review(typed())
