"""Stored studies side by side."""

import json
import shutil
from math import hypot
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.studies import pgsim_command, play, small

import pgsim
from pgsim.experiments.compare import effects

RELEASE = Path(__file__).parents[1] / "releases" / "db9b35a"
FIGURES = ["metric", "estimate", "low", "high", "se", "deals", "p_adjusted", "verdict"]
MIXED = ["robot", "robot", "novice", "balanced"]


def one_cell(folder, game=None, **keys):
    play(small(**{"compare": {}, "game": {"strategies": "robot"} | (game or {})} | keys), folder)
    return folder


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    return one_cell(tmp_path_factory.mktemp("studies") / "printed")


def rounds(frame):
    return frame.filter(metric="rounds").row(0, named=True)


@pytest.mark.parametrize(
    ("key", "values"), [("end_cities", [17, 12]), ("strategies", [["robot"], MIXED]), ("players", [4, 3])]
)
def test_two_studies_compare_as_two_arms_of_one_do(key, values, printed, tmp_path, monkeypatch):
    monkeypatch.setattr(effects, "CHUNK_GAMES", 70)
    both = small(compare={key: values}, game={} if key == "strategies" else {"strategies": "robot"})
    expected = pgsim.load(play(both, tmp_path / "both").folder).effects
    found = pgsim.compare(printed, one_cell(tmp_path / "other", {key: values[1]}))
    assert_frame_equal(found.table.select(*FIGURES, "paired"), expected.select(*FIGURES, "paired"))
    assert found.facts["paired"] == (key != "players")


def test_other_seeds_are_independent_samples(printed, tmp_path):
    other = one_cell(tmp_path / "short", {"end_cities": 12}, seed=2, games=200)
    before, after = (rounds(pgsim.load(folder).estimates) for folder in (printed, other))
    found = pgsim.compare([pgsim.load(printed), other])
    assert rounds(found.table)["estimate"] == pytest.approx(after["estimate"] - before["estimate"])
    assert rounds(found.table)["se"] == pytest.approx(hypot(before["se"], after["se"]))
    assert "independent samples, since the seeds differ" in found.facts["method"]
    assert found.sentences[0].startswith(
        f"In `short`, a game lasts {after['estimate']:.1f} rounds instead of {before['estimate']:.1f} in "
    )
    assert found.tables["differences"].rows() == [(0, "end_cities", "17", "12")]


def test_a_longer_study_is_paired_on_the_deals_that_both_have(printed, tmp_path):
    found = pgsim.compare(printed, one_cell(tmp_path / "longer", games=200))
    assert set(found.table["estimate"].drop_nulls()) == {0}
    assert found.tables["pairs"].select("games", "baseline_games").rows() == [(120, 120)]
    assert found.sentences[0].startswith("Every average is the same")


def test_deals_that_one_side_has_lost_are_left_out_of_both(printed, tmp_path):
    one_cell(tmp_path / "torn", games=40)
    torn = one_cell(tmp_path / "torn", games=120)
    min((torn / "games").iterdir()).unlink()
    with pytest.warns(pgsim.PgsimWarning, match="incomplete"):
        found = rounds(pgsim.compare(printed, torn).table)
    assert (found["estimate"], found["deals"]) == (0, 80)


def test_chance_alone_is_not_called_a_difference(printed, tmp_path):
    found = pgsim.compare(printed, one_cell(tmp_path / "again", seed=2))
    assert found.sentences[0].startswith("These games cannot tell")


def test_each_cell_meets_the_nearest_of_the_baseline(tmp_path):
    play(small(games=4, across={"players": [3, 4]}), tmp_path / "grid")
    other = one_cell(tmp_path / "rich", {"start_money": 60}, games=4, across={"players": [4, 3]})
    found = pgsim.compare(tmp_path / "grid", other)
    assert found.tables["pairs"]["baseline_cell"].to_list() == [3, 1]
    assert set(found.tables["differences"]["key"]) == {"start_money"}


def test_a_metric_of_one_study_is_measured_in_both(printed, tmp_path):
    own = {"long": "rounds >= 10", "keyed": "rounds * start_money"}
    other = one_cell(tmp_path / "own", metrics=own, across={"start_money": [60]})
    with pytest.warns(pgsim.PgsimWarning, match="Left out.*keyed"):
        row = pgsim.compare(printed, other).table.filter(metric="long").row(0, named=True)
    by_hand = pgsim.load(printed).games.filter("finished").select((pl.col("rounds") >= 10).mean())
    assert row["baseline_mean"] == pytest.approx(by_hand.collect().item())


def test_results_of_an_earlier_release_compare(printed):
    old = sorted(RELEASE.glob("*-results"))
    found = pgsim.compare(printed, *old)
    lengths = pl.concat(pgsim.load(folder).cells.select("cell") for folder in old)
    assert found.table.filter(metric="rounds")["cell"].to_list() == lengths["cell"].to_list()
    assert set(pgsim.compare(old[0], old[0]).table["estimate"].drop_nulls()) == {0}


def test_the_command_writes_a_page_in_which_names_stay_text(printed, tmp_path, capsys):
    other = shutil.copytree(printed, tmp_path / "=A&B")
    status, out, _ = pgsim_command(capsys, "compare", printed, other, "--out", tmp_path / "out", "--json")
    assert (status, json.loads(out)["studies"]) == (0, ["printed", "=A&B"])
    page = (tmp_path / "out" / "compare.html").read_text(encoding="utf-8")
    assert "=A&amp;B" in page
    assert "=A&B" not in page
    assert set(pl.read_csv(tmp_path / "out" / "effects.csv")["study"]) == {"'=A&B"}


def test_a_folder_beside_itself_fits_on_a_screen(printed, capsys):
    status, out, _ = pgsim_command(capsys, "compare", printed, printed)
    assert (status, out.splitlines()[0]) == (0, "printed #2 compared with printed #1")
    assert len(out.splitlines()) <= 40


def test_bad_input_is_refused_with_its_cause(printed, tmp_path, capsys):
    for arguments, cause in [
        ([], "two or more"),
        ([tmp_path], "holds no results"),
        ([tmp_path / "games.jsonl"], "no such"),
        ([printed / "manifest.json"], "Give their folder"),
        ([printed, "--out", printed], "holds a study"),
    ]:
        status, _, error = pgsim_command(capsys, "compare", printed, *arguments)
        assert (status, cause in " ".join(error.split())) == (2, True), error
