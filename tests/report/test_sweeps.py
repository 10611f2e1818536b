"""Sweeps and grids: their slopes, their sentences and their charts."""

import re

import numpy as np
import pytest
from support.findings import AWKWARD, SHAKY, analysed

from pgsim.report.charts.plots import Plots
from pgsim.report.study import brief, page, sweeps
from pgsim.report.study.answer import answer
from pgsim.report.terminal import show

ENDS = [15, 10, 11, 13]  # out of order, and unevenly spaced
SUBSIDY = """\
import pgsim

class Subsidy(pgsim.HouseRule):
    share: float = 0.5

    def at_setup(self, table):
        for seat in table.order:
            table.pay(seat, int(100 * self.share))
"""


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    return analysed(tmp_path_factory.mktemp("sweep"), games=200, compare={"end_cities": ENDS})


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    compare = {"end_cities": [8, 10, 12], "start_money": [90, 50, 70]}
    return analysed(tmp_path_factory.mktemp("grid"), games=60, detail=0, compare=compare)


def length(study, key):
    return sweeps.curves(sweeps.trends_of(*study), key, "rounds")[0]


def rounds(study, *keys):
    return study[1].estimates.filter(metric="rounds").sort(keys)["estimate"].to_numpy()


def printed(capsys, study):
    capsys.readouterr()
    show(brief.for_terminal(*study))
    return capsys.readouterr().out


def test_the_slope_and_its_interval_are_those_of_each_deals_own_slope(sweep):
    games = sweep[0].scan("games").collect().sort("cell", "deal")
    slopes = np.polyfit(ENDS, games["rounds"].to_numpy().reshape(len(ENDS), -1), 1)[0]
    slope = length(sweep, "end_cities").slope
    assert slope["estimate"] == pytest.approx(slopes.mean())
    assert slope["high"] - slope["estimate"] == pytest.approx(1.972 * slopes.std(ddof=1) / 200**0.5, rel=1e-3)


def test_a_straight_sweep_is_told_by_its_ends_and_its_slope(sweep):
    first, *_, last = rounds(sweep, "end_cities")
    slope = length(sweep, "end_cities").slope["estimate"]
    assert (
        answer(*sweep)
        .sentences[0]
        .startswith(
            f"A four-player game lasts {first:.1f} rounds with 10 cities to end the game "
            f"and {last:.1f} with 15: "
            f"for each additional city to end the game, games are {slope:.2f} rounds longer (95% confidence"
        )
    )


def test_a_bent_sweep_is_given_no_slope(tmp_path, capsys):
    text = " ".join(printed(capsys, analysed(tmp_path, compare={"end_by_round": [4, 8, 30, 50]})).split())
    assert "the curve is not straight" in text
    assert "for each" not in text


@pytest.mark.parametrize(
    ("games", "said"), [(1, "cannot tell"), (10, "cannot tell"), (1500, "changes nothing that was measured")]
)
def test_a_flat_sweep_is_called_flat_only_by_the_equivalence_test(tmp_path, games, said):
    study = analysed(tmp_path, games=games, detail=0, compare={"round_limit": [60, 70, 80]})
    (sentence,) = answer(*study).sentences
    assert said in sentence


def test_the_chart_of_a_sweep_is_to_scale_with_its_band(sweep):
    (ax,) = Plots(*sweep).sweep("rounds").axes
    assert ax.lines[0].get_xydata() == pytest.approx(
        np.column_stack([sorted(ENDS), rounds(sweep, "end_cities")])
    )
    band, rows = ax.collections[0].get_paths()[0].vertices[:, 1], sweep[1].estimates.filter(metric="rounds")
    assert (band.min(), band.max()) == pytest.approx((rows["low"].min(), rows["high"].max()))
    assert ax.get_xlabel() == "Cities to end the game"


def test_the_terminal_draws_a_sweep_to_scale(sweep, capsys):
    rows = [line.partition("|")[2] for line in printed(capsys, sweep).splitlines() if "|" in line]
    assert [row.index("o") for row in reversed(rows) if "o" in row] == [0, 12, 35, 59]


def test_fractions_are_swept_like_whole_numbers(tmp_path):
    (tmp_path / "subsidy.py").write_text(SUBSIDY)
    game = {"strategies": [SHAKY], "house_rules": [f"{tmp_path / 'subsidy.py'}:Subsidy"]}
    shares = {"house_rules.Subsidy.share": [0.5, 0, 0.25]}
    study = analysed(tmp_path / "out", games=60, game=game, compare={}, across=shares)
    assert Plots(*study).sweep().axes[0].lines[0].get_xdata().tolist() == [0, 0.25, 0.5]
    assert "with Subsidy's share set to 0" in answer(*study).sentences[0]
    shown = " ".join(getattr(block, "text", "") for block in brief.for_notebook(*study).answer)
    assert "The players foresee nothing of the house rule Subsidy" in shown


def test_a_heat_map_has_each_cell_in_its_place(grid, capsys):
    levels = rounds(grid, "end_cities", "start_money").reshape(3, 3)
    (ax,) = Plots(*grid).grid("rounds").axes
    assert np.asarray(ax.collections[0].get_array()) == pytest.approx(levels)
    (turned,) = Plots(*grid).grid("rounds", x="end cities").axes
    assert np.asarray(turned.collections[0].get_array()) == pytest.approx(levels.T)
    shaded = re.findall(r"([·░▒▓█]){2} +([\d.]+)", printed(capsys, grid))
    assert [figure for _, figure in shaded] == [f"{level:.1f}" for level in levels.flat]
    assert (shaded[levels.argmin()][0], shaded[levels.argmax()][0]) == ("·", "█")


def test_a_grid_is_told_by_a_trend_for_each_key(grid, blank_charts):
    cities, money = answer(*grid).sentences
    assert "with 8 cities to end the game and" in cities.replace(",", " and")
    assert "rounds with 50 Elektro to start" in money
    assert "<h2>Trends</h2>" in page.page(*grid)


@pytest.mark.parametrize("limits", [[2, 3, 4], [2, 3, 60], [2, 50, 60]])
def test_cells_where_no_game_finishes_are_left_out(tmp_path, capsys, limits):
    changes = {"compare": {"round_limit": limits, "start_money": [50, 60, 70]}}
    study = analysed(tmp_path, **AWKWARD["ten games"] | changes)
    text = printed(capsys, study)
    assert "stopped unfinished" in " ".join(text.split())
    assert not {"nan", "None", "inf"} & set(text.split())
    assert len(Plots(*study).grid().axes) == (60 in limits)
    assert len(Plots(*study).sweep(key="start_money").axes) == (60 in limits)
