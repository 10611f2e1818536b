"""The first promise: a program written against a release keeps working."""

import pytest
from support import releases


@pytest.fixture(scope="module")
def things():
    return releases.objects()


def lost(then, now):
    return {group: gone for group, names in then.items() if (gone := set(names) - set(now.get(group, ())))}


def test_the_python_names_remain(release, things):
    assert lost(release("offered")["python"], releases.python_names(things)) == {}


def test_functions_take_the_same_arguments_and_need_no_more(release, things):
    now = releases.python_names(things)
    for owner, members in release("offered")["python"].items():
        for name, then in members.items():
            if then is not None:
                kept = {
                    key: each for key, each in now[owner][name].items() if key in then or each["required"]
                }
                assert kept == then, f"{owner}.{name}"


def test_the_result_columns_keep_their_names_and_types(release, things):
    now = releases.columns(things["results"])
    for table, then in release("offered")["columns"].items():
        assert {column: now[table].get(column) for column in then} == then, table


def test_the_commands_and_flags_remain(release):
    assert lost(release("offered")["flags"], releases.flags()) == {}


def test_the_rules_metrics_parameters_and_shipped_files_keep_their_names(release):
    assert lost(release("offered")["names"], releases.names()) == {}


def test_no_parameter_has_a_narrower_range(release):
    now = releases.parameter_ranges()
    for name, (low, high) in release("offered")["parameters"].items():
        assert now[name][0] <= low and high <= now[name][1], name


@pytest.mark.parametrize("line", releases.JSON_COMMANDS)
@pytest.mark.usefixtures("blank_charts")
def test_the_json_keys_remain(release, line):
    if line.startswith("report"):
        releases.command(*releases.JSON_COMMANDS[0].split())
    now = releases.key_paths(releases.answer(*line.split()))
    assert set(release("offered")["json"].get(line, ())) - set(now) == set()


@pytest.mark.parametrize("player", ["robot", "balanced", "novice", *releases.STYLES, "search"])
def test_the_frozen_players_play_the_same_games(release, player):
    tables = [pair for pair in release("signatures") if pair[0][pair[0].index("--strategy") + 1] == player]
    assert tables
    assert [options for options, signature in tables if releases.signature(options) != signature] == []
