"""The study file in a folder of results."""

import shutil
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.studies import PYTHON_PLAYER, assert_same_rows, play, small

import pgsim
from pgsim.loading.export import map_sheets
from pgsim.loading.strategy import resolve_strategy
from pgsim.study.analysis.summary import analyse
from pgsim.study.store.result_store import ResultStore

STUDY = """\
games = 1000
game = { map = "../boards/cities.csv", strategies = ["miser.py:Miser", "robot", "robot", "robot"] }
compare = { start_money = [50, 60] }
"""


@pytest.fixture(autouse=True)
def no_reports(monkeypatch):
    monkeypatch.setattr(pgsim.Results, "_report_or_warn", lambda _: None)


def test_a_study_from_python_is_made_again_with_its_metrics(tmp_path):
    study = small(
        title='A "title"\nof two lines',
        games=8,
        seed=7,
        game={},
        strategies={"mean": {"like": "balanced", "bid_shading": 60}},
        populations={"own": [resolve_strategy("hoarder", 4), "mean"]},
        compare={"plant_changes": [{25: {"powers": 6}}], "start_money": np.array([40, 50])},
        arms=[{"name": "one"}, {"name": "two", "start_fuel": {"coal": 20}}],
        baseline={"start_money": 50},
        metrics=[pgsim.Metric("gap", "max(money)", table="seats", smallest_effect=2), "step3_by_round_9"],
    )
    first = play(study, tmp_path / "first")
    again = play(pgsim.Study(tmp_path / "first" / "study.toml"), tmp_path / "again")
    assert_same_rows(again, first)
    assert_frame_equal(analyse(again).effects, analyse(first).effects)
    assert again.study.title == study.title


@pytest.mark.parametrize("full_path", [False, True])
def test_it_needs_none_of_the_files_that_the_study_named(tmp_path, monkeypatch, full_path):
    project = tmp_path / "project"
    files = {f"boards/{name}.csv": text for name, text in map_sheets("italy").items()}
    files |= {"studies/miser.py": f"import thrift\n{PYTHON_PLAYER}", "studies/thrift.py": ""}
    board = (project / "boards").as_posix() if full_path else "../boards"
    for name, text in (files | {"studies/own.toml": STUDY.replace("../boards", board)}).items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")
    pgsim.run(project / "studies" / "own.toml", games=4, seed=3, out=tmp_path / "first", jobs=1)
    shutil.rmtree(project)
    del sys.modules["thrift"]
    monkeypatch.chdir(shutil.move(tmp_path / "first", tmp_path / "moved"))
    pgsim.run("study.toml", out="../again", jobs=1)
    pgsim.run("study.toml", out=".", jobs=1)  # which must keep the copies that it runs on
    del sys.modules["thrift"]
    assert_same_rows(ResultStore("../again"), ResultStore("."))
    assert Path("study-files/studies/thrift.py").exists()


def test_it_has_the_games_that_are_there(tmp_path):
    play(small(games=30), tmp_path / "kept")
    play(small(games=10), tmp_path / "kept")
    assert pgsim.Study(tmp_path / "kept" / "study.toml").games == 30
    stored = play(small(games=None, precision={"rounds": 1}), tmp_path / "precise")
    written = pgsim.Study(tmp_path / "precise" / "study.toml")
    assert (written.games, written.precision) == (stored.study.games, None)


def test_it_says_what_it_cannot_hold(tmp_path):
    class Idle(pgsim.Player):
        pass

    metrics = [pgsim.Metric("twice", pl.col("rounds") * 2)]
    play(small(games=1, game={"strategies": Idle}, metrics=metrics, smallest_effects={"twice": 1}), tmp_path)
    text = (tmp_path / "study.toml").read_text(encoding="utf-8")
    assert "Idle is a class passed from Python" in text
    assert "twice is a polars expression" in text
    assert pgsim.Study(tmp_path / "study.toml").smallest_effects == {}
    with pytest.raises(pgsim.InputError, match=r"YOUR_FILE\.py"):
        pgsim.run(tmp_path / "study.toml")


def test_a_study_file_of_the_users_is_not_replaced(tmp_path):
    play(small(games=2), tmp_path)
    (tmp_path / "study.toml").write_text("games = 5")
    with pytest.warns(pgsim.PgsimWarning, match="left as it is"):
        play(small(games=2), tmp_path)
    assert (tmp_path / "study.toml").read_text() == "games = 5"
