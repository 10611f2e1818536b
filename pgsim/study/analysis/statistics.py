"""Strategy statistics: what the stored games of any study show about seats, plants, cities and fuel."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf

import polars as pl

from pgsim.game.names import FLUX_NUMBER
from pgsim.loading import names, values
from pgsim.model.limits import MAX_ROUNDS
from pgsim.model.setup import Setup
from pgsim.stats import by_deal, possible
from pgsim.study.analysis import first_order, tournament, variation
from pgsim.study.analysis.measured import games_of
from pgsim.study.analysis.summary import Summary, with_keys
from pgsim.study.labels import zone_label
from pgsim.study.metrics.builtin import strategy_wins
from pgsim.study.metrics.metric import columns_of
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

# The `evidence` column: whether chance or the players decided what a row is about.
RANDOMISED, ASSOCIATION = "randomised", "association"

WINDOW = 120_000  # games in memory at once: whole deals at every player count


@dataclass(frozen=True)
class Window:
    """Some games of one cell, few enough to hold in memory."""

    stored: ResultStore
    cell: Cell
    games: range

    def scan(self, table: str = "seats") -> pl.LazyFrame:
        """Their rows in a table."""
        return self.stored.scan(table, self.cell.index, self.games)


class Statistics:
    """Tables by cell, with intervals by deal. Those of a cell's plants, cities or zones are simultaneous.

    Where `evidence` says "association", the players chose what the row is about, so it shows no cause.
    """

    def __init__(
        self, stored: ResultStore, summary: Summary, cells: Sequence[Cell] = (), games: int | None = None
    ) -> None:
        self.stored, self.summary = stored, summary
        self.cells = cells or stored.cells
        self.games = games  # the first so many games of a cell only

    def __repr__(self) -> str:
        tables = [name for name, member in vars(Statistics).items() if callable(member) and name[0] != "_"]
        return f"Statistics: {', '.join(f'{name}()' for name in tables)}"

    def win_by_order(self) -> pl.DataFrame:
        """Win share by place in round 1's order, with a verdict on its distance from par."""
        return first_order.win_by_order(self.stored, self.summary).with_columns(evidence=pl.lit(RANDOMISED))

    def win_by_strategy(self) -> pl.DataFrame:
        """Win share of a seat played by each strategy."""
        table = self._means(Window.scan, "win", ["strategy"], _seat_share_range, share=True)
        return table.with_columns(evidence=pl.lit(RANDOMISED))

    def win_by_first_plant(self) -> pl.DataFrame:
        """Win share of the players who began with each plant: an association."""
        return self._win_by("first_plant")

    def win_by_first_city(self) -> pl.DataFrame:
        """Win share of the players who began in each city: an association."""
        return self._win_by("first_city")

    def win_by_final_plant(self) -> pl.DataFrame:
        """Win share of the players who ended with each plant: an association, as the rich buy the best."""
        return self._win_by(
            "plant", lambda window: window.scan().rename({"final_plants": "plant"}).explode("plant")
        )

    def win_by_rank(self, round: int = 5) -> pl.DataFrame:
        """Win share by place in that round's order (1 leads), in the games with detail: an association."""
        number = values.parse_int(round, "round", 1, MAX_ROUNDS)

        def ranked(window: Window) -> pl.LazyFrame:
            rank = pl.col("order").rank().over("game").cast(pl.Int64)
            ranks = window.scan("rounds").filter(pl.col("round") == number).select("game", "seat", rank=rank)
            return ranks.join(window.scan("seats"), on=["game", "seat"])

        return self._win_by("rank", ranked, detail=True)

    def by_zone(self, metric: str = "rounds") -> pl.DataFrame:
        """Any of the study's metrics in each zone, which the deal draws at random."""
        chosen = self.summary.metrics[names.match(metric, self.summary.metrics, "metric")]

        def measured(window: Window) -> pl.LazyFrame:
            setup, columns = window.cell.setup, {"zone", *columns_of([chosen])}
            games = games_of(self.stored, window.cell, self.stored.read(window.cell, window.games, columns))
            zones = pl.Series(map(zone_label, setup.zones)).gather(games["zone"])
            return chosen.by_game(games).lazy().with_columns(zone=zones).filter(pl.col("per") > 0)

        table = self._means(measured, "value", ["zone"], chosen.possible, share=chosen.is_share, per="per")
        return table.with_columns(evidence=pl.lit(RANDOMISED))

    def lead_changes(self) -> pl.DataFrame:
        """The share of finished games in which the lead changed hands `at_least` so many times."""

        def thresholds(window: Window) -> pl.LazyFrame:
            games = (
                window.scan("games")
                .filter("finished")
                .join(pl.LazyFrame({"at_least": range(1, 9)}), how="cross")
            )
            return games.with_columns(changed=pl.col("lead_changes") >= pl.col("at_least"))

        return self._means(thresholds, "changed", ["at_least"], share=True)

    def plant_prices(self, *, by_round: bool = False) -> pl.DataFrame:
        """The mean price paid for each plant. It mirrors the players' habits, not the plant's worth."""
        by = ["plant", "round"] if by_round else ["plant"]
        return self._means(_sales, "price", by, plant_price_range, detail=True)

    def fuel_prices(self) -> pl.DataFrame:
        """The mean price of the cheapest token as each round's fuel phase opens, unless it is sold out."""
        return self._means(_fuel_prices, "price", ["fuel", "round"], fuel_price_range, detail=True)

    def sell_outs(self) -> pl.DataFrame:
        """The share of games, among those that last so long, in which a fuel is sold out in each round."""
        return self._means(_sold_out, "sold_out", ["fuel", "round"], share=True, detail=True)

    def variation(self) -> pl.DataFrame:
        """How much of the variance of a seat's result is due to the seat, the player and the deal."""
        tables = [
            variation.sources(cell.setup, map(Window.scan, self._windows(cell))).with_columns(cell=cell.index)
            for cell in self.cells
        ]
        return with_keys(self.stored, pl.concat(tables))

    def tournaments(self) -> list[tournament.Tournament]:
        """The payoffs, ranking and cycles of the cells that seat one strategy against a table of another."""
        return tournament.tournaments(self.stored, self.summary)

    def _win_by(
        self, column: str, rows: Callable[[Window], pl.LazyFrame] = Window.scan, *, detail: bool = False
    ) -> pl.DataFrame:
        table = self._means(rows, "win", [column], share=True, detail=detail)
        return table.with_columns(evidence=pl.lit(ASSOCIATION))

    def _means(
        self,
        rows: Callable[[Window], pl.LazyFrame],
        value: str,
        by: Sequence[str],
        within: Callable[[Setup], possible.RangeByRow] = lambda _: possible.SHARE,
        *,
        share: bool = False,
        detail: bool = False,
        per: str | None = None,
    ) -> pl.DataFrame:
        tables = []
        for cell in self.cells:
            parts = (rows(window).drop_nulls(by) for window in self._windows(cell, detail))
            sums = by_deal.pooled((by_deal.moments(part, value, by, per) for part in parts), by)
            table = by_deal.means(sums, by, share=share, within=within(cell.setup), simultaneous=True)
            tables.append(table.with_columns(cell=cell.index))
        return with_keys(self.stored, pl.concat(tables).drop("se"))

    def _windows(self, cell: Cell, detail: bool = False) -> Iterator[Window]:
        """The cell's games, a few at a time. There is at least one window, though it may be empty."""
        games = range(self.stored.wanted(cell))[: self.games][: self.stored.study.detail if detail else None]
        return (Window(self.stored, cell, games[start : start + WINDOW]) for start in games[::WINDOW] or [0])


def _sales(window: Window) -> pl.LazyFrame:
    return window.scan("auctions").filter(pl.col("plant") > 0)


def _fuel_prices(window: Window) -> pl.LazyFrame:
    return _by_fuel(window, "price").filter(pl.col("price") > 0)


def _sold_out(window: Window) -> pl.LazyFrame:
    return _by_fuel(window, "left").with_columns(sold_out=pl.col("left") == 0)


def _by_fuel(window: Window, column: str) -> pl.LazyFrame:
    """A row for each fuel in each round. The market's columns are the same for every seat."""
    fuels = {fuel: pl.col(f"{column}_{fuel}") for fuel in window.cell.setup.rules.fuels}
    markets = window.scan("rounds").filter(pl.col("seat") == 0).select("deal", "round", **fuels)
    return markets.unpivot(index=["deal", "round"], variable_name="fuel", value_name=column)


def _seat_share_range(setup: Setup) -> possible.RangeByRow:
    most = {each.name: strategy_wins(each.name).possible(setup)[1] for each in setup.strategies}
    return 0, pl.col("strategy").replace_strict(most, return_dtype=pl.Float64)


def plant_price_range(setup: Setup) -> possible.RangeByRow:
    """What can be paid for a row's `plant`."""
    return 1 if setup.rules.discount_token else pl.col("plant").replace(FLUX_NUMBER, FLUX_NUMBER // 10), inf


def fuel_price_range(setup: Setup) -> possible.RangeByRow:
    """What a token of a row's `fuel` can cost."""
    places = pl.col("fuel").replace_strict(dict(setup.rules.prices), return_dtype=pl.List(pl.Int64))
    return places.list.min(), places.list.max()
