"""However small the run, no interval passes what is possible. The limits here are written out afresh."""

import re
from math import inf

import numpy as np
import polars as pl
import pytest
from matplotlib.collections import LineCollection
from support.findings import STEADY, analysed

import pgsim
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.report import wording
from pgsim.report.charts.plots import Plots
from pgsim.study.analysis.statistics import Statistics, fuel_price_range, plant_price_range
from pgsim.study.metrics import builtin as metrics
from pgsim.study.metrics.metric import Games, columns_of
from pgsim.study.store.columns import compact, readable
from pgsim.training.duel import play_duel

SHARE, GAIN = (0, 1), (-1, 1)
BY_UNIT = {"share": SHARE, "rounds": (1, 30), "cities": (0, 22), "plants": (0, 42), "times": (0, inf)}
BY_UNIT |= {"par": (0, 4), "Elektro": (-49, inf), "Gini": (0, 1)}
DESIGNS = [
    {"compare": {"culling": [False, True], "players": [3, 4]}, "game": {"round_limit": 30}},
    {
        "compare": {"strategies": [["robot"] * 3 + [STEADY], [STEADY] * 3 + ["robot"]]},
        "game": {"round_limit": 30},
    },
]
BOARDS = [("deluxe", "europe"), ("deluxe", "north-america"), ("megawatts", "quebec"), ("recharged", "usa")]
BOARDS += [("recharged", "germany"), *(("original", name) for name in ("benelux", "korea", "central-europe"))]
NUMBER = r"[+−]?\d+\.?\d*"


def assert_within(table, limits, name=""):
    ends = table.select(f"{name}_low".lstrip("_"), f"{name}_high".lstrip("_")).drop_nulls().rows()
    assert [end for end in ends if not limits[0] <= end[0] <= end[1] <= limits[1]] == []


def as_read(text):
    """The intervals that a reader takes from a text, written with ± or with both ends."""
    text = text.replace("%", "")

    def pairs(between):
        found = re.findall(f"({NUMBER}){between}({NUMBER})", text)
        return [[float(figure.replace("−", "-")) for figure in pair] for pair in found]

    return pairs(" to ") + [
        [round(centre + sign * side, 6) for sign in (-1, 1)] for centre, side in pairs(" ±")
    ]


def assert_read_within(text, limits, scale=100):
    beyond = [ends for ends in as_read(text) if ends[0] < scale * limits[0] or ends[1] > scale * limits[1]]
    assert beyond == [], text


def drawn(ax, axis):
    lines = [each for each in ax.collections if isinstance(each, LineCollection)]
    return np.array([point[axis] for each in lines for line in each.get_segments() for point in line])


@pytest.fixture(scope="module", params=[(0, 2), (0, 3), (0, 35), (1, 8), (1, 12)], ids=str)
def tiny(request, tmp_path_factory):
    design, games = request.param
    return analysed(tmp_path_factory.mktemp("tiny"), games=games, seed=games, **DESIGNS[design])


def test_estimates_and_differences_as_stored_and_as_printed(tiny):
    _, summary = tiny
    assert summary.effects["low"].count() > 10
    for table in (summary.estimates, summary.effects, summary.factorial):
        for (name,), rows in table.drop_nulls("low").group_by("metric"):
            unit, signed = summary.metrics[name].unit, table is not summary.estimates
            low, high = BY_UNIT[unit]
            reach = (high - low) * (2 if table is summary.factorial else 1)
            limits = (-reach, reach) if signed else (low, high)
            assert_within(rows, limits)
            for row in rows.iter_rows(named=True):
                for words in (wording.plus_minus, wording.with_interval):
                    assert_read_within(words(row, unit, signed=signed), limits, wording.scale(unit))


def test_the_strategy_statistics(tiny):
    found = Statistics(*tiny)
    shares = [name for name in vars(Statistics) if name.startswith("win_by")]
    for name in [*shares, "lead_changes", "sell_outs", "variation"]:
        assert_within(getattr(found, name)(), SHARE)
    assert_within(found.by_zone("margin"), BY_UNIT["cities"])
    assert_within(found.plant_prices(by_round=True), (1, inf))
    assert_within(found.fuel_prices().filter(fuel="coal"), (1, 8))
    for contest in found.tournaments():
        assert_within(pl.concat([contest.payoffs, contest.ranking], how="diagonal"), SHARE)


def test_three_seats_of_one_strategy_share_one_win(tmp_path):
    _, summary = analysed(tmp_path, games=8, compare={}, game={"strategies": [STEADY] * 3 + ["robot"]})
    (row,) = summary.estimates.filter(metric="win_strategy_steady").iter_rows(named=True)
    assert row["high"] == pytest.approx(1 / 3)
    assert_read_within(wording.plus_minus(row, "share"), (0, 1 / 3))


def test_the_drawn_intervals(tmp_path):
    plot = Plots(*analysed(tmp_path, games=2))
    for figure, axis, (low, high) in (
        (plot.estimates("rounds"), 0, (1, resolve_setup({}).rules.round_limit)),
        (plot.effects("win_order_1"), 0, (-100, 100)),
        (plot.order(), 1, (0, 100)),
    ):
        ends = drawn(figure.axes[0], axis)
        assert low <= ends.min() < ends.max() <= high


@pytest.mark.parametrize("games", [2, 12, 31])
@pytest.mark.parametrize("experiment", [pgsim.value_cities, pgsim.value_order, pgsim.value_cash])
def test_experiments(capsys, experiment, games):
    found = experiment({"players": 3, "end_cities": 8, "step2_cities": 4}, games=games, seed=games, jobs=1)
    for name, table in found.tables.items():
        assert_within(table, SHARE if name == "standing" else GAIN)
        assert table.filter(pl.col("deals") < 30)["low"].count() == 0
    found.show()
    printed = " ".join(capsys.readouterr().out.split())
    assert_read_within(printed, GAIN)
    assert "Too few games" in printed if games < 30 else as_read(printed)


@pytest.mark.parametrize("games", [2, 35])
def test_plants_what_if_and_balance(games):
    plants = pgsim.value_plants(plants=[4, 25], games=16 * games, jobs=1)
    for name, limits in {"gain": GAIN, "buyers_win": SHARE, "paid": (1, inf)}.items():
        assert_within(pl.concat(plants.tables.values(), how="diagonal"), limits, name)
    record = Simulator(resolve_setup({})).record(1, 0)
    chances = pgsim.what_if(record, ["cash +500"], round=2, games=games, jobs=1).table
    assert_within(chances, SHARE)
    assert_within(chances, GAIN, "gain")
    goal = {"move": {"start_bonus.1": [0, 1]}, "target": {"win_order_1": "par"}}
    balanced = pgsim.balance(pgsim.Study(games=games, balance=goal), jobs=1).table
    for name, limits in {"win_order_1": SHARE, "unfinished": SHARE, "winner_powered": (0, 22)}.items():
        assert_within(balanced.filter(metric=name), limits, "after")


@pytest.mark.parametrize("games", [1, 8, 12])
def test_duels(games):
    setup = resolve_setup({"round_limit": 10, "strategies": ["balanced", "robot", "robot", "robot"]})
    duel = play_duel(setup, *setup.strategies[:2], games, seed=games)
    assert 0 <= duel.low <= duel.win_share <= duel.high <= 1
    assert -0.25 <= duel.over_par_low <= duel.win_share - duel.par <= duel.over_par_high <= 0.75


@pytest.mark.parametrize(("edition", "board"), BOARDS)
def test_no_game_lies_outside_a_range(edition, board):
    """A range that is too narrow would cut the truth out of an interval."""
    setup = resolve_setup({"edition": edition, "map": board, "strategies": "robot"})
    rows = Simulator(setup).play(1, 0, 200, detail=200)
    for metric in filter(lambda metric: metric.applies(setup), metrics.all_metrics().values()):
        games = Games.of(
            rows, columns_of([metric])
        )  # no others, so this fails if it reads more than it names
        (value, per), (low, high) = metric.measure(games), metric.possible(setup)
        figures = value[per > 0] / per[per > 0]
        assert ((low <= figures) & (figures <= high)).all(), metric.name
    sales, markets = (
        readable(compact(0, [part]).lazy(), setup).collect() for part in (rows.auctions, rows.rounds)
    )
    prices = markets.select(**{fuel: f"price_{fuel}" for fuel in setup.rules.fuels})
    prices = prices.unpivot(variable_name="fuel", value_name="price").filter(pl.col("price") > 0)
    for table, limits in ((sales, plant_price_range(setup)), (prices, fuel_price_range(setup))):
        assert table.filter(~pl.col("price").is_between(*limits)).is_empty()
