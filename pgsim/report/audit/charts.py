"""The audit's pictures: the board for proof-reading, how it is used, and the plants and starts."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import CSS4_COLORS

from pgsim.experiments.audit.run import Audit
from pgsim.model.board import Board
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.board import DOT, NAME_SIZE, Point, draw_board
from pgsim.report.charts.chart import Chart, Panel
from pgsim.report.charts.style import COLOURS, FONT_SIZE, INK, plain, series_style
from pgsim.report.experiments.phrases import GAIN_AXIS

USED, UNUSED = COLOURS[:2]
BOARD_SIDE = 8.5  # inches, along its longer side
INTERVALS = f"Lines are 95% confidence intervals. {wording.simultaneous('They')}"
MOST_STARTS = 8  # at each end


def _large_board(title: str, board: Board, draw: partial[None]) -> Panel:
    width, height = np.maximum(np.ptp(list(board.positions().values()), axis=0), 1e-9)
    return Panel(
        title, draw, width=BOARD_SIDE, height=1 + BOARD_SIDE * float(np.clip(height / width, 0.6, 1.15))
    )


def proof_chart(board: Board) -> Chart:
    """The regions, and every link with its cost."""
    panel = _large_board("Regions and link costs", board, partial(_draw_proof, board))
    return Chart([panel], note="Crowded cities are moved apart, to make room for their names.")


def _draw_proof(board: Board, ax: Axes) -> None:
    places = draw_board(ax, board)
    by_name = all(region in CSS4_COLORS for region in board.regions)
    for number, (region, cities) in enumerate(board.regions.items()):
        style = series_style(number)
        style.update(markersize=DOT + 1, markeredgecolor=INK, markeredgewidth=0.5)
        if by_name:
            style["color"] = region
        x, y = np.transpose([places[city] for city in cities])
        ax.plot(x, y, linestyle="", zorder=3, label=plain(region), scalex=False, scaley=False, **style)
    for one, other, cost in board.links if any(cost for _, _, cost in board.links) else ():
        behind = {"boxstyle": "round,pad=0.1", "facecolor": "white", "linewidth": 0}
        x, y = np.mean([places[one], places[other]], axis=0)
        ax.text(x, y, str(cost), fontsize=NAME_SIZE + 0.5, color=USED, ha="center", va="center", bbox=behind)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=6, frameon=False, fontsize=FONT_SIZE)


def use_chart(audit: Audit) -> Chart:
    """How often each link is paid for, and each city built in."""
    board = audit.experiment.setup.board
    note = (
        "The thicker a link, the more often some player pays for it. One that is dashed and orange is hardly "
        "ever paid for. Shares are of the games in which the city or link is in play."
    )
    return Chart([_large_board("Where the players build", board, partial(_draw_use, audit))], note=note)


def _draw_use(audit: Audit, ax: Axes) -> None:
    built = audit.tables["cities"].drop_nulls("built_in").select("city", 100 * pl.col("built_in")).rows()
    places = draw_board(ax, audit.experiment.setup.board, dict(built), label="Games with a house there (%)")
    links = audit.tables["links"].drop_nulls("paid_for")
    ax.add_collection(_lines(links, places, colors=USED, linewidths=0.2 + 4 * links["paid_for"], alpha=0.55))
    ax.add_collection(_lines(audit.standouts["unused_links"], places, colors=UNUSED, linestyles="--"))


def _lines(links: pl.DataFrame, places: Mapping[str, Point], **style: object) -> LineCollection:
    lines = [(places[one], places[other]) for one, other in links.select("city", "other").rows()]
    collection = LineCollection(lines, zorder=1.5)
    collection.set(**style)
    return collection


def _gains(rows: pl.DataFrame, label: str) -> pl.DataFrame:
    measured = rows.drop_nulls("gain_low")
    return panels.scaled(measured.select(label=label, estimate="gain", low="gain_low", high="gain_high"), 100)


def plants_chart(audit: Audit) -> Chart:
    """What each plant gains at its number."""
    gains = _gains(audit.tables["plants"], "description")
    halves = (gains[: -(-gains.height // 2)], "lower"), (gains[-(-gains.height // 2) :], "higher")
    least, most = (gains["low"].to_numpy().min(initial=0), gains["high"].to_numpy().max(initial=0))
    shown = [
        _on_scale(panels.forest(f"The {name} plants, each at its number", half, GAIN_AXIS, 0), least, most)
        for half, name in halves
        if half.height
    ]
    return Chart(shown, note=INTERVALS)


def _on_scale(panel: Panel, least: float, most: float) -> Panel:
    def draw(ax: Axes) -> None:
        panel.draw(ax)
        ax.set_xlim(least - 2, most + 2)

    return Panel(panel.title, draw, panel.x, height=panel.height)


def starts_chart(audit: Audit) -> Chart:
    """The best and the worst starts, and all of them on the board."""
    setup, gains = audit.experiment.setup, _gains(audit.tables["starts"], "city").reverse()
    if not gains.height:
        return Chart([])
    ends = pl.concat([gains.head(MOST_STARTS), gains.tail(MOST_STARTS)]).unique("label", maintain_order=True)
    values, regions = dict(gains.select("label", "estimate").rows()), {*np.ravel(setup.zones).tolist()}
    shown = [
        panels.forest("The best and the worst starts", ends, GAIN_AXIS, 0),
        Panel(
            "Every start", lambda ax: draw_board(ax, setup.board, values, regions, GAIN_AXIS, 0), height=5.5
        ),
    ]
    return Chart(shown, note=f"Against a start in an open city drawn at random. {INTERVALS}")
