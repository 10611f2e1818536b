"""pgsim balance: a planted advantage is taken back, and a target out of reach is not met."""

import json

import pytest
from support.studies import pgsim_command

import pgsim
from pgsim.experiments.balance.spec import read_goal
from pgsim.experiments.balance.variant_file import write_variant
from pgsim.loading.setup import resolve_setup

ROUNDS = """\
games = 1500
[game]
strategies = "robot"
[balance]
move.end_cities = [10, 20]
target.rounds = {rounds}
tolerance = 0.35
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(game=None, games=1000, **balance):
    table = {"move": {"end_cities": [10, 20]}, "target": {"rounds": 9}} | balance
    return pgsim.Study(games=games, game={"strategies": "robot"} | (game or {}), balance=table)


def test_twenty_more_elektro_are_found_and_taken_back():
    asked = study(
        {"start_bonus": [20]},
        games=6000,
        move={"start_bonus.1": [-10, 25]},
        target={"win_order_1": "par"},
        tolerance=0.03,
    )
    found = pgsim.balance(asked, jobs=1)
    first = found.table.row(0, named=True)
    assert first["before_low"] > 0.28
    assert 0.22 < first["after_low"] < first["after_high"] < 0.28
    assert found.facts["met"]
    assert found.facts["rules"]["start_bonus.1"] < 10
    assert found.plot().axes


def test_a_study_plays_the_variant_on_the_deals_that_confirmed_it(capsys, tmp_path):
    (tmp_path / "nine.toml").write_text(ROUNDS.format(rounds=9))
    status, printed, _ = pgsim_command(capsys, "balance", "nine.toml", "--json", "--jobs", 1)
    answer = json.loads(printed)
    assert (status, answer["verdict"]) == (0, "met")
    again = pgsim.run(pgsim.Study(games=1500, game={"edition": "nine-variant.toml", "strategies": "robot"}))
    rounds = again.estimates.filter(metric="rounds")["estimate"].item()
    assert rounds == pytest.approx(answer["tables"]["metrics"][0]["after"])
    assert rounds == pytest.approx(9, abs=0.35)


def test_a_target_out_of_reach_is_not_met(capsys, tmp_path):
    (tmp_path / "three.toml").write_text(ROUNDS.format(rounds=3))
    status, printed, _ = pgsim_command(capsys, "balance", "three.toml", "--jobs", 1)
    assert status == 1
    assert "The target is not met." in printed
    assert "At the end of the range: end_cities." in printed
    assert "not met" in (tmp_path / "three-variant.toml").read_text()


def test_too_few_games_do_not_show_a_target_to_be_met():
    found = pgsim.balance(study(games=10, target={"win_order_1": 0.25}, tolerance=0.25), jobs=1)
    assert (found.facts["met"], found.facts["verdict"]) == (False, "not shown to be met")


def test_rules_that_meet_the_target_are_left_alone():
    move = {"start_money": [30, 70], "culling": [False, True], "refill.coal.step2": [1, 9]}
    found = pgsim.balance(study(move=move, target={"rounds": 10}, tolerance=4), jobs=1)
    assert found.facts["rules"] == {"start_money": 50, "culling": False, "refill.coal.step2": 6}


def test_the_variant_file_keeps_the_studys_other_rules(tmp_path):
    game = {"edition": "original", "map": "usa", "plant_changes.25.powers": 6, "refill.oil": [2, 2, 2]}
    goal, rules = read_goal(study(game)), {"end_cities": 12}
    assert write_variant(tmp_path / "mine.toml", goal, rules, 'A "title"\n') == []
    played, meant = resolve_setup({"edition": "mine.toml"}, tmp_path), goal.setup(rules)
    assert (played.rules, played.plants, played.board) == (meant.rules, meant.plants, meant.board)


def test_a_rule_that_the_map_would_overrule_is_named(tmp_path):
    goal = read_goal(study({"map": "italy"}))
    assert write_variant(tmp_path / "mine.toml", goal, {"start_fuel.coal": 3}, "") == ["start_fuel"]


def test_the_users_own_file_is_never_replaced(tmp_path):
    (tmp_path / "mine.toml").write_text("like = 'original'")
    with pytest.raises(pgsim.InputError, match="not a variant that balance wrote"):
        pgsim.balance(study(), out="mine.toml")


def test_the_shipped_example_has_a_target_for_each_place():
    assert [target.value for target in read_goal(pgsim.Study("balance-order")).targets] == [0.25] * 4


@pytest.mark.parametrize(
    ("balance", "message"),
    [
        ({"moves": {}}, "Did you mean 'move'"),
        ({"move": {}}, "move must name"),
        ({"move": {"end_city": [1, 2]}}, "Did you mean 'end_cities'"),
        ({"move": {"end_cities": 15}}, "lowest and its highest"),
        ({"move": {"end_cities": [15, 15]}}, "no room to move"),
        ({"move": {"end_cities": [10, 99]}}, "end_cities = 99"),
        ({"move": {"players": [3, 4]}}, "not a rule"),
        ({"target": {}}, "give a target"),
        ({"target": {"round": 9}}, "Did you mean 'rounds'"),
        ({"target": {"rounds": "par"}}, "has no par"),
        ({"target": {"win_order": 25}}, "write 25% as 0.25"),
        ({"target": {"win_order": "par"}, "tolerance": 0.75}, "one point as 0.01"),
        ({"tolerance": {"margin": 1}}, "unknown target in tolerance"),
    ],
)
def test_bad_input_is_refused(balance, message):
    with pytest.raises(pgsim.InputError, match=message):
        pgsim.balance(study(**balance))
