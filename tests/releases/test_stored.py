"""The second promise: what a release stored opens, whole. Its studies use every key of a study file."""

import json
from pathlib import Path

import polars as pl
import pytest
from support import releases
from support.releases import command

import pgsim

each_study = pytest.mark.parametrize("study", releases.STUDIES)


def assert_holds(results, tables):
    assert results.complete
    for table, then in tables.items():
        rows = results.table(table).select(then["columns"]).collect()
        assert releases.digest(rows) == then["digest"], table


@each_study
def test_results_load_with_the_same_rows_and_estimates(release, study):
    results = pgsim.load(f"{study}-results")
    assert_holds(results, release("results")[study]["stored"])
    then = pl.read_csv(f"{study}-results/estimates.csv").drop_nulls("estimate")
    now = {(row["cell"], row["metric"]): row["estimate"] for row in results.estimates.to_dicts()}
    assert then.height > 10
    for row in then.to_dicts():
        assert now[row["cell"], row["metric"]] == pytest.approx(row["estimate"])


@each_study
@pytest.mark.usefixtures("unrendered_charts")
def test_results_are_reported_and_every_cell_is_shown(release, study):
    command("report", f"{study}-results")
    assert "</html>" in Path(f"{study}-results/report.html").read_text(encoding="utf-8")
    for cell in pgsim.load(f"{study}-results").cells["cell"]:
        assert "Round 3" in command("show", f"{study}-results", "--cell", cell, "--game", 3)


@each_study
@pytest.mark.usefixtures("blank_charts")
def test_results_are_extended_to_the_rows_of_an_unbroken_run(release, study):
    results = pgsim.run(f"{study}.toml", games=releases.EXTENDED_GAMES, out=f"{study}-results", jobs=1)
    assert_holds(results, release("results")[study]["extended"])


def test_records_replay_and_are_played_on(release):
    assert command("replay", *sorted(Path().glob("*.jsonl*"))).endswith("8 of 8 games follow the rules\n")
    chances = pgsim.what_if("trust.jsonl.gz", [], game=2, round=4, games=20, jobs=1).table
    assert chances.head(2)["estimate"].sum() == pytest.approx(1)


def test_a_seed_gives_the_same_record(release):
    command("play", "--records", "again.jsonl")
    then, now = (json.loads(Path(name).read_bytes()) for name in ("plain.jsonl", "again.jsonl"))
    assert {key: now[key] for key in then if key != "format"} | {"format": then["format"]} == then


def test_strategy_files_editions_and_variants_play_the_same_games(release):
    played = release("file-signatures")
    assert played
    assert [options for options, signature in played if releases.signature(options) != signature] == []
