"""pgsim value: planted truths, and the fair price's interval."""

import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.studies import pgsim_command

import pgsim
from pgsim.experiments.value.cities import OWN_CHOICE
from pgsim.experiments.value.fair_price import SPREAD, Price, PriceSearch
from pgsim.experiments.value.plant_forks import go_without
from pgsim.game.names import Decision
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.report.experiments.cities import _sentences as city_sentences

ROBOTS = {"strategies": "robot"}
SHORT = {"edition": "original", "players": 3, "step2_cities": 4, "end_cities": 8}


def test_a_plant_that_powers_two_more_cities_gets_a_higher_fair_price():
    options = {"plants": [8], "precision": 6, "games": 3900, "jobs": 1}
    plain, better = (
        pgsim.value_plants(SHORT | changes, **options).table.row(0, named=True)
        for changes in ({}, {"plant_changes.8.powers": 4})
    )
    assert better["fair_price_low"] > plain["fair_price_high"]
    assert better["gain"] > plain["gain"]
    assert plain["on_sale"] > 0.9


def test_a_plant_that_is_never_on_sale_says_so(capsys, tmp_path):
    options = "--plant", 50, "--games", 260, "--rule", "end_cities=3", "--rule", "step2_cities=2", "--jobs", 1
    files = "--to", tmp_path / "plants.csv", "--picture", tmp_path / "plants.svg"
    status, printed, _ = pgsim_command(capsys, "value", "plants", *options, *files)
    assert status == 0
    assert "to be measured: 50." in " ".join(printed.split())
    row = pl.read_csv(tmp_path / "plants.csv").row(0, named=True)
    assert (row["table"], row["fair_price"], row["note"]) == ("plants", None, "too rarely on sale")


def test_the_interval_covers_a_known_fair_price():
    random, covered = np.random.default_rng(1), 0
    for _ in range(300):
        worth = 22 + random.normal(0, 15, 300).repeat(3)  # the three forks of a deal are alike
        gains = {
            name: 0.01 * (worth - price) + random.normal(0, 0.15, 900)
            for name, price in (("cheap", 20 - SPREAD), ("dear", 20 + SPREAD))
        }
        rows = pl.DataFrame({"deal": np.arange(900) // 3, **gains})
        _, low, high = PriceSearch(1, 3, 1, centre=20, rows=rows).price()
        covered += low <= 22 <= high
    assert 0.92 <= covered / 300 <= 0.98


def test_a_price_that_does_not_matter_has_no_fair_value():
    noise = np.random.default_rng(1).normal(0, 0.3, (2, 500))
    rows = pl.DataFrame({"deal": range(500), "cheap": noise[0], "dear": noise[1]})
    assert PriceSearch(1, 3, 1, centre=20, rows=rows).price() == (None, None, None)


@pytest.mark.parametrize("strategy", ["robot", "balanced"])
def test_a_seat_that_goes_without_a_plant_never_gets_it_but_may_get_another(strategy):
    simulator, others = Simulator(resolve_setup({"strategies": strategy})), 0
    for game in range(40):
        match = simulator.deal(1, game)
        match.play_until(Decision.OFFER, 1 + game % 6)
        before = match.view()
        for plant in before.affordable:
            fork = match.copy()
            go_without(fork, plant, [pgsim.Player()] * 4)
            fork.play_until(Decision.BUY, before.round)
            rack = fork.view(before.seat).me.plants
            assert plant not in rack or len(before.affordable) == 1
            others += before.round > 1 and rack != before.me.plants
    assert others > 10


def test_a_gift_of_nothing_is_worth_nothing_and_one_of_twenty_something():
    nothing, twenty = (pgsim.value_cash(SHORT, amount=amount, games=40, jobs=1) for amount in (0, 20))
    assert set(nothing.tables["places"]["estimate"]) == {0}
    assert "not shown" in nothing.sentences[1]
    assert twenty.table["low"][0] > 0
    assert twenty.tables["standing"].filter(round=2)["estimate"].sum() == pytest.approx(1)


def test_the_last_place_wins_a_last_round_in_which_fuel_is_short():
    all_coal = {"plant_changes": {str(number): ["coal", 2, 3] for number in range(3, 41)}}
    scarce = {"start_fuel.coal": 4, "refill.coal": [4, 4, 4], "end_cities": 6}
    found = pgsim.value_order(SHORT | ROBOTS | all_coal | scarce, games=80, jobs=1)
    assert found.tables["last_over_first"]["low"][-1] > 0.3
    assert found.table.filter(round=2)["estimate"].sum() == pytest.approx(0)


def test_a_city_that_is_cut_off_is_the_worst_start_on_fresh_deals_too():
    links = {"links.Flensburg.Kiel": 90}
    found = pgsim.value_cities(
        SHORT | ROBOTS | links | {"zone": ["green", "brown", "red"]}, games=210, jobs=1
    )
    assert found.table["city"][-1] == "Flensburg"
    assert found.tables["confirmed"].filter(city="Flensburg")["high"].item() < 0
    assert set(found.tables["by_pick"]["pick"]) == {1, 2, 3}
    assert {3, 4, 5, 6} <= set(found.tables["first_plants"]["plant"])
    assert "Flensburg" in found._repr_html_()
    assert len(found.plot().axes) == 4


def test_rotations_count_as_one_deal_and_workers_change_nothing():
    table = {"players": 2, "strategies": ["robot", "balanced"], "round_limit": 2}
    one, two = (pgsim.value_order(table, games=240, jobs=jobs) for jobs in (1, 2))
    assert_frame_equal(one.table, two.table)
    assert set(one.table["deals"]) == {120}
    assert "100.0% of games stop at the round limit" in one.sentences[-1]


@pytest.mark.parametrize("what", ["plants", "cities", "order", "cash"])
def test_one_game_gives_an_answer_without_intervals(capsys, what):
    options = "value", what, "--games", 1, "--jobs", 1, *["--plant", 4] * (what == "plants")
    status, printed, _ = pgsim_command(capsys, *options)
    assert status == 0
    assert "nan" not in printed.lower().split()
    assert json.loads(pgsim_command(capsys, *options, "--json")[1])["tables"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["plant"], "Did you mean 'plants'"),
        (["plants", "--plant", 41], "unknown plant"),
        (["order", "--amount", 5], "--amount is not an option"),
        (["order", "--precision", 5], "--precision is not an option"),
        (["cash", "--to", "cash.xlsx"], "must end in .csv"),
        (["cities", "--rule", "house_costs=[90, 90, 90]", "--games", 4, "--jobs", 1], "Nobody can pay"),
    ],
)
def test_bad_input_is_refused(capsys, options, message):
    status, printed, refusal = pgsim_command(capsys, "value", *options)
    assert (status, printed) == (2, "")
    assert message in refusal


def test_a_plant_that_loses_at_its_number_is_worth_less_though_no_price_is_found(monkeypatch):
    monkeypatch.setattr(PriceSearch, "price", lambda _: Price())
    found = pgsim.value_plants({"plant_changes.25": ["coal", 3, 1]}, plants=[25], games=400, jobs=1)
    assert found.table.select("fair_price", "note").row(0) == (None, "worth less than its number")
    assert found.sentences[0] == "Worth less than its number: 25."
    assert not any("No price was found" in sentence for sentence in found.sentences)
    assert [25] in [list(line.get_xdata()) for line in found.plot().axes[0].lines if line.get_marker() == "<"]


def test_a_plant_without_a_price_has_the_reason_in_the_chart():
    figure = pgsim.value_plants(plants=[4], games=16, jobs=1).plot()
    assert [text.get_text() for text in figure.axes[0].texts] == ["price not found"]


def test_a_rare_first_plant_does_not_set_the_charts_scale():
    found = pgsim.value_cities(SHORT | ROBOTS | {"edition": "recharged"}, games=90, jobs=1)
    plants = found.tables["first_plants"]
    assert 0 < plants["low"].null_count() < plants.height
    (ax,) = (ax for ax in found.plot().axes if "Plant 3" in str(ax.get_yticklabels()))
    assert sum("few" in label.get_text() for label in ax.get_yticklabels()) == plants["low"].null_count()
    assert np.ptp(ax.get_xlim()) < 130 * (plants["high"].max() - plants["low"].min())


def test_a_gift_that_is_worth_more_early_is_not_called_a_runaway_lead():
    sentences = " ".join(pgsim.value_cash(SHORT, amount=20, games=400, jobs=1).sentences)
    assert "more early than late" in sentences
    assert "away" not in sentences


def test_one_better_city_is_told_in_the_singular():
    gains = {"city": ["Essen", "Kiel", OWN_CHOICE], "estimate": [0.2, 0.0, 0.0]}
    cities = pl.DataFrame(gains).with_columns(low=pl.col("estimate") - 0.1, high=pl.col("estimate") + 0.1)
    tables = dict.fromkeys(["cities", "confirmed", "first_plants"], cities)
    assert next(city_sentences(tables, ["Essen", "Kiel"])).startswith("Of 2 cities, 1 is shown")
