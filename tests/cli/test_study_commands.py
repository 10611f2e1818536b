"""pgsim run, report, export and new, and what all commands share."""

import csv
import json
import os
import subprocess
import sys

import polars as pl
import pytest
from support.studies import SMALL_FILE, files, pgsim_command, play, small

import pgsim
from pgsim.cli.main import COMMANDS
from pgsim.cli.options import game_setup
from pgsim.study.plan import plan


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    arms = [{"name": "=1+1"}, {"name": "rich", "start_money": 60}]
    return play(small(compare={}, arms=arms), tmp_path_factory.mktemp("results")).folder


@pytest.mark.usefixtures("blank_charts")
def test_run_stores_prints_and_reports_and_report_does_so_again(tmp_path, capsys):
    (tmp_path / "my study.toml").write_text(SMALL_FILE)
    status, printed, told = pgsim_command(capsys, "run", "my study.toml", "--games", "1e2", "--seed", "3")
    out = tmp_path / "results" / "my study"
    assert status == 0
    assert "the discount token" in printed
    assert "Verdict" not in printed
    assert "discount_token" in pgsim_command(capsys, "report", out, "--all")[1]
    assert "Playing 200 games" in told
    assert {"manifest.json", "estimates.csv", "effects.csv", "report.html"} <= files(out).keys()
    assert "pgsim run 'my study.toml' --games 100 --seed 3" in (out / "manifest.json").read_text()

    min(out.glob("games/*")).unlink()
    (out / "report.html").unlink()
    status, printed, told = pgsim_command(capsys, "report", out, "--json")
    assert status == 0
    assert json.loads(printed).items() >= {"folder": str(out), "complete": False}.items()
    assert "incomplete" in told
    assert (out / "report.html").exists()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("run discount-tokn", "discount-token"),
        ("run discount-token --games 0", "'--games': it must be a whole number"),
        ("run discount-token --games many", "many"),
        ("run discount-token --seed -1", "'--seed': it must be"),
        ("run discount-token --jobs 0", "jobs must be"),
        ("run discount-token --gmes 5", "--games"),
        ("run discount-token --scheduler nonsense://127.0.0.1:1", "not a scheduler's address"),
        ("report nowhere", "no such folder"),
        ("report .", "no manifest.json"),
        ("export RESULTS gmes --to a.csv", "Did you mean 'games'"),
        ("export RESULTS games --to a.xlsx", ".csv or .parquet"),
        ("export RESULTS games --to a.csv --where rounds", "such as players=4"),
        ("export RESULTS games --to a.csv --where runds=3", "Did you mean 'rounds'"),
        ("export RESULTS games --to a.csv --where arm=rch", "Did you mean 'rich'"),
        ("export RESULTS games --to a.csv --columns game,zon", "Did you mean 'zone'"),
        ("play --records .", "it is a folder"),
        ("play --game -1", "'--game': it must be"),
        ("new mine --like nothing", "unknown study"),
        ("rnu", "run"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(results, tmp_path, capsys, arguments, named):
    words = [results if word == "RESULTS" else word for word in arguments.split()]
    status, printed, told = pgsim_command(capsys, *words)
    assert (status, printed) == (2, "")
    assert named in told
    assert not list(tmp_path.iterdir())


def test_export_writes_a_whole_table_as_parquet(results, capsys):
    assert pgsim_command(capsys, "export", results, "seats", "--to", "seats.parquet")[0] == 0
    assert pl.read_parquet("seats.parquet").equals(pgsim.load(results).seats.collect())


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
@pytest.mark.parametrize("name", ["seats.csv", "seats.parquet"])
def test_an_export_that_cannot_be_finished_leaves_the_old_file(results, tmp_path, name):
    (tmp_path / name).write_text("old")
    command = [sys.executable, "-m", "pgsim", "export", results, "seats", "--to", name]
    ran = subprocess.run(
        ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *command], capture_output=True, text=True
    )
    assert ran.returncode == 2
    assert ran.stderr.startswith(f"Error: Cannot write {name}")
    assert files(tmp_path) == {name: b"old"}


def test_export_chooses_rows_and_columns(results, capsys):
    where = ["--where", "Arm = RICH", "--where", "money>=20", "--where", "final_plants!=25"]
    pgsim_command(
        capsys, "export", results, "seats", *where, "--columns", "game, final plants", "--to", "a.csv"
    )
    seats = pgsim.load(results).seats.collect().rows(named=True)
    kept = [s for s in seats if s["arm"] == "rich" and s["money"] >= 20 and 25 not in s["final_plants"]]
    assert 0 < len(kept) < len(seats) / 2
    assert pl.read_csv("a.csv").rows() == [(s["game"], " ".join(map(str, s["final_plants"]))) for s in kept]


@pytest.mark.parametrize("table", ["games", "estimates"])
def test_exported_text_is_never_a_formula(results, tmp_path, capsys, table):
    pgsim_command(capsys, "export", results, table, "--to", "a.csv")
    rows = csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines())
    assert {row["arm"] for row in rows} == {"'=1+1", "rich"}


def test_new_writes_a_study_that_can_be_played_and_overwrites_nothing(tmp_path, capsys):
    assert pgsim_command(capsys, "new", "mine") == (
        0,
        "Wrote mine.toml. Edit it, then: pgsim run mine.toml\n",
        "",
    )
    assert pgsim_command(capsys, "new", "mine.toml", "--like", "discount-token")[0] == 2
    assert list(pgsim.Study("mine").compare) == ["start_money"]
    assert pgsim_command(capsys, "new", "copy", "--like", "discount-token")[0] == 0
    assert plan(pgsim.Study("copy")) == plan(pgsim.Study("discount-token"))


def test_game_options_take_toml_values_and_bare_words():
    rules = ["Start-Money=60", "opening_market=fixed", 'promos=["flux"]', "start_fuel.coal = 12"]
    setup = game_setup("Mégawatts", None, 3, rules, ["robot"])
    assert (setup.map, setup.players, setup.rules.start_money) == ("france", 3, 60)
    assert (setup.rules.promos, setup.rules.start_fuel["coal"]) == (("flux",), 12)


@pytest.mark.parametrize(
    ("rule", "named"), [("culling", "KEY=VALUE"), ("promos=[flux]", "quotes"), ("players=3", "given twice")]
)
def test_a_bad_rule_option_is_named(rule, named):
    with pytest.raises(pgsim.InputError, match=named):
        game_setup(players=4, rules=[rule])


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(capsys, name):
    status, printed, _ = pgsim_command(capsys, name, "--help")
    assert status == 0
    assert f"pgsim {name}" in printed.partition("Example")[2]


def test_help_imports_nothing_heavy():
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pgsim", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "polars", "matplotlib", "scipy", "joblib", "pydantic", "rich"}
