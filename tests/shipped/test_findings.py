"""docs/findings.md is made from its figures, and says no more than they do."""

import re

import polars as pl
import pytest
from support.checkout import ROOT
from support.studies import HOUSE_RULE_EXAMPLES, small

import pgsim
from pgsim.study.plan import plan
from pgsim.study.shipped import shipped_studies
from tools.findings import runs
from tools.findings.figures import by_study
from tools.findings.measure import SCHEMA, measure
from tools.findings.page import write_page

DIRECTION = r"\b(shorter|longer|shortest|more|fewer|larger|earlier|later|dearer|adds?|strongest|favours)\b"
MEASURED = pl.col("low").is_not_null() & (pl.col("metric") != "unfinished")


@pytest.fixture(scope="module")
def figures():
    return pl.read_csv(ROOT / "docs" / "findings" / "figures.csv", schema=SCHEMA)


def changed(figures, **columns):
    return figures.with_columns(
        pl.when(MEASURED).then(new).otherwise(name).alias(name) for name, new in columns.items()
    )


def test_the_page_is_what_its_figures_give(figures):
    page = write_page(figures)
    assert page.withheld == []
    assert page.text == (ROOT / "docs" / "findings.md").read_text(encoding="utf-8")


def test_no_direction_is_told_where_nothing_differs(figures):
    difference = pl.col("kind") == "effect"
    level = pl.when(difference).then(0.0).otherwise(pl.col("estimate").mean().over("study", "kind", "metric"))
    half = (pl.col("high") - pl.col("low")) / 2
    verdict = pl.lit("no effect that matters")
    page = write_page(changed(figures, estimate=level, low=level - half, high=level + half, verdict=verdict))
    assert not [reading for reading in page.told if re.search(DIRECTION, reading)]


def test_no_direction_is_kept_where_the_signs_are_reversed(figures):
    page = write_page(
        changed(figures, estimate=-pl.col("estimate"), low=-pl.col("high"), high=-pl.col("low"))
    )
    assert not [reading for reading in page.told if re.search(DIRECTION, reading)]


def test_nothing_is_read_into_too_few_games(figures):
    vague = changed(
        figures,
        low=pl.col("estimate") - 20,
        high=pl.col("estimate") + 20,
        verdict=pl.lit("inconclusive"),
        agreement=pl.lit("inconclusive"),
    )
    assert write_page(vague).told == []


@pytest.mark.parametrize(
    ("compare", "rises", "falls"),
    [
        ({"end_cities": [12, 17]}, True, False),
        ({"end_cities": [17, 12]}, False, True),
        ({"round_limit": [60, 61]}, False, False),
    ],
)
def test_real_runs_give_the_direction_and_the_agreement(compare, rises, falls, tmp_path, monkeypatch):
    monkeypatch.setattr(pgsim.Results, "report", lambda results: None)
    others = small(compare=compare, game={}, populations={"robot": "robot", "novice": "novice"})
    played = [
        runs.Run("trial", runs.FULL, small(compare=compare)),
        runs.Run("trial", runs.POPULATIONS, others),
    ]
    for run in played:
        pgsim.run(run.study, out=run.folder(tmp_path), jobs=1)
    length = by_study(measure(played, tmp_path))["trial"].effect("rounds")
    assert (length.rises, length.falls, length.negligible) == (rises, falls, not rises and not falls)
    assert length.holds


def test_every_study_has_its_runs_and_each_can_be_played():
    played = {run.name for run in runs.runs()} | {"token"}  # which `make study` plays
    played.add("all-maps")  # the findings are on the boards of "maps"
    played |= {"catch-up", *HOUSE_RULE_EXAMPLES}  # the findings are on printed rules
    assert played == {name for name in shipped_studies() if not pgsim.Study(name).balance}
    assert all(plan(run.study) for run in runs.runs() if run.way != runs.FULL)
