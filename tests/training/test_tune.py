import json

import pytest
from support.studies import pgsim_command

import pgsim
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import parameters, resolve_strategy
from pgsim.training import retune
from pgsim.training.duel import duel_on_fresh_deals
from pgsim.training.tune import run
from pgsim.training.tune.parameter_space import relevant_parameters, with_parameters
from pgsim.training.tune.search import search_parameters

FREE = ("bid_shading", "running_cost", "ahead_growth")
HELD = [name for name in parameters() if name not in FREE]
HOLD = [word for name in HELD for word in ("--hold", name)]


def test_a_spoiled_strategy_is_mended_and_judged_on_fresh_deals(capsys, tmp_path):
    (tmp_path / "spoiled.toml").write_text("bid_shading = 200\nrunning_cost = 0\nahead_growth = 0\n")
    out = tmp_path / "mended.toml"
    options = "--strategy", tmp_path / "spoiled.toml", "--against", "balanced", "--spread", 0.2
    status, text, _ = pgsim_command(capsys, "tune", *options, "--games", 30000, "--out", out, "--json", *HOLD)
    answer = json.loads(text)
    assert status == 0
    assert answer["low"] > answer["before"]["high"]
    mended, usual = (resolve_strategy(spec, 4).parameters for spec in (out, "balanced"))
    assert {name for name in usual if mended[name] != usual[name]} <= set(FREE)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mended.toml", "spoiled.toml"]


def search(saved_file, seed=1):
    setup = resolve_setup({"players": 3})
    return search_parameters(
        setup, setup.strategies[0], None, 1000, seed, spread=0.08, held=HELD, progress_file=saved_file
    )


def test_a_stopped_search_resumes_to_the_same_strategy(tmp_path, capsys):
    saved_file = tmp_path / "saved_file"
    unbroken = search(saved_file)
    saved = json.loads(saved_file.read_text())
    saved_file.write_text(json.dumps(saved | {"scores": saved["scores"][:3]}))
    assert search(saved_file) == unbroken
    assert json.loads(saved_file.read_text()) == saved
    assert "Resuming after generation 3" in capsys.readouterr().err
    with pytest.raises(pgsim.InputError, match="another search"):
        search(saved_file, seed=2)
    saved_file.write_text("[")
    with pytest.raises(pgsim.InputError, match="damaged"):
        search(saved_file)


def test_an_earlier_file_is_kept(capsys, tmp_path):
    out = tmp_path / "mine.toml"
    out.write_text("noise = 3\n")
    assert pgsim_command(capsys, "tune", "--games", 100, "--out", out, *HOLD)[0] == 0
    assert (tmp_path / "mine.toml.1.bak").read_text() == "noise = 3\n"


def test_the_largest_move_is_told_first(capsys, tmp_path, monkeypatch):
    usual = resolve_strategy("balanced", 4)
    found = with_parameters(usual, {"denial": usual.parameters["denial"] + 30, "final_need": -1})
    monkeypatch.setattr(run, "search_parameters", lambda *_, **__: found)
    _, text, _ = pgsim_command(capsys, "tune", "--games", 100, "--out", tmp_path / "mine.toml")
    assert [line.strip() for line in text.splitlines() if " from " in line] == [
        f"{name} from {usual.parameters[name]} to {found.parameters[name]}"
        for name in ("final_need", "denial")
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--strategy", "robot"], "no parameters"),
        (["--hold", "bid_shadin"], "bid_shading"),
        (["--spread", "3"], "--spread"),
        (["--against", "balance"], "balanced"),
        (["--players", "2", "--strategy", "robot", "--strategy", "novice"], "one strategy"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(capsys, tmp_path, options, cause):
    status, _, error = pgsim_command(capsys, "tune", "--out", tmp_path / "new.toml", *options)
    assert (status, cause in error, list(tmp_path.iterdir())) == (2, True, [])


def test_parameters_that_cannot_matter_are_left_alone():
    held = [name for name in parameters() if name not in ("cull_worth", "bid_shading")]
    start = resolve_strategy("balanced", 4)
    assert relevant_parameters(start, resolve_setup({}), held) == ("bid_shading",)
    assert relevant_parameters(start, resolve_setup({"culling": True}), held) == ("bid_shading", "cull_worth")


def test_a_study_retunes_each_arm_and_leaves_robots_alone():
    spoiled = {"name": "spoiled", "bid_shading": 200, "city_early": 0, "wait_early": 25}
    game = {"players": 2, "strategies": [spoiled, "robot"], "beginner": True}
    results = pgsim.run(pgsim.Study(games=20, retune=12000, game=game, compare={"culling": [False, True]}))
    cells = json.loads((results.folder / "manifest.json").read_text(encoding="utf-8"))["cells"]
    before, after = ([cell[key]["strategies"] for cell in cells] for key in ("setup", "retuned"))
    assert [[seat["name"] for seat in table] for table in after] == [["spoiled", "robot"]] * 2
    assert [table[1] for table in after] == [table[1] for table in before]
    assert before[0][0] != after[0][0] != after[1][0]


def test_retuning_keeps_no_player_that_is_ahead_by_luck_alone(monkeypatch):
    setup, duels = resolve_setup({"round_limit": 10}), []
    start = setup.strategies[0]
    monkeypatch.setattr(retune, "search_parameters", lambda *_, **__: with_parameters(start, {"noise": 2}))
    monkeypatch.setattr(
        retune,
        "duel_on_fresh_deals",
        lambda *arguments: duels.append(duel_on_fresh_deals(*arguments)) or duels[-1],
    )
    assert all(retune.retune(setup, seed, 1000) == setup for seed in range(6))
    assert any(duel.win_share > duel.par for duel in duels)


def test_retuning_keeps_a_stronger_player_though_games_are_unfinished(monkeypatch):
    setup, found = resolve_setup({"round_limit": 9, "strategies": "novice"}), resolve_strategy("balanced", 4)
    monkeypatch.setattr(retune, "search_parameters", lambda *_, **__: found)
    assert retune.retune(setup, 1, 10_000).strategies[0] == found
