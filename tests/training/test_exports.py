"""`pgsim.duel`, `pgsim.tune` and `pgsim.play`, as they are used from Python."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest
from support.studies import pgsim_command

import pgsim
from pgsim.loading.strategy import parameters, resolve_strategy

FREE = ("bid_shading", "running_cost")
QUICK = {"hold": [name for name in parameters() if name not in FREE], "games": 1000, "jobs": 1}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Idle(pgsim.Player):
    def build(self, view):
        return []


def test_a_duel_is_the_commands_and_prints_nothing(capsys):
    duel = pgsim.duel("novice", "robot", {"players": 3, "culling": True}, games=90, seed=4, jobs=1)
    assert capsys.readouterr().out == ""
    words = "duel novice robot --players 3 --rule culling=true --games 90 --seed 4 --jobs 1"
    assert pgsim_command(capsys, *words.split())[1] == f"{duel!r}\n"
    answer = json.loads(pgsim_command(capsys, *words.split(), "--json")[1])
    assert {key: answer[key] for key in asdict(duel)} == pytest.approx(asdict(duel))
    assert answer["verdict"] == duel.verdict == "stronger"
    assert isinstance(duel, pgsim.Duel)


@pytest.mark.parametrize("weak", [Idle, {"bid_shading": 200, "running_cost": 0}])
def test_a_duel_takes_a_class_or_a_table(weak):
    assert pgsim.duel(weak, "balanced", games=200, jobs=1).verdict == "weaker"


def test_a_tuning_names_its_file_and_its_changes(capsys):
    start = {"name": "spoiled", "bid_shading": 150, "running_cost": 10}
    tuning = pgsim.tune({"strategies": start}, out="mine.toml", against="robot", **QUICK)
    assert capsys.readouterr().out == ""
    assert isinstance(tuning, pgsim.Tuning)
    assert (tuning.before.a, tuning.after.a, tuning.after.b) == ("spoiled", "mine", "robot")
    written = resolve_strategy(tuning.out, 4).parameters
    assert tuning.changes
    assert tuning.changes == {n: (start[n], written[n]) for n in FREE if written[n] != start[n]}
    assert repr(tuning.after) in repr(tuning)
    assert pgsim.duel(tuning.out, "robot", games=40, jobs=1).a == "mine"


def test_a_start_and_an_opponent_of_one_name_are_told_apart():
    start, opponent = ({"name": "bot", "stall": stall} for stall in (0, 10))
    tuning = pgsim.tune({"strategies": start}, out="bot.toml", against=opponent, **QUICK)
    assert (tuning.before.a, tuning.after.a, tuning.after.b) == ("untuned bot", "tuned bot", "bot")


def test_a_played_game_is_the_commands(capsys):
    played = pgsim.play({"players": 3}, seed=7, number=2)
    assert capsys.readouterr().out == ""
    assert isinstance(played, pgsim.PlayedGame)
    words = "play", "--players", 3, "--seed", 7, "--game", 2
    pgsim_command(capsys, *words, "--records", "game.jsonl")
    assert json.loads(Path("game.jsonl").read_bytes()) == played.record
    played.show()
    assert capsys.readouterr().out == pgsim_command(capsys, *words)[1]
    assert f"game 2 of seed 7. Seat {played.record['result']['winners'][0]} wins" in repr(played)
    assert played.plot().axes


def test_a_doubt_is_a_pgsim_warning():
    class Misspelt(pgsim.Player):
        def bidlimit(self, view, plant):
            return 0

    with pytest.warns(pgsim.PgsimWarning) as caught:
        pgsim.play({"players": 2, "strategies": Misspelt})
    assert "bid_limit" in str(caught[0].message)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pgsim.duel("robot", "robot", {"Strategies": "novice"}), "leave `strategies` out"),
        (lambda: pgsim.duel("robot", "robot", games=0), "games"),
        (lambda: pgsim.duel("robot", "robot", "usa"), "game must be a table"),
        (lambda: pgsim.tune(out="mine.txt"), "ends in .toml"),
        (lambda: pgsim.tune(out="mine.toml", hold="bid_shadin"), "bid_shading"),
        (lambda: pgsim.tune(out="mine.toml", spread=3), "spread"),
        (lambda: pgsim.tune({"strategies": Idle}, out="mine.toml"), "file.py:Class"),
        (lambda: pgsim.play(number=-1), "number"),
        (lambda: pgsim.play(seed="soon"), "seed"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(call, cause, tmp_path):
    with pytest.raises(pgsim.InputError, match=cause):
        call()
    assert not list(tmp_path.iterdir())
