"""The streamed figures, against the same figures worked out plainly from the rows."""

import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats
from support.findings import AWKWARD, SHAKY, STEADY, analysed, assert_all_finite, row
from support.studies import small

import pgsim
from pgsim.errors import InputError
from pgsim.study.analysis import contrasts
from pgsim.study.analysis.statistics import Statistics
from pgsim.study.analysis.summary import analyse
from pgsim.study.metrics import builtin as metrics
from pgsim.study.metrics.course import COURSE
from pgsim.study.metrics.metric import Metric
from pgsim.study.store import result_store as store

MIXED = [STEADY, "robot", "robot", "robot"]


@pytest.fixture(scope="module")
def token(tmp_path_factory):
    """A round limit of 11 stops some of the robots' games."""
    return analysed(
        tmp_path_factory.mktemp("token"), games=600, game={"strategies": "robot", "round_limit": 11}
    )


def by_deal(stored, cell, column="rounds"):
    games = stored.scan("games", cell).group_by("deal").agg(pl.col(column).mean()).sort("deal")
    return games.collect()[column].to_numpy()


def test_every_estimate_is_what_the_rows_say(token):
    stored, summary = token
    played = stored.scan("games", 1).collect()
    games = played.filter("finished")
    seats = stored.scan("seats", 1).collect()
    means = ["rounds", "step2_round", "step3_round", "winner_powered", "margin", "decided_on_money"]
    means += ["lead_changes", "ender_won", "plants_sold"]
    means += [name for name in summary.metrics if name.startswith("fired_")]
    expected = {name: games[name].mean() for name in means} | {
        "step2_reached": games["step2_round"].is_not_null().mean(),
        "step3_reached": games["step3_round"].is_not_null().mean(),
        "overbid": games["overbid"].sum() / games["plants_sold"].sum(),
        "step2_leader_wins": seats.filter(step2_place=1)["win"].mean(),
        "step2_last_wins": seats.filter(step2_place=4)["win"].mean(),
        "unfinished": 1 - played["finished"].mean(),
        **{f"win_order_{place}": seats.filter(start_order=place)["win"].mean() for place in range(1, 5)},
    }
    assert 0 < expected["unfinished"] < 1
    found = dict(summary.estimates.filter(cell=1).select("metric", "estimate").rows())
    for metric in COURSE:  # which test_own_metrics.py works out
        del found[metric.name]
    assert found == pytest.approx(expected)
    assert row(summary.estimates, cell=1, metric="step3_round")["games"] == games["step3_round"].count()


def test_chunks_do_not_change_the_answer(token, monkeypatch):
    stored, summary = token
    monkeypatch.setattr(store, "CHUNK_GAMES", 334)
    assert_frame_equal(analyse(stored).effects, summary.effects)
    assert_frame_equal(analyse(stored).distributions, summary.distributions)


def test_a_paired_effect_is_the_paired_t_test_by_deal(tmp_path):
    stored, summary = analysed(tmp_path, games=240, game={"strategies": MIXED})
    test = stats.ttest_rel(by_deal(stored, 1), by_deal(stored, 0))
    effect = row(summary.effects, metric="rounds")
    assert (effect["low"], effect["high"], effect["p_value"]) == pytest.approx(
        (*test.confidence_interval(), test.pvalue)
    )
    assert (effect["paired"], effect["deals"], effect["games"]) == (True, 60, 240)
    wins = dict(stored.scan("seats", 1).group_by("strategy").agg(pl.col("win").mean()).collect().rows())
    assert {
        name: row(summary.estimates, cell=1, metric=f"win_strategy_{name}")["estimate"] for name in wins
    } == pytest.approx(wins)


def test_player_counts_are_unpaired_and_compared_against_par(tmp_path):
    stored, summary = analysed(tmp_path, compare={"players": [3, 5]})
    effect = row(summary.effects, metric="rounds")
    assert not effect["paired"]
    assert effect["se"] == pytest.approx(np.hypot(*(stats.sem(by_deal(stored, cell)) for cell in (0, 1))))
    assert "win_order_1" not in summary.effects["metric"]
    last, against_par = (
        row(summary.estimates, cell=1, metric=name) for name in ("win_order_5", "win_order_last_vs_par")
    )
    assert against_par["estimate"] == pytest.approx(5 * last["estimate"])


def test_arms_with_different_rotations_use_all_games_and_pair_the_shared_deals(tmp_path):
    stored, summary = analysed(tmp_path, games=240, game={}, compare={"strategies": [["robot"], MIXED]})
    like, mixed = by_deal(stored, 0), by_deal(stored, 1)
    residuals = [(x - x.mean()) / np.sqrt(len(x) * (len(x) - 1)) for x in (like, mixed)]
    effect = row(summary.effects, metric="rounds")
    assert effect["estimate"] == pytest.approx(mixed.mean() - like.mean())
    assert effect["se"] == pytest.approx(np.linalg.norm(residuals[0] - np.pad(residuals[1], (0, 180))))
    at_par = row(summary.estimates, cell=0, metric="win_strategy_robot")
    assert (at_par["low"], at_par["high"]) == pytest.approx((0.25, 0.25))


def test_a_group_too_large_for_one_block_has_the_same_effects(tmp_path, monkeypatch):
    stored, summary = analysed(tmp_path, games=60, compare={"start_money": [50, 40, 45, 55, 60, 65]})
    monkeypatch.setattr(contrasts, "MOST_CELLS", 3)
    assert_frame_equal(analyse(stored).effects, summary.effects)


def test_main_effects_and_interactions(tmp_path):
    stored, summary = analysed(tmp_path, compare={"start_money": [50, 80], "culling": [False, True]})
    neither, culling, money, both = (by_deal(stored, cell) for cell in range(4))
    expected = {
        "start_money = 80": (money + both - neither - culling) / 2,
        "culling = true": (culling + both - neither - money) / 2,
        "start_money = 80 × culling = true": both - money - culling + neither,
    }
    found = summary.factorial.filter(metric="rounds")
    assert found["term"].to_list() == list(expected)
    assert found["kind"].to_list() == ["main effect", "main effect", "interaction"]
    assert found["estimate"].to_list() == pytest.approx([deals.mean() for deals in expected.values()])
    assert found["se"].to_list() == pytest.approx(
        [max(stats.sem(deals), 2 / 120) for deals in expected.values()], rel=0.05
    )


def test_each_population_has_its_effect_and_they_are_compared(tmp_path):
    _, summary = analysed(
        tmp_path, game={}, compare={"end_cities": [17, 10]}, populations={"a": "robot", "b": [SHAKY]}
    )
    rounds = summary.effects.filter(metric="rounds")
    assert rounds["population"].to_list() == ["a", "b"]
    assert all(verdict.startswith("agree in sign") for verdict in rounds["agreement"])


@pytest.mark.parametrize("changes", AWKWARD.values(), ids=AWKWARD)
def test_awkward_studies_give_nulls_and_never_nan(tmp_path, changes):
    _, summary = analysed(tmp_path, **changes)
    for table in (summary.estimates, summary.effects):
        assert_all_finite(table)
        assert table.select((pl.col("estimate").is_null() == (pl.col("games") == 0)).all()).item()
        assert table.select(pl.col("estimate").is_between("low", "high").all()).item()
    assert (summary.effects.filter(pl.col("low").is_null())["verdict"] == "too few games").all()


def test_only_what_a_rule_fixes_has_no_width(tmp_path):
    _, summary = analysed(tmp_path, games=10)
    exact = summary.estimates.filter(pl.col("low") == pl.col("high"))
    assert set(exact.select("discount_token", "metric").rows()) == {
        (False, f"fired_discount_{event}") for event in ("sold", "unsold", "undercut")
    }
    never_seen = row(summary.effects, metric="unfinished")
    assert never_seen["estimate"] == 0
    assert never_seen["high"] > 0.3
    assert "no effect that matters" not in summary.effects["verdict"]


def test_the_counters_stay_at_zero_while_their_rule_is_off(tmp_path):
    stored, _ = analysed(tmp_path, compare={"edition": ["original", "recharged"]})
    for cell in stored.cells:
        off = [
            metric.name
            for metric in metrics.all_metrics().values()
            if metric.counts_rule and not metric.varies(cell.setup)
        ]
        assert stored.scan("games", cell.index).select(pl.sum_horizontal(off).sum()).collect().item() == 0


def test_a_new_metric_is_one_entry_and_gets_all_that_the_others_have(tmp_path, monkeypatch):
    def cities(games):
        return games["seats.cities"].reshape(len(games), -1).sum(axis=1)

    words = "built", "Built", "Cities built by all", "cities", 0.5, "{} [more|fewer] cities are built"
    added = Metric(*words, ("seats.cities",), cities, has_histogram=True)
    monkeypatch.setattr(metrics, "_TABLE", [*metrics._TABLE, added])
    stored, summary = analysed(tmp_path, smallest_effects={"built": 2})
    built = [
        stored.scan("seats", cell).group_by("game").agg(pl.sum("cities")).sort("game") for cell in (0, 1)
    ]
    before, after = (table.collect()["cities"] for table in built)
    effect = row(summary.effects, metric="built")
    assert (effect["low"], effect["high"]) == pytest.approx(
        stats.ttest_rel(after, before).confidence_interval()
    )
    assert effect["smallest_effect"] == 2
    spread = summary.distributions.filter(cell=1, metric="built")
    assert spread.select("value", "games").rows() == sorted(after.value_counts().rows())
    zones = Statistics(stored, summary).by_zone("built").filter(cell=1)
    assert np.average(zones["estimate"], weights=zones["rows"]) == pytest.approx(after.mean())


def test_a_ratio_by_zone_is_what_the_rows_say(token):
    games = token[0].scan("games", 1).filter("finished")
    expected = games.group_by("zone").agg(estimate=pl.sum("overbid") / pl.sum("plants_sold")).sort("zone")
    found = Statistics(*token).by_zone("overbid").filter(cell=1)
    assert_frame_equal(found.select("zone", "estimate"), expected.collect())


def test_smallest_effects_can_be_set_by_metric_and_by_family(tmp_path):
    _, summary = analysed(tmp_path, smallest_effects={"Rounds": 5, "win order 2": 0.5, "win_order": 0.03})
    found = dict(summary.effects.select("metric", "smallest_effect").rows())
    assert [found[name] for name in ("rounds", "win_order_1", "win_order_2", "margin")] == [5, 0.03, 0.5, 0.1]
    assert row(summary.effects, metric="rounds")["verdict"] == "no effect that matters"


@pytest.mark.parametrize("key", ["smallest_effects", "precision"])
def test_an_unknown_metric_is_refused_before_anything_is_written(tmp_path, key):
    with pytest.raises(InputError, match=r"rouns.*rounds"):
        pgsim.run(pgsim.Study(games=10, **{key: {"rouns": 1}}), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("precision", "metrics"), [({"rounds": 0.04}, "^rounds$"), (0.1, "")])
def test_precision_plays_until_the_intervals_are_narrow_and_not_much_longer(precision, metrics):
    results = pgsim.run(small(games=100_000, precision=precision, detail=0), jobs=1)
    intervals = pl.concat([results.estimates, results.effects], how="diagonal")
    widest = (
        intervals.filter(pl.col("metric").str.contains(metrics))
        .select((pl.col("high") - pl.col("low")).max() / 2)
        .item()
    )
    assert 0.8 < widest / (precision if metrics == "" else precision["rounds"]) <= 1


def test_the_manual_gives_every_metric_with_its_unit_and_smallest_effect():
    manual = (Path(__file__).parents[3] / "docs" / "metrics.md").read_text(encoding="utf-8").splitlines()
    for name, _, unit, smallest in metrics.catalogue().rows():
        written = re.sub(r"^win_order_\d$", "win_order_1", re.sub("^fired_.*", "fired_*", name))
        assert any(f"`{written}`" in line and line.endswith(f"| {unit} | {smallest} |") for line in manual), (
            name
        )


def test_a_strategy_at_only_some_tables_has_its_share_of_the_games_that_it_played(tmp_path):
    tables = [["robot"], MIXED, [STEADY, STEADY, "robot", "robot"]]
    stored, summary = analysed(tmp_path, game={}, compare={"strategies": tables})
    seats = stored.scan("seats").filter(strategy="steady").collect()
    expected = seats.group_by("cell").agg(estimate=pl.col("win").mean()).sort("cell")
    assert expected["cell"].to_list() == [1, 2]
    own = summary.estimates.filter(metric="win_strategy_steady")
    for found in (own, Statistics(stored, summary).win_by_strategy().filter(strategy="steady")):
        assert_frame_equal(found.select("cell", "estimate"), expected, check_dtypes=False)
    assert own["games"].to_list() == [120, 120]
    assert "win_strategy_steady" not in summary.effects["metric"]  # absent from the baseline, not at 0 there
