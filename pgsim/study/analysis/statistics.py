"""Strategy statistics: what the stored games of any study show about seats, plants, cities and fuel."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from pgsim.loading import names, values
from pgsim.model.limits import MAX_ROUNDS
from pgsim.model.setup import Setup
from pgsim.stats import by_deal
from pgsim.study.analysis import first_order as seating
from pgsim.study.analysis import tournament, variation
from pgsim.study.analysis.summary import Summary, with_keys
from pgsim.study.metrics import possible
from pgsim.study.metrics.builtin import COURSE
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

# The `evidence` column: whether chance or the players decided what a row is about.
RANDOMISED, ASSOCIATION = "randomised", "association"

WINDOW = 120_000  # games in memory at once: whole deals at every player count
ZONE_METRICS = ("rounds", "winner_powered", "margin", "plants_sold", "lead_changes")

Scan = Callable[[str], pl.LazyFrame]  # some games of one cell, by the table's name


@dataclass(frozen=True, repr=False)
class Statistics:
    """Tables by cell, with intervals by deal. Those of a cell's plants, cities or zones hold together.

    Where `evidence` says "association", the players chose what the row is about, so it shows no cause.
    """

    stored: ResultStore
    summary: Summary
    cells: Sequence[Cell] | None = None  # these cells only
    games: int | None = None  # the first so many games of a cell only

    def __repr__(self) -> str:
        tables = [name for name, member in vars(Statistics).items() if callable(member) and name[0] != "_"]
        return f"Statistics: {', '.join(f'{name}()' for name in tables)}"

    def win_by_order(self) -> pl.DataFrame:
        """Win share by place in round 1's order, with a verdict on its distance from par."""
        return seating.win_by_order(self.stored, self.summary).with_columns(evidence=pl.lit(RANDOMISED))

    def win_by_strategy(self) -> pl.DataFrame:
        """Win share of a seat played by each strategy."""
        table = self._means(
            lambda scan, _: scan("seats"), "win", ["strategy"], possible.share_of_strategy, share=True
        )
        return table.with_columns(evidence=pl.lit(RANDOMISED))

    def win_by_first_plant(self) -> pl.DataFrame:
        """Win share of the players who began with each plant: an association."""
        return self._win_by("first_plant", lambda scan, _: scan("seats"))

    def win_by_first_city(self) -> pl.DataFrame:
        """Win share of the players who began in each city: an association."""
        return self._win_by("first_city", lambda scan, _: scan("seats"))

    def win_by_final_plant(self) -> pl.DataFrame:
        """Win share of the players who ended with each plant: an association, as the rich buy the best."""
        return self._win_by(
            "plant",
            lambda scan, _: scan("seats").select("deal", "win", plant="final_plants").explode("plant"),
        )

    def win_by_rank(self, round: int = 5) -> pl.DataFrame:
        """Win share by place in that round's order (1 leads), in the games with detail: an association."""
        number = values.parse_int(round, "round", 1, MAX_ROUNDS)

        def ranked(scan: Scan, cell: Cell) -> pl.LazyFrame:
            rank = pl.col("order").rank().over("game").cast(pl.Int64)
            ranks = scan("rounds").filter(pl.col("round") == number).select("game", "seat", rank=rank)
            return ranks.join(scan("seats"), on=["game", "seat"])

        return self._win_by("rank", ranked, detail=True)

    def by_zone(self, metric: str = "rounds") -> pl.DataFrame:
        """The mean of `metric` in each zone, which the deal draws at random."""
        column = names.match(metric, ZONE_METRICS, "metric")
        within = next(each.possible for each in COURSE if each.name == column)
        table = self._means(lambda scan, _: scan("games").filter("finished"), column, ["zone"], within)
        return table.with_columns(evidence=pl.lit(RANDOMISED))

    def lead_changes(self) -> pl.DataFrame:
        """The share of finished games in which the lead changed hands `at_least` so many times."""

        def thresholds(scan: Scan, cell: Cell) -> pl.LazyFrame:
            games = (
                scan("games").filter("finished").join(pl.LazyFrame({"at_least": range(1, 9)}), how="cross")
            )
            return games.with_columns(changed=pl.col("lead_changes") >= pl.col("at_least"))

        return self._means(thresholds, "changed", ["at_least"], share=True)

    def plant_prices(self, *, by_round: bool = False) -> pl.DataFrame:
        """The mean price paid for each plant. It mirrors the players' habits, not the plant's worth."""
        by = ["plant", "round"] if by_round else ["plant"]
        return self._means(
            lambda scan, _: scan("auctions").filter(pl.col("plant") > 0),
            "price",
            by,
            possible.plant_price,
            detail=True,
        )

    def fuel_prices(self) -> pl.DataFrame:
        """The mean price of the cheapest token as each round's fuel phase opens, unless it is sold out."""
        return self._means(
            lambda scan, cell: _by_fuel(scan, cell, "price").filter(pl.col("price") > 0),
            "price",
            ["fuel", "round"],
            possible.fuel_price,
            detail=True,
        )

    def sell_outs(self) -> pl.DataFrame:
        """The share of games, among those that last so long, in which a fuel is sold out in each round."""
        return self._means(
            lambda scan, cell: _by_fuel(scan, cell, "left").with_columns(sold_out=pl.col("left") == 0),
            "sold_out",
            ["fuel", "round"],
            share=True,
            detail=True,
        )

    def variation(self) -> pl.DataFrame:
        """How much of the variance of a seat's result is due to the seat, the player and the deal."""
        tables = [
            variation.sources(cell.setup, (scan("seats") for scan in self._windows(cell))).with_columns(
                cell=cell.index
            )
            for cell in self._cells
        ]
        return with_keys(self.stored, pl.concat(tables))

    def tournaments(self) -> list[tournament.Tournament]:
        """The payoffs, ranking and cycles of the cells that seat one strategy against a table of another."""
        return tournament.tournaments(self.stored, self.summary)

    @property
    def _cells(self) -> Sequence[Cell]:
        return self.stored.cells if self.cells is None else self.cells

    def _win_by(
        self, column: str, rows: Callable[[Scan, Cell], pl.LazyFrame], *, detail: bool = False
    ) -> pl.DataFrame:
        table = self._means(rows, "win", [column], share=True, detail=detail)
        return table.with_columns(evidence=pl.lit(ASSOCIATION))

    def _means(
        self,
        rows: Callable[[Scan, Cell], pl.LazyFrame],
        value: str,
        by: Sequence[str],
        within: Callable[[Setup], possible.RangeByRow] = lambda _: possible.SHARE,
        *,
        share: bool = False,
        detail: bool = False,
    ) -> pl.DataFrame:
        tables = []
        for cell in self._cells:
            parts = (rows(scan, cell).select("deal", value, *by) for scan in self._windows(cell, detail))
            sums = by_deal.pooled((by_deal.moments(part.drop_nulls(), value, by) for part in parts), by)
            table = by_deal.means(sums, by, share=share, within=within(cell.setup), simultaneous=True)
            tables.append(table.with_columns(cell=cell.index))
        return with_keys(self.stored, pl.concat(tables).drop("se"))

    def _windows(self, cell: Cell, detail: bool = False) -> Iterator[Scan]:
        """The cell's games, a few at a time. There is at least one window, though it may be empty."""
        study, rotations = self.stored.study, cell.setup.rotations
        end = min(study.games + rotations, self.games or study.games + rotations)
        end = min(end, study.detail) if detail else end
        for start in range(0, max(end, 1), WINDOW):

            def scan(table: str, start: int = start) -> pl.LazyFrame:
                stop, game = min(start + WINDOW, end), pl.col("game")
                rows = self.stored.scan(table, cell=cell.index, below=stop)
                return rows.filter(game >= start, game < stop).with_columns(deal=game // rotations)

            yield scan


def _by_fuel(scan: Scan, cell: Cell, column: str) -> pl.LazyFrame:
    """A row for each fuel in each round. The market's columns are the same for every seat."""
    fuels = {fuel: pl.col(f"{column}_{fuel}") for fuel in cell.setup.rules.fuels}
    markets = scan("rounds").filter(pl.col("seat") == 0).select("deal", "round", **fuels)
    return markets.unpivot(index=["deal", "round"], variable_name="fuel", value_name=column)
