"""A file of records as results, and beside a study."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.studies import pgsim_command, play, small

import pgsim
from pgsim.game.records.files import write_records
from pgsim.game.simulator import Simulator
from pgsim.study.plan import plan
from pgsim.study.store.parts import TABLES


def records(games, seed=1, **game):
    simulator = Simulator(plan(small(compare={}, game=game))[0].setup)
    return [simulator.record(seed, number) for number in range(games)]


def written(path, games):
    write_records(path, games)
    return path


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return play(small(compare={}, game={}, games=400), tmp_path_factory.mktemp("studies") / "printed").folder


@pytest.mark.parametrize(
    "game",
    [
        {},
        {"edition": "deluxe", "players": 2},
        {"map": "korea", "players": 3, "promos": ["flux"], "strategies": ["novice", "expert", "balanced"]},
    ],
)
def test_a_simulated_record_loads_to_the_rows_that_the_study_stored(game, tmp_path):
    stored = pgsim.load(play(small(compare={}, game=game, games=6), tmp_path / "study").folder)
    loaded = pgsim.load(written(tmp_path / "games.jsonl", records(6, **game)))
    for table in TABLES:  # each record is a deal of its own
        assert_frame_equal(*(each.table(table).drop("deal").collect() for each in (loaded, stored)))
    means = (each.estimates.select("metric", "estimate") for each in (loaded, stored))
    assert_frame_equal(*means, check_row_order=False)


def test_each_setup_is_a_cell_and_unfinished_games_are_left_out(tmp_path):
    usual = [{key: value for key, value in each.items() if key != "strategies"} for each in records(3)]
    stopped = {key: value for key, value in usual[0].items() if key not in ("result", "reshuffled")}
    stopped["rounds"] = stopped["rounds"][:3]
    games = [*usual, stopped, *records(1, players=3), *records(2, players=3, start_money=60)]
    with pytest.warns(pgsim.PgsimWarning, match=r"left out 1 unfinished game \(game 4\)"):
        loaded = pgsim.load(written(tmp_path / "games.jsonl", games))
    lengths = loaded.estimates.filter(metric="rounds").select("players", "strategies", "start_money", "games")
    assert lengths.rows() == [(4, "people", 50, 3), (3, "balanced", 50, 1), (3, "balanced", 60, 2)]
    with pytest.raises(pgsim.InputError, match="no finished game"):
        pgsim.load(written(tmp_path / "stopped.jsonl", [stopped]))


def test_a_game_that_breaks_the_rules_is_named(tmp_path):
    games = records(2)
    games[1]["rounds"][0]["moves"][0][-1] = 999
    with pytest.raises(pgsim.InputError, match=r"game 2 \(line 2\): round 1, move 1"):
        pgsim.load(written(tmp_path / "games.jsonl", games))


@pytest.mark.usefixtures("unrendered_charts")
def test_a_report_does_not_call_recorded_games_simulated(tmp_path, capsys):
    status, out, _ = pgsim_command(capsys, "report", written(tmp_path / "games.jsonl", records(2)))
    text = " ".join(out.split())
    assert (status, "recorded in games.jsonl" in text, "computer" in text) == (0, True, False)


def test_one_game_is_placed_in_the_range_of_the_simulated_ones(study, tmp_path):
    [game] = records(1, end_cities=8)
    found = pgsim.compare(study, written(tmp_path / "short.jsonl", [game]))
    row = found.tables["ranges"].filter(metric="rounds").row(0, named=True)
    lengths = pgsim.load(study).games.filter("finished").collect()["rounds"]
    low, high = lengths.quantile(0.025, "lower"), lengths.quantile(0.975, "higher")
    assert (row["low"], row["high"], row["below"], row["above"]) == (low, high, 1, 0)
    assert f"it lasts {len(game['rounds'])} rounds (usually {low:.0f} to {high:.0f})" in found.sentences[0]
    assert set(found.table["verdict"]) == {"too few games"}
    assert found.tables["differences"]["key"].to_list() == ["end_cities"]


@pytest.mark.parametrize("game", [{}, {"end_cities": 12}])
def test_several_games_are_called_unusual_only_if_they_are(game, study, tmp_path):
    found = pgsim.compare(study, written(tmp_path / "games.jsonl", records(12, seed=2, **game)))
    unusual = found.tables["ranges"].filter(pl.col("p_adjusted") < 0.05)["metric"]
    assert "rounds" in unusual if game else unusual.is_empty()
    assert ("more often than chance explains on" in found.sentences[0]) == bool(game)
    assert not found.facts["paired"]


def test_games_that_happen_to_agree_are_no_surer_than_simulated_ones(study, tmp_path):
    found = pgsim.compare(study, written(tmp_path / "alike.jsonl", records(1) * 4))
    spread = pgsim.load(study).games.filter("finished").collect()["plants_sold"].std()
    error = found.table.filter(metric="plants_sold")["se"].item()
    assert error == pytest.approx(spread * (1 / 4 + 1 / 400) ** 0.5, rel=0.01)


def test_records_as_the_baseline_meet_only_the_nearest_cell(tmp_path):
    grid = play(small(games=2, across={"players": [3, 4]}), tmp_path / "grid").folder
    found = pgsim.compare(written(tmp_path / "games.jsonl", records(1)), grid)
    assert found.tables["pairs"]["cell"].to_list() == [3]
