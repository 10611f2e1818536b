import sys

import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.figure import Figure
from support.findings import AWKWARD, SHAKY, STEADY, analysed, row

from pgsim.errors import InputError
from pgsim.loading.maps import load_map
from pgsim.loading.setup import resolve_setup
from pgsim.report.charts.board import draw_board
from pgsim.report.charts.plots import Plots
from pgsim.report.charts.style import new_figure, rendered

CHARTS = [
    name for name in vars(Plots) if name[0] != "_" and name not in ("sweep", "grid")
]  # see test_sweeps.py


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Two strategies against each other, with and without the token: every chart has something to show."""
    pairings = [[STEADY, SHAKY, SHAKY, SHAKY], [SHAKY, STEADY, STEADY, STEADY]]
    compare = {"strategies": pairings, "discount_token": [False, True]}
    return analysed(tmp_path_factory.mktemp("plots"), game={}, compare=compare)


def marks(ax):
    return np.concatenate([line.get_xydata() for line in ax.lines if line.get_marker() != "None"])


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_is_a_figure_with_labelled_axes(study, name):
    figure = getattr(Plots(*study), name)()
    assert isinstance(figure, Figure)
    assert figure.axes
    assert all(ax.get_xlabel() for ax in figure.axes if ax.axison)


def test_the_forest_has_the_effects_and_their_intervals(study):
    effects = study[1].effects.filter(metric="win_order_1")
    (ax,) = Plots(*study).effects("Win order 1").axes
    drawn = marks(ax)
    assert drawn[np.argsort(drawn[:, 1]), 0] == pytest.approx(100 * effects["estimate"].to_numpy())
    ends = np.array(ax.collections[-1].get_segments())[:, :, 0]
    assert ends == pytest.approx(100 * effects.select("low", "high").to_numpy())
    assert ax.get_xlabel() == "Difference (percentage points)"


def test_the_order_chart_has_the_win_shares(study):
    (ax,) = Plots(*study).order(cells=2).axes
    shares = [
        row(study[1].estimates, cell=2, metric=f"win_order_{place}")["estimate"] for place in (1, 2, 3, 4)
    ]
    assert marks(ax) == pytest.approx(np.column_stack([(1, 2, 3, 4), 100 * np.array(shares)]))


def test_cells_are_drawn_in_the_order_asked_for(study):
    (ax,) = Plots(*study).estimates("rounds", cells=[3, 0]).axes
    rounds = [row(study[1].estimates, cell=cell, metric="rounds")["estimate"] for cell in (3, 0)]
    assert marks(ax) == pytest.approx(np.column_stack([rounds, (0, 1)]))


def test_a_chart_shows_itself_in_jupyter_without_pyplot(study, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    assert Plots(*study).estimates("rounds")._repr_png_().startswith(b"\x89PNG")


def test_every_chart_can_be_made_when_no_game_finishes(tmp_path):
    plots = Plots(*analysed(tmp_path, **AWKWARD["no game finishes"]))
    drawn = {name for name in CHARTS if getattr(plots, name)().axes}
    assert drawn == {"fuel_prices", "sell_outs", "plant_prices", "board"}


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("effects", {"metrics": "round"}, "rounds"),
        ("distributions", {"metrics": "overbid"}, "margin"),
        ("order", {"cells": [4]}, "cell"),
        ("order", {"cells": []}, "at least one"),
        ("board", {"statistic": {"Esen": 1}}, "Essen"),
        ("sweep", {}, "several numbers"),
        ("grid", {"x": "strategies", "y": "strategies"}, "two different keys"),
        ("ranks", {"round": 0}, "round"),
    ],
)
def test_a_mistake_is_named(study, name, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(Plots(*study), name)(**arguments)


def test_the_board_shows_the_zone_and_colours_the_cities_that_have_a_value():
    board = resolve_setup({"strategies": "robot"}).board
    (region, cities), (_, elsewhere), *_ = board.regions.items()
    ax = new_figure().add_subplot()
    places = draw_board(ax, board, {cities[0]: 1.0, cities[1]: 3.0, elsewhere[0]: 9.0}, regions=[region])
    assert set(places) == set(cities) == {text.get_text() for text in ax.texts}
    dots = ax.collections[-1]
    assert dots.get_facecolors() == pytest.approx(colormaps["viridis"]([0.0, 1.0]))
    assert dots.get_offsets().tolist() == [list(places[city]) for city in cities[:2]]


@pytest.mark.parametrize("name", ["usa", "italy", "europe", "north-america"])
def test_the_names_on_a_crowded_board_do_not_cover_each_other(name):
    figure = new_figure(4.3, 4.3)
    ax = figure.add_subplot()
    draw_board(ax, load_map(name, None).board)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * len(boxes)


@pytest.mark.parametrize("name", ["order", "effects", "fuel_prices", "board"])
def test_a_chart_always_gives_the_same_svg(study, name):
    assert len({rendered(getattr(Plots(*study), name)(), "svg") for _ in range(4)}) == 1
