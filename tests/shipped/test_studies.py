"""Every shipped study runs by name, and is large enough."""

from math import sqrt
from pathlib import Path

import polars as pl
import pytest
from support.studies import HOUSE_RULE_EXAMPLES, pgsim_command

import pgsim
from pgsim.study.plan import plan
from pgsim.study.shipped import shipped_studies

NAMES = [name for name in shipped_studies() if not pgsim.Study(name).balance and name != "catch-up"]


def arms_of(name):
    return {cell.arm: cell.setup for cell in plan(pgsim.Study(name))}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.usefixtures("blank_charts")
def test_a_study_runs_by_name(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    experts = ["--second-opinion", 10] if pgsim.Study(name).second_opinion else []
    games = 200 if name in HOUSE_RULE_EXAMPLES else 400
    status, out, _ = pgsim_command(capsys, "run", name, "--games", games, "--jobs", 1, *experts)
    assert status == 0
    assert pgsim.Study(name).title in out
    assert "never acted" not in out
    folder = tmp_path / "results" / name
    assert (folder / "report.html").exists()
    unfinished = pl.read_csv(folder / "estimates.csv", infer_schema_length=None).filter(metric="unfinished")
    assert unfinished.height == len(plan(pgsim.Study(name)))
    assert unfinished["games"].min() >= games
    assert unfinished["estimate"].max() < 0.005  # one game of 400 at most


# The tournament plays each deal four times, so its games are not independent.
@pytest.mark.parametrize("name", [name for name in NAMES if name != "strategies"])
def test_even_a_share_of_a_half_is_good_to_three_tenths_of_a_point(name):
    assert 1.96 * sqrt(0.25 / pgsim.Study(name).games) <= 0.003


def test_catch_up_trains_experts_for_each_of_its_rules():
    study, (printed, *others) = pgsim.Study("catch-up"), arms_of("catch-up").values()
    assert study.retune and printed.strategies[0].name == "expert"
    assert all(setup.house_rules or setup.rules != printed.rules for setup in others)


def test_a_copy_of_an_example_has_its_rule_beside_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert pgsim_command(capsys, "new", "mine", "--like", "subsidy")[0] == 0
    assert pgsim_command(capsys, "list", "studies", "carbon-tax", "--to", "other.toml")[0] == 0
    for study in "mine", "other":
        assert Path(plan(pgsim.Study(study))[-1].setup.user_classes[0].path).parent == tmp_path


def test_all_maps_has_every_board_and_plays_those_of_maps_alike():
    arms = arms_of("all-maps")
    assert arms_of("maps").items() <= arms.items()
    boards = {setup.map for setup in arms.values()}
    assert boards == {path.stem for path in (Path(pgsim.__file__).parent / "data" / "maps").glob("*.toml")}


def test_promos_has_each_card_alone_and_all_together():
    *alone, together = (setup.rules.promos for setup in arms_of("promos").values())
    assert sorted(alone) == sorted([(), *((card,) for card in together)])
    assert len(together) == 9


def test_the_switches_of_editions_are_all_that_makes_the_original_recharged():
    study, arms = pgsim.Study("editions"), arms_of("editions")
    switches = {
        key: value for arm in study.arms.values() if "edition" not in arm for key, value in arm.items()
    }
    (switched,) = plan(pgsim.Study(games=1, game={"edition": "megawatts", "map": "germany", **switches}))
    assert switched.setup.rules == arms["recharged"].rules


def test_the_halves_of_the_token_are_each_without_the_other():
    results = pgsim.run(pgsim.Study("token", games=100, second_opinion=False), jobs=1)
    sales = results.auctions.filter("discounted").collect()
    removal, bid = (f"the token's {half} alone" for half in ("removal", "cheap bid"))
    assert (sales.filter(arm=removal)["minimum"] == sales.filter(arm=removal)["plant"]).all()
    assert sales.filter(arm=bid)["minimum"].unique().to_list() == [1]
    unsold = dict(results.games.group_by("arm").agg(pl.col("fired_discount_unsold").sum()).collect().rows())
    assert unsold[bid] == 0 < unsold[removal]
