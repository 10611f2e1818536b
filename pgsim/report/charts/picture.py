"""The picture of one game: the networks on the map, and cities, capacity and cash by round."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from scipy.sparse.csgraph import minimum_spanning_tree

from pgsim.game.story import Story
from pgsim.model.board import Board, routes, zone_cities
from pgsim.report.charts.board import Point, draw_board
from pgsim.report.charts.style import (
    FAINT,
    FONT_SIZE,
    INK,
    new_figure,
    plain,
    series_style,
    style_axes,
    styled,
)

PANELS = {"cities": ("Cities", "cities"), "capacity": ("Capacity", "cities"), "money": ("Cash", "Elektro")}
TRUST = 6  # the black series, which no seat has
HOUSE_SPREAD = 3.6  # points from a city's centre, where it has several houses


@styled
def picture(story: Story, board: Board) -> Figure:
    """The last position on `board`, and each company at the end of each round."""
    figure = new_figure(11.5, 7.2)
    axes = figure.subplot_mosaic([["map", panel] for panel in PANELS], width_ratios=(3, 2))
    figure.suptitle(
        plain(f"{story.title}\n{story.outcome}"), x=0.01, ha="left", fontweight="bold", color=INK, size=11
    )
    for panel in PANELS:
        _draw_course(axes[panel], story, panel)
    axes["money"].set_xlabel("end of round", fontsize=FONT_SIZE, color=INK)
    _draw_networks(axes["map"], story, board)
    figure.legend(
        *axes["map"].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=4,
        frameon=False,
        fontsize=FONT_SIZE,
    )
    return figure


def _draw_course(ax: Axes, story: Story, panel: str) -> None:
    title, unit = PANELS[panel]
    style_axes(ax, title, y=unit)
    rounds = np.array([chapter.round for chapter in story.chapters])
    players = len(story.strategies)
    for seat in range(players):
        values = [getattr(chapter.end.companies[seat], panel) for chapter in story.chapters]
        aside = 0.05 * (seat - (players - 1) / 2)  # equal figures would hide each other
        ax.plot(rounds + aside, values, linewidth=1.3, **series_style(seat))
    for step in sorted({chapter.end.step for chapter in story.chapters} - {1}):
        begins = next(chapter.round for chapter in story.chapters if chapter.end.step == step)
        ax.axvline(begins, color=FAINT, linewidth=0.8, linestyle=":", zorder=1)
        if panel == "cities":
            place = ax.get_xaxis_transform()
            ax.text(begins, 0.03, f" Step {step}", transform=place, size=FONT_SIZE - 1, color=FAINT)
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _draw_networks(ax: Axes, story: Story, board: Board) -> None:
    end = story.end
    places = draw_board(ax, board, regions=end.zone)
    networks = {company.seat: company.network for company in end.companies}
    labels = {
        seat: f"Seat {seat}: {story.strategies[seat]}, {story.powered[seat]} powered" for seat in networks
    }
    for seat in networks:
        for one, other in _tree(story, seat):
            _draw_line(ax, places[one], places[other], seat, len(networks))
    if end.trust_network:
        networks[TRUST], labels[TRUST] = end.trust_network, "The Trust"
    for owner, network in networks.items():
        style = series_style(owner)
        style.update(markersize=6, markeredgecolor="white", markeredgewidth=0.5)
        ax.plot([], [], linestyle="", label=plain(labels[owner]), **style)
        for city in network:
            owners = [other for other in networks if city in networks[other]]
            angle = 2 * np.pi * owners.index(owner) / len(owners)
            x, y = HOUSE_SPREAD * (len(owners) > 1) * np.array([np.cos(angle), np.sin(angle)])
            shifted = offset_copy(ax.transData, ax.figure.figure, x, y, units="points")
            ax.plot(*places[city], transform=shifted, zorder=4, scalex=False, scaley=False, **style)


def _tree(story: Story, seat: int) -> list[tuple[str, str]]:
    """The pairs of cities that join a seat's houses most cheaply: in two trees, if it has started twice."""
    end = story.end
    network = end.companies[seat].network
    if len(network) < 2:
        return []
    cities = zone_cities(end.board, end.zone)
    own = [cities.index(city) for city in network]
    costs = routes(end.board, end.zone)[np.ix_(own, own)] + 2  # scipy takes a cost of 0 for no link
    starts = [network.index(city) for city in story.starts[seat]]
    costs[np.ix_(starts, starts)] = 1  # the cheapest link of all, which is not drawn
    pairs = zip(*minimum_spanning_tree(costs).nonzero(), strict=True)
    return [(network[a], network[b]) for a, b in pairs if {a, b} != {*starts}]


def _draw_line(ax: Axes, one: Point, other: Point, seat: int, players: int) -> None:
    """Each seat's lines bend differently, so that those which two networks share are both seen."""
    bend = 0.1 * (seat - (players - 1) / 2)
    line = {"arrowstyle": "-", "connectionstyle": f"arc3,rad={bend}", "linewidth": 1.5, "alpha": 0.75}
    ends = sorted([one, other])
    ax.annotate("", ends[0], ends[1], arrowprops=line | {"color": series_style(seat)["color"]}, zorder=0.9)
