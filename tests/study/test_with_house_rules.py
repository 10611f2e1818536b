"""House rules in Python, through studies and the other commands."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from support.studies import SUBSIDY, assert_same_rows, files, pgsim_command, play, small

import pgsim
from pgsim.errors import HouseRuleError, InputError
from pgsim.loading.setup import resolve_setup
from pgsim.model.diff import diff
from pgsim.study.plan import plan
from pgsim.training.tune import scoring

RULE, IDLE, AMOUNT = "rules.py:Subsidy", "rules.py:Idle", "house_rules.Subsidy.amount"
WITH_AND_WITHOUT = {"house_rules": [[], RULE]}


class Passed(pgsim.HouseRule):
    amount: int = 5

    def after_round(self, table):
        table.pay(0, self.amount)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (folder := tmp_path / "project").mkdir()
    (folder / "rules.py").write_text(SUBSIDY, encoding="utf-8")
    monkeypatch.chdir(folder)
    return folder


def cells_of(**keys):
    return plan(pgsim.Study(games=1, **keys))


def amounts(cells):
    return [[rule.fields["amount"] for rule in cell.setup.house_rules] for cell in cells]


def test_arms_are_named_by_their_rules_and_the_fields_given_with_them():
    listed = [[], RULE, [{"rule": RULE, "amount": 3}, IDLE], Passed, Passed(amount=8)]
    labels = [cell.keys["house_rules"] for cell in cells_of(compare={"house_rules": listed})]
    assert labels == ["none", "Subsidy", "Subsidy(amount = 3), Idle", "Passed", "Passed(amount = 8)"]


@pytest.mark.parametrize(
    ("field", "values", "labels"),
    [("amount", [1, "2"], [1, 2]), ("share", [0, 0.5], [0.0, 0.5]), ("rounds", [[1], [1, 2]], ["1", "1, 2"])],
)
def test_a_field_is_varied_and_stored(field, values, labels):
    key = f"house_rules.Subsidy.{field}"
    stored = play(small(games=4, game={"house_rules": {"rule": RULE}}, compare={key: values}), Path("out"))
    assert pgsim.load("out").games.collect()[key].unique(maintain_order=True).to_list() == labels
    assert list(diff(*(cell.setup for cell in stored.cells))) == [key]


def test_a_field_applies_to_the_cells_that_have_its_rule():
    assert amounts(cells_of(game={AMOUNT: 2}, compare=WITH_AND_WITHOUT)) == [[], [2]]
    cells = cells_of(across={AMOUNT: [1, 2]}, compare={"house_rules": [RULE, []]})
    assert (amounts(cells), [cell.keys[AMOUNT] for cell in cells]) == ([[1], [], [2], []], [1, 1, 2, 2])
    arms = [{"name": "a", "house_rules": []}, {"name": "b"}, {"name": "c", AMOUNT: 9}]
    cells = cells_of(game={"house_rules": RULE, AMOUNT: 2}, arms=arms)
    assert (amounts(cells), [cell.keys[AMOUNT] for cell in cells]) == ([[], [2], [9]], [None, 2, 9])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"compare": {AMOUNT: [1, 2]}}, "a house rule that no cell has. List it"),
        ({"game": {"house_rules": RULE, "house_rules.Subsidi.amount": 1}}, "Did you mean 'Subsidy'"),
        ({"game": {"house_rules": RULE, "house_rules.Subsidy.amont": 1}}, "Did you mean 'amount'"),
        ({"game": {"house_rules": RULE, AMOUNT: 2.5}}, "whole number"),
        ({"arms": [{"name": "a", AMOUNT: 1}, {"name": "b", "house_rules": RULE}]}, "the arm a does not have"),
        ({"game": {"house_rules": RULE}, "compare": WITH_AND_WITHOUT}, "set by both"),
    ],
)
def test_mistakes_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        cells_of(**keys)


@pytest.mark.usefixtures("blank_charts")
def test_acts_are_counted_and_the_answer_says_what_the_players_foresee(capsys):
    play(small(compare={"house_rules": [[], [RULE, IDLE]]}, second_opinion=4), Path("out"))
    Path("rules.py").unlink()  # reading results needs no code
    results = pgsim.load("out")
    assert results.games.select(pl.col("fired_rule_Subsidy").unique().sort()).collect().rows() == [(0,), (3,)]
    assert results.effects.filter(metric="fired_rule_Subsidy")["estimate"].to_list() == [3]
    assert results.second_opinion.height
    assert [sentence for sentence in results.warnings if "never acted" in sentence] == [
        "The house rule Idle never acted in a finished game. An act that changes nothing is not counted."
    ]
    status, out, _ = pgsim_command(capsys, "report", "out")
    for text in out, Path("out/report.html").read_text("utf-8"):
        assert status == 0 and "foresee nothing of the house rules Subsidy and Idle" in " ".join(text.split())


def test_a_moved_project_is_extended_and_shown_but_a_changed_rule_is_refused(project, monkeypatch, capsys):
    play(small(games=20, compare=WITH_AND_WITHOUT), Path("out"))
    monkeypatch.chdir(shutil.move(project, project.with_name("moved")))
    status, out, _ = pgsim_command(capsys, "show", "out", "--cell", 1)
    assert status == 0 and "Subsidy pays 5" in out
    study = small(games=40, compare=WITH_AND_WITHOUT)
    assert_same_rows(play(study, Path("out")), play(study, Path("processes"), jobs=2))
    Path("rules.py").write_text(SUBSIDY.replace("100", "50"), encoding="utf-8")
    with pytest.raises(InputError, match="the code of Subsidy"):
        play(study, Path("out"))


def test_a_class_that_is_defined_again_carries_on():
    def study(games):
        return small(games=games, compare={"house_rules": [[], type("Again", (Passed,), {})]})

    play(study(10), Path("out"))
    assert play(study(20), Path("out")).games == 40


def test_an_error_loses_nothing_stored():
    broken = set()

    class Brittle(pgsim.HouseRule):
        def before_fuel(self, table):
            if broken:
                raise KeyError("oops")

    play(small(games=10, compare={"house_rules": [[], Brittle]}), Path("out"))
    before = files(Path("out"))
    broken.add(True)
    with pytest.raises(HouseRuleError, match=r"Brittle.before_fuel raised KeyError.*round 1 of game \d"):
        play(small(games=20, compare={"house_rules": [[], Brittle]}), Path("out"))
    assert files(Path("out")) == before


def test_retune_trains_an_expert_under_each_arms_rules(capsys):
    play(small(games=4, retune=24, game={"strategies": "expert"}, compare=WITH_AND_WITHOUT), Path("out"))
    cells = json.loads(Path("out/manifest.json").read_bytes())["cells"]
    assert len({cell["retuned"]["strategies"][0]["network"] for cell in cells}) == 2
    assert pgsim_command(capsys, "show", "out", "--cell", 1)[0] == 0


@pytest.mark.parametrize(
    "command",
    [
        "duel robot balanced --games 40 --jobs 1",
        "bench --games 10",
        "value order --games 2 --jobs 1",
        "value cash --games 2 --jobs 1",
        "value cities --games 2 --jobs 1",
        "value plants --games 4 --jobs 1",
    ],
)
def test_every_command_plays_the_rule(command, capsys):
    words = [*command.split(), "--rule", f"house_rules={RULE}"]
    assert pgsim_command(capsys, *words)[0] == 0
    status, _, error = pgsim_command(capsys, *words, "--rule", f"{AMOUNT}=1000000")
    assert status and "Subsidy.after_round tried pay" in error


def test_tuning_plays_the_rule_and_asks_for_processes(monkeypatch):
    asked = []

    def in_this_process(work, tasks, processes):
        asked.append(processes)
        return map(work, tasks)

    monkeypatch.setattr(scoring, "map_unordered", in_this_process)
    setups = [resolve_setup({"house_rules": rules}) for rules in ([], RULE)]
    plain, subsidised = (scoring.score_generation(s, None, s.strategies * 2, 16, 1, 0) for s in setups)
    assert asked == [False, True]
    assert plain.tolist() != subsidised.tolist()


def test_list_names_the_key_and_the_counter(capsys):
    assert "file.py:Class" in pgsim_command(capsys, "list", "rules", "house_rules")[1]
    assert "fired_rule_NAME" in pgsim_command(capsys, "list", "metrics", "--json")[1]


@pytest.mark.parametrize(("field", "ends"), [("amount", [0, 60]), ("share", [0, 0.6])])
def test_balance_moves_a_field_and_writes_a_variant_that_plays_it(field, ends):
    key = f"house_rules.Subsidy.{field}"
    goal = {"move": {key: ends}, "target": {"rounds": 9.3}, "tolerance": 0.3, "search_games": 1500}
    Path("variants").mkdir()
    study = pgsim.Study(games=200, game={"house_rules": RULE}, balance=goal)
    value = pgsim.balance(study, out="variants/quick.toml", jobs=1).facts["rules"][key]
    assert ends[1] / 6 < value <= ends[1]
    variant = {"edition": "variants/quick.toml"}
    assert resolve_setup(variant).house_rules == resolve_setup({"house_rules": RULE, key: value}).house_rules
    assert amounts(cells_of(game=variant, compare={AMOUNT: [1, 2]})) == [[1], [2]]
    assert resolve_setup(variant | {"house_rules": []}).house_rules == ()


@pytest.mark.parametrize(("field", "message"), [("rounds", "not one number"), ("amont", "mean 'amount'")])
def test_balance_refuses_what_it_cannot_move(field, message):
    goal = {"move": {f"house_rules.Subsidy.{field}": [0, 5]}, "target": {"rounds": 9}}
    with pytest.raises(InputError, match=message):
        pgsim.balance(pgsim.Study(game={"house_rules": RULE}, balance=goal))


def test_what_if_plays_on_with_the_records_fields_and_passes_over_a_rules_turn():
    game = {"house_rules": [{"rule": RULE, "amount": 500, "rounds": [3]}, IDLE]}
    record = pgsim.play(game).record
    asked = {"round": 3, "games": 40, "jobs": 1}
    steps = "seat 1 place 4; pass; pass; pass; pass; buy"
    found = pgsim.what_if(record, [steps], house_rules=[RULE, IDLE], **asked)
    assert found.table.height == 8
    assert any("foresee nothing of Subsidy and Idle" in sentence for sentence in found.sentences)
    for named, message in ([RULE], "--house-rule FILE.py:Idle"), ([RULE, IDLE, Passed], "not played with"):
        with pytest.raises(InputError, match=message):
            pgsim.what_if(record, house_rules=named, **asked)
