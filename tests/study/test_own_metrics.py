"""The user's own metrics, and the shipped ones of a game's course, against figures worked out directly."""

import json
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from support.studies import SMALL_FILE, pgsim_command, play, small

import pgsim
from pgsim import InputError, Metric, PgsimWarning
from pgsim.study.analysis.checks import analyse_and_check
from pgsim.study.analysis.summary import analyse
from pgsim.study.metrics import metric as metric_module
from pgsim.study.store import result_store

CASH_GAP = Metric("cash_gap", "max(money) - min(money)", table="seats")
TINY = Metric("tiny", pl.col("money").std() / 10_000, table="seats")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("metrics")
    play(small(games=300, detail=300, game={"strategies": "balanced"}), folder)
    return folder


def row(frame, **keys):
    return frame.filter(**keys).row(0, named=True)


def by_game(results, table, figure):
    """For each cell, a function's value for each game's rows."""
    rows = results.table(table).collect()
    return [[figure(game) for game in cell.partition_by("game")] for cell in rows.partition_by("cell")]


@pytest.mark.parametrize(
    ("metric", "figure"),
    [
        (CASH_GAP, lambda seats: np.ptp(seats["money"].to_numpy())),
        (TINY, lambda seats: seats["money"].std() / 10_000),
        (Metric("pace", "Plants_Sold / rounds"), lambda game: game["plants_sold"][0] / game["rounds"][0]),
        (Metric("twice", pl.col("rounds") * 2), lambda game: 2 * game["rounds"][0]),
        (Metric("paid", "avg(price)", table="auctions"), lambda sales: sales["price"].mean()),
        (Metric("debt", "min(-cash * order)", table="rounds"), lambda r: -(r["cash"] * r["order"]).max()),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_a_metric_equals_one_worked_out_by_hand_however_the_games_are_split(
    folder, monkeypatch, metric, figure
):
    monkeypatch.setattr(result_store, "CHUNK_GAMES", 340)
    monkeypatch.setattr(metric_module, "PIECE_GAMES", 100)
    results = pgsim.load(folder, metrics=[metric])
    before, after = by_game(results, metric.table, figure)
    found, effect = row(results.estimates, metric=metric.name), row(results.effects, metric=metric.name)
    interval = stats.ttest_1samp(before, 0).confidence_interval()
    assert (found["estimate"], found["low"], found["high"]) == pytest.approx((np.mean(before), *interval))
    assert (effect["low"], effect["high"]) == pytest.approx(
        stats.ttest_rel(after, before).confidence_interval()
    )
    assert effect["smallest_effect"] == pytest.approx(np.std(before) / 10, rel=0.6)


def test_a_copy_of_a_built_in_metric_has_all_its_figures(folder):
    copies = {"step3_round": "step3_round", "decided_on_money": "decided_on_money"}
    results = pgsim.load(folder, metrics={f"my_{name}": value for name, value in copies.items()})
    columns = ["estimate", "low", "high", "games"]
    for name in copies:
        for table in results.estimates, results.effects:
            assert_frame_equal(table.filter(metric=f"my_{name}")[columns], table.filter(metric=name)[columns])
    zones = [results.statistics.by_zone(name) for name in ("my_step3_round", "step3_round")]
    assert_frame_equal(*zones)


def test_columns_hold_what_users_see(folder):
    city = pgsim.load(folder).seats.collect()["first_city"][0]
    value = f"bool_or(first_city = '{city}' and array_contains(final_plants, 25)) or bool_and(discount_token)"
    results = pgsim.load(folder, metrics=[Metric("seen", value, table="seats")])
    seats = results.seats.filter(pl.col("final_plants").list.contains(25), cell=0, first_city=city).collect()
    assert results.estimates.filter(metric="seen")["estimate"].to_list() == [seats.height / 300, 1]


def test_only_finished_games_with_detail_and_a_value_count(tmp_path):
    metrics = {"late": {"table": "rounds", "value": "max(round)"}, "ratio": "1 / margin", "never": "1 / 0"}
    stored = play(small(game={"strategies": "robot", "round_limit": 10}, metrics=metrics), tmp_path)
    with pytest.warns(PgsimWarning, match="first 50 of a cell's 120 games count for late"):
        summary = analyse_and_check(stored)
    games = stored.scan("games", 1).filter("finished").collect()
    assert 0 < games.height < 120
    counted = dict(summary.estimates.filter(cell=1).select("metric", "games").rows())
    assert [counted[name] for name in metrics] == [(games["game"] < 50).sum(), (games["margin"] > 0).sum(), 0]
    assert "first 50 games" in summary.metrics["late"].meaning


def test_a_fuel_that_only_one_edition_has_is_null_in_the_other(tmp_path):
    metrics = [Metric("gas", "avg(price_gas)", table="rounds")]
    study = small(games=10, compare={"edition": ["recharged", "deluxe"]}, metrics=metrics)
    assert analyse(play(study, tmp_path)).estimates.filter(metric="gas")["games"].to_list() == [0, 10]


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ({"x": "margn > 2"}, "metric x: unknown games column 'margn'. Did you mean 'margin'"),
        ([Metric("x", pl.col("mony").max(), table="seats")], "Did you mean 'money'"),
        ({"x": "sqr(rounds)"}, "Did you mean 'sqrt'"),
        ({"x": "zone"}, "gives text"),
        ({"x": "zone > 3"}, "cannot be worked out"),
        ({"x": "rounds margin"}, "cannot be worked out"),
        ({"x": "rounds), (margin"}, "brackets"),
        ({"x": ""}, "1 to 500"),
        ({"x": 3}, "in quotes"),
        ({"x": {"table": "seats"}}, "needs a value"),
        ({"x": {"table": "seat", "value": "1"}}, "Did you mean 'seats'"),
        ({"x": {"valeu": "1"}}, "Did you mean 'value'"),
        ({"x": {"table": "seats", "value": "money"}}, "one value"),
        ({"x": {"table": "seats", "value": "money - max(money)"}}, "one value|cannot be worked out"),
        ([Metric("x", pl.col("money"), table="seats")], "one value"),
        ({"x": "rounds > avg(rounds)"}, "other games"),
        ({"x": "sum(rounds) over (partition by zone)"}, "other games"),
        ([Metric("x", pl.col("rounds") - pl.col("rounds").min() > 100)], "other games"),
        ([Metric("x", pl.col("rounds").shift())], "other games"),
        ({"x": "rounds in (select a from read_csv('a.csv'))"}, "SELECT is not allowed"),
        ({"x": "read_csv('a.csv')"}, "unknown function"),
        ({"x": "rounds; drop table self"}, "cannot be part"),
        ({"x": "rounds -- margin"}, "cannot be part"),
        ({"Rounds": "margin"}, "has a metric of that name"),
        ({"win_order": "margin"}, "has a metric of that name"),
        ({"step3_by_round_3": "margin"}, "has a metric of that name"),
        ([CASH_GAP, Metric("Cash Gap", "1")], "twice"),
        ({"x": {"value": "margin > 1", "unit": "cities"}}, "is a share"),
        ({"x": {"value": "margin > 1", "smallest_effect": 2}}, "0.02"),
        (["margin >= 3"], "Give the metric a name"),
        (["comeback_round_4"], "detail = 0"),
    ],
)
def test_a_bad_metric_is_refused_before_anything_is_written(tmp_path, metrics, message):
    with pytest.raises(InputError, match=message):
        play(small(metrics=metrics, detail=0), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_share_beyond_1_is_refused(folder):
    with pytest.raises(InputError, match="between 0 and 1"):
        pgsim.load(folder, metrics=[Metric("x", "rounds", unit="share")]).estimates  # noqa: B018


def test_a_stored_expression_is_checked_like_any_other(tmp_path):
    play(small(games=4, metrics={"x": "rounds"}), tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_bytes())
    manifest["study"]["metrics"]["x"]["value"] = "rounds in (select a from read_csv('a.csv'))"
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="SELECT is not allowed"):
        analyse(result_store.ResultStore(tmp_path))


def test_metrics_change_without_a_game_being_played_and_only_sql_is_stored(tmp_path):
    play(small(games=20, metrics={"old": "rounds"}), tmp_path)
    played = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    stored = play(small(games=20, metrics=[CASH_GAP, TINY], smallest_effects={"tiny": 0.5}), tmp_path)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")} == played
    assert analyse(stored).metrics["tiny"].smallest_effect == 0.5
    with pytest.warns(PgsimWarning, match="lack tiny"):
        assert {"old", "cash_gap", "tiny"} & set(pgsim.load(tmp_path).effects["metric"]) == {"cash_gap"}
    assert_frame_equal(pgsim.load(tmp_path, metrics=[TINY]).effects, analyse(stored).effects)


@pytest.mark.usefixtures("unrendered_charts")
def test_report_adds_metrics_to_those_of_the_file(tmp_path, capsys):
    own = 'gap = { table = "seats", value = "max(money)", label = "A {gap}", unit = "{E}" }'
    (tmp_path / "own.toml").write_text(f"{SMALL_FILE}\n[metrics]\n{own}\n")
    play(pgsim.Study(tmp_path / "own.toml"), out := tmp_path / "out")
    added = ["--metric", "blowout=margin >= 3", "--metric", "step3_by_round_11"]
    assert pgsim_command(capsys, "report", out, *added)[0] == 0
    assert {"gap", "blowout", "step3_by_round_11"} <= set(pl.read_csv(out / "effects.csv")["metric"])
    assert "A {gap}" in (out / "report.html").read_text(encoding="utf-8")
    assert pgsim_command(capsys, "report", out, "--metric", "x=margn")[0] == 2


def test_precision_waits_for_a_metric_but_not_beyond_the_games_that_count(tmp_path):
    precision = {"cash_gap": 2, "comeback_round_4": 0.001}
    with pytest.warns(PgsimWarning, match="not met for comeback_round_4"):
        stored = play(small(games=50_000, metrics=[CASH_GAP], precision=precision), tmp_path)
    effect = row(analyse(stored).effects, metric="cash_gap")
    assert 1.5 < (effect["high"] - effect["low"]) / 2 <= 2


def test_experts_check_all_but_a_metric_of_who_plays(tmp_path):
    paid = Metric("paid", pl.col("price").mean(), table="auctions")
    robots = Metric("robots", "sum(strategy = 'robot')", table="seats")
    stored = play(small(games=20, second_opinion=10, metrics=[paid, robots]), tmp_path)
    checked = analyse_and_check(stored).second_opinion
    before, after = by_game(pgsim.load(tmp_path / "second-opinion"), "auctions", lambda s: s["price"].mean())
    assert row(checked, metric="paid")["estimate"] == pytest.approx(np.mean(after) - np.mean(before))
    assert "robots" not in checked["metric"]


def test_balance_aims_at_a_metric_of_ones_own():
    metrics = [Metric("last_round", "max(round)", table="rounds")]
    goal = {"move": {"end_cities": [12, 17]}, "target": {"last_round": 11}, "search_games": 1200}
    keys = {"games": 200, "game": {"strategies": "robot"}, "metrics": metrics}
    with pytest.raises(InputError, match=r"tolerance\.last_round"):
        pgsim.balance(pgsim.Study(**keys, balance=goal), jobs=1)
    table = pgsim.balance(pgsim.Study(**keys, balance=goal | {"tolerance": 0.5}), jobs=1).table
    assert row(table, metric="last_round")["after"] == pytest.approx(row(table, metric="rounds")["after"])
    assert row(table, metric="last_round")["after"] == pytest.approx(11, abs=0.5)


@pytest.mark.parametrize("number", [5, 10])  # many games are over by round 10
def test_comebacks_the_known_winner_and_step_3_by_a_round(folder, number):
    names = [f"{name}_round_{number}" for name in ("comeback", "winner_known", "step3_by")]
    results = pgsim.load(folder, metrics=names)
    games, seats, rounds = (results.table(t).filter(cell=1).collect() for t in ("games", "seats", "rounds"))
    found = []
    for game in games.iter_rows(named=True):
        win = seats.filter(game=game["game"])["win"].to_numpy()
        cities = rounds.filter(game=game["game"], round=number)["cities"].to_numpy()
        standings = (0, 1)
        if game["rounds"] > number:
            standings = win[cities <= cities.max() - 2].sum(), win[cities == cities.max()].mean()
        found.append((*standings, (game["step3_round"] or 99) <= number))
    estimates = [row(results.estimates, cell=1, metric=name)["estimate"] for name in names]
    assert estimates == pytest.approx(np.mean(found, axis=0))


def test_inequality_sell_outs_and_rounds_without_a_sale(folder):
    def gini(seats):
        return np.mean([abs(a - b) for a, b in combinations(seats["cities"], 2)]) / 2 / seats["cities"].mean()

    def sold_out(rounds):
        fuels, markets = ("coal", "oil", "garbage", "uranium"), rounds.filter(seat=2).to_dicts()
        return sum(any(m[f"price_{f}"] and not m[f"left_{f}"] for f in fuels) for m in markets)

    results = pgsim.load(folder)
    played = results.games.filter(cell=0).collect()["rounds"].sum()
    busy = sum(by_game(results, "auctions", lambda sales: sales["round"].n_unique())[0])
    expected = {
        "city_gini": np.mean(by_game(results, "seats", gini)[0]),
        "sell_outs": sum(by_game(results, "rounds", sold_out)[0]) / played,
        "rounds_without_sale": 1 - busy / played,
    }
    assert min(expected.values()) > 0
    assert {name: row(results.estimates, metric=name)["estimate"] for name in expected} == pytest.approx(
        expected
    )
