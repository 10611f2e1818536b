"""Stored results outlive the pgsim that played them, and never take in games that are played otherwise."""

import json
import shutil
from dataclasses import replace

import polars as pl
import pytest
from support.studies import PYTHON_PLAYER, assert_same_rows, files, pgsim_command, play, small

import pgsim
from pgsim.game import columns, simulator
from pgsim.loading.setup import resolve_setup
from pgsim.loading.stored import setup_from_description
from pgsim.study.running import completion, runner
from pgsim.study.store import manifest


def edit_setups(out, edit):
    content = json.loads((out / "manifest.json").read_text())
    for cell in content["cells"]:
        edit(cell["setup"])
    (out / "manifest.json").write_text(json.dumps(content))


def change_the_beginner_game(monkeypatch):
    """As a new release would: the same rules on paper, and other games."""
    real = simulator.packed

    def packed(setup):
        return real(replace(setup, rules=replace(setup.rules, beginner_cities=6)))

    monkeypatch.setattr(simulator, "packed", packed)


def test_a_changed_engine_is_refused_only_where_it_plays_otherwise(tmp_path, monkeypatch):
    beginner = small(games=20, compare={"beginner": [False, True]})
    play(beginner, tmp_path / "beginner")
    play(small(games=20), tmp_path / "usual")
    before = files(tmp_path / "beginner")
    change_the_beginner_game(monkeypatch)
    with pytest.raises(pgsim.InputError, match=r"of cell 1 no longer .* pgsim has changed.*--overwrite"):
        play(pgsim.Study(beginner, games=40), tmp_path / "beginner")
    assert files(tmp_path / "beginner") == before
    assert play(small(games=40), tmp_path / "usual").games == 80
    assert_same_rows(play(beginner, tmp_path / "beginner", overwrite=True), play(beginner, tmp_path / "new"))


def test_the_last_games_are_checked_too(tmp_path, monkeypatch):
    study = small(games=1200, detail=0, compare={}, game={"strategies": "robot", "beginner": True})
    play(study, tmp_path)
    with monkeypatch.context() as patch:
        change_the_beginner_game(patch)
        patch.setattr(runner, "first_change", lambda *_: None)
        play(pgsim.Study(study, games=1210), tmp_path)
    with pytest.raises(pgsim.InputError, match=r"Game 120\d of cell 0"):
        play(pgsim.Study(study, games=1220), tmp_path)


def test_another_version_that_plays_the_same_carries_on_and_both_are_remembered(tmp_path, monkeypatch):
    first = play(small(games=20), tmp_path).version
    for module in manifest, completion:
        monkeypatch.setattr(module, "__version__", "9.0")
    assert play(small(games=20), tmp_path).version == first
    assert play(small(games=40), tmp_path).version == f"{first}, 9.0"


@pytest.mark.parametrize(
    ("table", "column", "metrics"),
    [
        ("games", "fired_discount_sold", {"fired_discount_sold"}),
        ("games", "ender_won", {"ender_won"}),
        ("seats", "step2_place", {"step2_leader_wins", "step2_last_wins"}),
        ("auctions", "opener", set()),
    ],
)
def test_a_newer_column_is_null_in_old_rows_and_its_metrics_are_left_out(
    tmp_path, monkeypatch, capsys, table, column, metrics
):
    real, out = getattr(columns, table), tmp_path / "old"
    with monkeypatch.context() as patch:
        patch.setattr(columns, table, lambda *args: {k: v for k, v in real(*args).items() if k != column})
        play(small(games=20), out)
    assert pgsim.load(out).table(table).collect()[column].is_null().all()
    assert pgsim_command(capsys, "show", out)[0] == 0
    play(small(games=40), out)
    mixed, new = pgsim.load(out), pgsim.run(small(games=40), jobs=1)
    expected = new.table(table).with_columns(pl.when(pl.col("game") >= 20).then(column))
    assert mixed.table(table).collect().equals(expected.collect())
    assert mixed.estimates.equals(new.estimates.filter(~pl.col("metric").is_in(metrics)))
    assert metrics <= set(new.estimates["metric"])


def test_a_column_may_grow_wider(tmp_path, monkeypatch):
    play(small(games=20), tmp_path / "old")
    real = columns.games
    monkeypatch.setattr(
        columns, "games", lambda *args: (t := real(*args)) | {"rounds": t["rounds"].astype(int)}
    )
    assert_same_rows(play(small(games=40), tmp_path / "old"), play(small(games=40), tmp_path / "new"))


def test_newer_rules_and_parameters_take_the_values_that_give_the_old_games(tmp_path, capsys):
    def forget(setup):
        del setup["rules"]["coal_storage"], setup["rules"]["promo_minimum"]
        for strategy in setup["strategies"]:
            del strategy["parameters"]["noise"], strategy["parameters"]["rivals_hoard"]

    game = {
        "map": "usa",
        "players": 3,
        "strategies": ["balanced", "novice", {"name": "mine", "own_demand": 9}],
    }
    play(small(games=6, game=game), tmp_path / "old")
    edit_setups(tmp_path / "old", forget)
    assert pgsim_command(capsys, "show", tmp_path / "old", "--cell", 1)[0] == 0
    with pytest.raises(pgsim.InputError, match="differed in promo_minimum"):
        play(small(game=game | {"promo_minimum": 9}), tmp_path / "old")
    longer = small(games=12, game=game)
    assert_same_rows(play(longer, tmp_path / "old"), play(longer, tmp_path / "new"))


@pytest.mark.parametrize("board", ["korea", "quebec", "central-europe"])
def test_any_rule_may_be_the_newer_one(board):
    setup = resolve_setup({"map": board})
    described = setup.describe()
    for rule in described["rules"]:
        older = {key: value for key, value in described["rules"].items() if key != rule}
        assert setup_from_description(described | {"rules": older}) == setup, rule


NOTEBOOK = """
import numpy, pgsim
SHADE = {values}
class Shy(pgsim.Player):
    def bid_limit(self, view, plant):
        return plant.number + SHADE[0]
"""


@pytest.mark.parametrize("values", ["{0: 0}", "numpy.zeros(1)"])
def test_a_notebooks_player_is_known_by_its_games(tmp_path, values):
    notebook = {"__name__": "notebook"}

    def run(games):
        return play(small(games=games, compare={}, game={"strategies": notebook["Shy"]}), tmp_path)

    for games in 4, 8:  # the cell is run again in between
        exec(NOTEBOOK.format(values=values), notebook)
        assert run(games).games == games
    notebook["SHADE"][0] = 9
    with pytest.raises(pgsim.InputError, match=r"the player Shy .* something that it reads has changed"):
        run(8)


def test_a_moved_project_finds_its_player_and_runs_no_other_file(tmp_path, capsys):
    (tmp_path / "old/studies").mkdir(parents=True)
    (tmp_path / "old/studies/miser.py").write_text(PYTHON_PLAYER)
    (tmp_path / "old/studies/own.toml").write_text('games = 2\ngame.strategies = "miser.py:Miser"')
    play(pgsim.Study(tmp_path / "old/studies/own.toml"), tmp_path / "old/results/own")
    project = shutil.move(tmp_path / "old", tmp_path / "new")
    (project / "results/miser.py").write_text("raise SystemExit")
    assert pgsim_command(capsys, "show", project / "results/own")[0] == 0
    alone = shutil.copytree(project / "results/own", tmp_path / "alone")
    status, _, error = pgsim_command(capsys, "show", alone)
    assert (status, "Put miser.py" in error) == (2, True)
    assert play(pgsim.Study(project / "studies/own.toml", games=4), project / "results/own").games == 4
