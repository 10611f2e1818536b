"""The charts of how the games were played: prices, plants, cities, zones and the tournament."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm

from pgsim.game.names import FLUX_NUMBER
from pgsim.report import wording
from pgsim.report.charts import panels
from pgsim.report.charts.board import draw_board
from pgsim.report.charts.chart import FRAME_HEIGHT, Chart, Panel
from pgsim.report.charts.study_charts import SIMULTANEOUS, as_series
from pgsim.report.charts.style import DIVERGING, FONT_SIZE, INK, plain, wrapped
from pgsim.report.study.names import cell_label
from pgsim.study.analysis.cell_labels import as_one_label
from pgsim.study.analysis.statistics import Statistics
from pgsim.study.analysis.tournament import Tournament
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell

INTERVALS = f"{SIMULTANEOUS} A mark without a line has too few games."
NO_CAUSE = "This is a correlation, and shows no cause."
RARE = 0.02  # a point with fewer rows than this share of its cell's commonest is left out
WIDEST_ON_BOARD = 0.1  # a colour shows no interval, so a share known less well than this gets none


def _by_cell(found: Statistics, drawn: Sequence[Panel], note: str) -> Chart:
    """Panels in which each cell is a series."""
    legend = [cell_label(found.stored, cell) for cell in found.cells] if len(found.stored.cells) > 1 else []
    return Chart(drawn, legend, f"{INTERVALS} {note}")


def _common(table: pl.DataFrame, cells: Sequence[Cell]) -> pl.DataFrame:
    """A few stray games would set the scale with their wide intervals."""
    return as_series(table.filter(pl.col("rows") >= RARE * pl.col("rows").max().over("cell")), cells)


def _by_fuel(found: Statistics, table: pl.DataFrame, y: str) -> Chart:
    """A panel for each fuel, round by round."""
    rows = _common(table, found.cells).with_columns(x="round")
    drawn = [
        panels.curves(fuel.capitalize(), part, "Round", y)
        for fuel in dict.fromkeys(fuel for cell in found.cells for fuel in cell.setup.rules.fuels)
        if (part := rows.filter(pl.col("fuel") == fuel)).height
    ]
    return _by_cell(found, drawn, "Late rounds come from the long games alone; the rarest are left out.")


def fuel_prices(found: Statistics) -> Chart:
    """The cheapest token of each fuel, where it is not sold out."""
    return _by_fuel(found, found.fuel_prices(), "Cheapest token (Elektro)")


def sell_outs(found: Statistics) -> Chart:
    """How often each fuel is sold out."""
    return _by_fuel(found, panels.scaled(found.sell_outs(), 100), "Sold out (% of games)")


def _at_number(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """The flux generator stands at its lowest bid, 33."""
    return rows.with_columns(x=pl.col(column).replace(FLUX_NUMBER, FLUX_NUMBER // 10))


def plant_prices(found: Statistics) -> Chart:
    """What was paid for each plant, over its number."""
    rows = _at_number(_common(found.plant_prices(), found.cells), "plant")
    rows = rows.with_columns(pl.col(panels.FIGURES) - pl.col("x"))
    panel = panels.curves(
        "Plant prices", rows, "Plant", "Price above its number (Elektro)", reference=0, joined=False
    )
    note = "Prices show these players' habits, not what a plant is worth. Rare sales are left out."
    return _by_cell(found, [panel] if rows.height else [], note)


def wins(found: Statistics, table: pl.DataFrame, column: str, x: str) -> Chart:
    """Win share against a whole number, such as a plant or a rank."""
    rows = _at_number(panels.scaled(_common(table, found.cells), 100), column)
    pars = {100 / cell.setup.players for cell in found.cells}
    par = pars.pop() if len(pars) == 1 else None
    panel = panels.curves(f"Win share by {x.lower()}", rows, x, "Win share (%)", reference=par, joined=False)
    return _by_cell(found, [panel] if rows.height else [], f"{NO_CAUSE} Rare ones are left out.")


def zones(found: Statistics, metric: Metric) -> Chart:
    """One cell's zones, from the lowest figure to the highest."""
    rows = found.by_zone(metric.name).sort("estimate").select(*panels.FIGURES, label="zone")
    title = f"{metric.label} by zone: {cell_label(found.stored, found.cells[0])}"
    return Chart(
        [panels.forest(title, rows, metric.unit.capitalize())] if rows.height else [], note=INTERVALS
    )


def board(
    found: Statistics,
    values: Mapping[str, float],
    label: str = "",
    centre: float | None = None,
    note: str = "",
) -> Chart:
    """The cell's board, or the regions that its zones use."""
    stored, [cell] = found.stored, found.cells
    setup = cell.setup
    regions = {region for zone in setup.zones for region in zone}
    places = setup.board.positions()
    wide, high = np.ptp([places[city] for name in regions for city in setup.board.regions[name]], axis=0)
    named = "map" in cell.keys
    title = as_one_label(
        "" if named else setup.map, cell_label(stored, cell) if len(stored.cells) > 1 else ""
    )
    height = 1.1 + 3.7 * float(np.clip(high / max(wide, 1e-9), 0.9, 1.5))
    panel = Panel(
        title, lambda ax: draw_board(ax, setup.board, values, regions, label, centre), height=height
    )
    return Chart([panel], note=note)


def starts(found: Statistics, first_cities: pl.DataFrame) -> Chart:
    """The board, by how often a player began in each city."""
    shares = dict(first_cities.select("first_city", 100 * pl.col("rows") / pl.col("rows").sum()).rows())
    note = "Nobody began in a city with a small dot. A region that more zones hold is on offer more often."
    return board(found, shares, "First houses built there (%)", note=note)


def wins_by_start(found: Statistics, first_cities: pl.DataFrame) -> Chart:
    """The board, by the win share of those who began in each city."""
    known = first_cities.filter(pl.col("high") - pl.col("low") <= 2 * WIDEST_ON_BOARD)
    shares = dict(known.select("first_city", 100 * pl.col("estimate")).rows())
    note = f"With a small dot, the share is not known to ±{100 * WIDEST_ON_BOARD:.0f} points. {NO_CAUSE}"
    return board(
        found, shares, "Win share of those who began there (%)", 100 / found.cells[0].setup.players, note
    )


def tournament(contests: Sequence[Tournament]) -> Chart:
    """Each tournament's ranking and payoffs."""
    found = []
    for contest in contests:
        where = f": {contest.label}" if contest.label else ""
        if contest.ranking.height:
            ranking = panels.scaled(contest.ranking, 100).with_columns(label="strategy")
            found.append(panels.forest(f"Ranking{where}", ranking, "Mean win share (%)", 100 * contest.par))
        found.append(_payoffs(contest, f"Win share (%) of one against a table{where}"))
    return Chart(
        found,
        note=f"Lines are 95% confidence intervals. {wording.simultaneous('They')} "
        "Purple is above an even share of wins, and orange below.",
    )


def _payoffs(contest: Tournament, title: str) -> Panel:
    lone, tables = contest.ranked("strategy"), contest.ranked("against")
    shares = np.full((len(lone), len(tables)), np.nan)
    for strategy, against, share in (
        contest.payoffs.select("strategy", "against", "estimate").drop_nulls().rows()
    ):
        shares[lone.index(strategy), tables.index(against)] = 100 * share

    def draw(ax: Axes) -> None:
        norm = CenteredNorm(100 * contest.par, halfrange=100 * contest.par)
        ax.pcolormesh(
            range(len(tables)), range(len(lone)), shares, cmap=DIVERGING, norm=norm, edgecolors="white"
        )
        ax.set_xticks(
            range(len(tables)), [plain(wrapped(name, 14, 1)) for name in tables], rotation=45, ha="right"
        )
        ax.set_yticks(range(len(lone)), [plain(wrapped(name, 14, 1)) for name in lone])
        ax.invert_yaxis()
        ax.grid(False)
        for row, column in np.argwhere(~np.isnan(shares)):
            colour = "white" if abs(norm(shares[row, column]) - 0.5) > 0.28 else INK
            ax.text(
                column,
                row,
                f"{shares[row, column]:.0f}",
                ha="center",
                va="center",
                color=colour,
                fontsize=FONT_SIZE - 1,
            )

    return Panel(title, draw, x="The table", y="The lone player", height=FRAME_HEIGHT + 0.8 + 0.3 * len(lone))
