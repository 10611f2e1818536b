"""The findings, the strategy guide and the README's result are made from their figures, and say no more."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from support.checkout import ROOT
from support.studies import HOUSE_RULE_EXAMPLES, small

import pgsim
from pgsim.experiments.forks import RealGame
from pgsim.experiments.value.fair_price import SPREAD
from pgsim.game.names import Decision
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import as_setup
from pgsim.study.plan import plan
from pgsim.study.shipped import shipped_studies
from tools.findings import promo_worth, tables, tips
from tools.findings.charts import charts
from tools.findings.experiments import ExperimentRun, experiment_runs
from tools.findings.fair_prices import prices_from
from tools.findings.figures import by_source
from tools.findings.measure import measure_experiments, measure_studies
from tools.findings.other_rules import under_rules
from tools.findings.pages import with_result, write_pages
from tools.findings.studies import BALANCED, EXPERT, StudyRun, study_runs

DOCS = ROOT / "docs"
DIRECTION = r"\b(shorter|shortest|shortens|longer|fewer|bargains?|favours?|helps|True|False|best)\b"
MEASURED = pl.col("low").is_not_null() & (pl.col("metric") != "unfinished")


@pytest.fixture(scope="module")
def figures():
    return tables.read(DOCS / "findings")


def changed(figures, **columns):
    return figures.with_columns(
        pl.when(MEASURED).then(new).otherwise(name).alias(name) for name, new in columns.items()
    )


def directions_told(figures):
    return [claim for claim in write_pages(figures).told if re.search(DIRECTION, claim)]


def real_games(count, **game):
    setup = as_setup(game)
    simulator = Simulator(setup)
    return [RealGame(simulator.deal(1, number), setup, 1, number, number, 0) for number in range(count)]


def test_the_pages_are_what_their_figures_give(figures):
    pages = write_pages(figures)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert pages.withheld == []
    assert pages.findings == (DOCS / "findings.md").read_text(encoding="utf-8")
    assert pages.strategy == (DOCS / "strategy.md").read_text(encoding="utf-8")
    assert pages.result in readme
    assert with_result(readme, pages.result) == readme


def test_each_section_has_one_chart(figures):
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("findings.md", "strategy.md"))
    sections = [section for section in text.split("\n## ")[1:] if not section.startswith("The method")]
    shown = [re.findall(r"\(findings/(\S+)\.png\)", section) for section in sections]
    assert shown == [[name] for name, _ in charts(figures)]


def test_no_direction_is_told_where_nothing_differs(figures):
    difference = (pl.col("kind") == "effect") | (pl.col("metric") == "gain")
    mean = pl.col("estimate").mean().over("source", "kind", "metric")
    level = pl.when(difference).then(0.0).otherwise(mean)
    half = (pl.col("high") - pl.col("low")) / 2
    assert directions_told(figures)
    assert directions_told(changed(figures, estimate=level, low=level - half, high=level + half)) == []


def test_no_direction_is_kept_where_the_signs_are_reversed(figures):
    reverse = changed(figures, estimate=-pl.col("estimate"), low=-pl.col("high"), high=-pl.col("low"))
    assert directions_told(reverse) == []


def test_nothing_is_read_into_too_few_games(figures):
    vague = changed(figures, low=pl.col("estimate") - 100, high=pl.col("estimate") + 100)
    assert [claim for claim in write_pages(vague).told if "round limit" not in claim] == []


def test_real_studies_give_the_direction_and_the_agreement(tmp_path):
    compare = {"end_cities": [17, 12, 19]}
    runs = [
        StudyRun("trial", name, small(compare=compare, game={"strategies": strategy}))
        for name, strategy in {EXPERT: "robot", BALANCED: "balanced"}.items()
    ]
    for run in runs:
        pgsim.run(run.study, out=run.folder(tmp_path), jobs=1)
    tables.write(measure_studies(runs, tmp_path), tmp_path)
    trial = by_source(tables.read(tmp_path))["trial"]
    shorter, longer = (trial.by_all("effect", "rounds", f"end_cities={end}") for end in (12, 19))
    assert [figure.below(0) for figure in shorter] == [figure.above(0) for figure in longer] == [True, True]
    assert shorter[0]["agreement"].startswith("agree in sign")


def test_an_experiment_is_played_again_only_for_other_games_or_players(tmp_path):
    played = []

    def measure(game, games):
        played.append((game["strategies"], games))
        return {"by_case": pl.DataFrame({"case": "all", "estimate": 0.2, "low": 0.1, "high": 0.3})}

    run = ExperimentRun("trial", EXPERT, measure, {"strategies": "robot"}, 10)
    for each in run, run, replace(run, games=20), replace(run, games=20, game={"strategies": "novice"}):
        each.play(tmp_path)
    assert played == [("robot", 10), ("robot", 20), ("novice", 20)]
    assert by_source(measure_experiments([run], tmp_path))["trial"].gain("all").above(0)


@pytest.mark.parametrize(
    ("fork", "promos", "source"),
    [
        (tips.stay_behind, [], "stay-behind"),
        (tips.stall_step2, [], "stall-step2"),
        (tips.stock_fuel, [], "stock-fuel"),
        (tips.prefer_hybrids, [], "prefer-hybrids"),
        (promo_worth.flux, ["flux"], "flux"),
        (promo_worth.espionage, ["espionage"], "espionage"),
        *[(promo_worth.auctioned_card, [card], card) for card in promo_worth.AUCTIONED],
    ],
)
def test_each_fork_meets_the_cases_that_are_published(fork, promos, source, figures):
    met = {case for game in real_games(15, promos=promos) for case, _ in fork(game)}
    assert met == set(figures.filter(source=source)["label"])


def test_a_game_moved_under_the_same_rules_plays_on_as_it_would_have():
    for game in real_games(5):
        game.match.play_until(Decision.OFFER, 2 + game.number)
        assert np.array_equal(under_rules(game, (), 7).play_out(7, 8), game.match.play_out(7, 8))


def test_a_fair_price_is_found_from_a_wrong_guess():
    true = pl.DataFrame(
        {"plant": [20, 30, 30], "stage": ["Step 1", "Step 1", "Step 2"], "price": [12, 35, 41]}
    )
    forks = true.join(pl.DataFrame({"deal": range(40)}), how="cross").with_columns(
        guess=pl.col("plant"), slope=pl.when(stage="Step 1").then(0.01).otherwise(0.005)
    )
    cheap, dear = (pl.col("slope") * (pl.col("price") - pl.col("guess") + step) for step in (SPREAD, -SPREAD))
    found = prices_from(forks.with_columns(cheap=cheap, dear=dear).drop("price"))
    assert found["estimate"].to_list() == pytest.approx(true["price"].to_list())


def test_every_run_can_be_played_and_is_published(figures):
    studies = {run.name for run in study_runs()}
    elsewhere = {"discount-token", "maps"}  # parts of "token" and "all-maps"
    elsewhere |= {"strategies", "catch-up", *HOUSE_RULE_EXAMPLES}  # the findings are on printed rules
    shipped = {name for name in shipped_studies() if not pgsim.Study(name).balance}
    assert shipped - studies == elsewhere
    assert all(plan(run.study) for run in study_runs())
    runs = {(run.name, run.players) for run in [*study_runs(), *experiment_runs()]}
    assert runs == set(figures.select("source", "players").rows())
