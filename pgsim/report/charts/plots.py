"""`results.plot`: every chart of a study as a matplotlib Figure."""

from collections.abc import Iterable, Mapping, Sequence

from matplotlib.figure import Figure

from pgsim.errors import InputError
from pgsim.loading import names, values
from pgsim.report.charts import play_charts, study_charts, sweep_charts
from pgsim.report.charts.style import COLOURS
from pgsim.report.study import scope, sweeps
from pgsim.study.analysis.statistics import Statistics
from pgsim.study.analysis.summary import Summary
from pgsim.study.analysis.tournament import tournaments
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

Metrics = str | Sequence[str] | None
Cells = int | Sequence[int] | None


class Plots:
    """A study's charts. `metrics` are names and `cells` are numbers, as in `results.estimates`."""

    def __init__(self, stored: ResultStore, summary: Summary) -> None:
        self._stored = stored
        self._summary = summary

    def __repr__(self) -> str:
        return f"Plots: {', '.join(f'{name}()' for name in vars(Plots) if name[0] != '_')}"

    def effects(self, metrics: Metrics = None, cells: Cells = None) -> Figure:
        """Each arm's differences from its baseline. A study that compares nothing shows its estimates."""
        if not scope.arms(self._stored):
            return self.estimates(metrics, cells)
        arms = [cell for cell in self._cells(cells) if cell.index != cell.baseline]
        return study_charts.effects(self._stored, self._summary, arms, self._metrics(metrics)).figure()

    def estimates(self, metrics: Metrics = None, cells: Cells = None) -> Figure:
        """Each cell's own figures."""
        chart = study_charts.estimates(
            self._stored, self._summary, self._cells(cells), self._metrics(metrics)
        )
        return chart.figure()

    def sweep(self, metrics: Metrics = None, key: str | None = None) -> Figure:
        """A metric against a numeric key, to scale, with its band and slope. Other keys get a curve each."""
        keys = list(dict.fromkeys(sweeps.numeric_keys(self._stored) + sweeps.numeric_keys(self._stored, 2)))
        if not keys:
            raise InputError("A sweep needs a key with several numbers in [compare] or [across].")
        chosen = keys[0] if key is None else names.match(key, keys, "numeric key")
        return sweep_charts.sweep(self._stored, self._summary, self._measured(metrics), chosen).figure()

    def grid(self, metrics: Metrics = None, x: str | None = None, y: str | None = None) -> Figure:
        """A metric against two varied keys, as a heat map. Other keys get a panel each."""
        keys = list(dict.fromkeys(sweeps.numeric_keys(self._stored) + sweeps.keys_with(self._stored, 2)))
        if len(keys) < 2:
            raise InputError("A grid needs two keys with several values in [compare] or [across].")
        across, down = (key and names.match(key, keys, "varied key") for key in (x, y))
        down = down or next(key for key in keys if key != across)
        across = across or next(key for key in keys if key != down)
        if across == down:
            raise InputError(f"x and y are both {across}. Name two different keys.")
        return sweep_charts.grid(self._stored, self._summary, self._measured(metrics), across, down).figure()

    def factorial(self, metrics: Metrics = None) -> Figure:
        """Main effects and interactions, where several keys are compared."""
        return study_charts.factorial(self._stored, self._summary, self._metrics(metrics)).figure()

    def distributions(self, metrics: Metrics = None, cells: Cells = None) -> Figure:
        """How rounds, the winner's cities, the margin or the Steps' rounds are spread."""
        counted = [name for name, metric in self._summary.metrics.items() if metric.has_histogram]
        chosen = self._metrics(metrics, counted) or ["rounds", "winner_powered", "margin"]
        return study_charts.distributions(self._stored, self._summary, self._cells(cells), chosen).figure()

    def order(self, cells: Cells = None) -> Figure:
        """Win share by place in round 1's order."""
        return study_charts.order(self._stored, self._summary, self._cells(cells)).figure()

    def fuel_prices(self, cells: Cells = None) -> Figure:
        """The cheapest token of each fuel, round by round."""
        return play_charts.fuel_prices(self._statistics(cells)).figure()

    def sell_outs(self, cells: Cells = None) -> Figure:
        """How often each fuel is sold out, round by round."""
        return play_charts.sell_outs(self._statistics(cells)).figure()

    def plant_prices(self, cells: Cells = None) -> Figure:
        """What was paid for each plant, over its number."""
        return play_charts.plant_prices(self._statistics(cells)).figure()

    def first_plants(self, cells: Cells = None) -> Figure:
        """Win share by first plant: an association."""
        found = self._statistics(cells)
        return play_charts.wins(found, found.win_by_first_plant(), "first_plant", "First plant").figure()

    def final_plants(self, cells: Cells = None) -> Figure:
        """Win share by plant held at the end: an association."""
        found = self._statistics(cells)
        return play_charts.wins(found, found.win_by_final_plant(), "plant", "Final plant").figure()

    def ranks(self, round: int = 5, cells: Cells = None) -> Figure:
        """Win share by place in that round's order: an association."""
        found = self._statistics(cells)
        return play_charts.wins(found, found.win_by_rank(round), "rank", f"Rank in round {round}").figure()

    def zones(self, metric: str = "rounds", cell: int = 0) -> Figure:
        """A metric in each zone of one cell."""
        shown = self._summary.metrics[names.match(metric, self._summary.metrics, "metric")]
        return play_charts.zones(self._statistics([cell]), shown).figure()

    def board(self, statistic: str | Mapping[str, float] = "starts", cell: int = 0) -> Figure:
        """One cell's board, with cities coloured by "starts", by "wins" or by your own figure for each."""
        found = self._statistics([cell])
        if isinstance(statistic, Mapping):
            cities = found.cells[0].setup.board.cities
            figures = {names.match(city, cities, "city"): value for city, value in statistic.items()}
            return play_charts.board(found, figures).figure()
        charts = {"starts": play_charts.starts, "wins": play_charts.wins_by_start}
        chart = charts[names.match(statistic, charts, "statistic")]
        return chart(found, found.win_by_first_city()).figure()

    def tournament(self) -> Figure:
        """The ranking and payoffs of the cells that seat one strategy against a table of another."""
        return play_charts.tournament(tournaments(self._stored, self._summary)).figure()

    def _metrics(self, metrics: Metrics, among: Iterable[str] | None = None) -> list[str] | None:
        allowed = [name for name in among or self._summary.metrics if name in self._summary.metrics]
        if metrics is None:
            return None
        return [names.match(str(name), allowed, "metric") for name in values.as_list(metrics)]

    def _measured(self, metrics: Metrics) -> list[Metric]:
        return [self._summary.metrics[name] for name in self._metrics(metrics) or ["rounds"]]

    def _cells(self, cells: Cells) -> list[Cell]:
        everything = self._stored.cells
        if cells is None:
            return everything
        numbers = dict.fromkeys(cells if isinstance(cells, Iterable) else [cells])
        if not numbers:
            raise InputError("cells: name at least one")
        return [everything[values.parse_int(number, "cell", 0, len(everything) - 1)] for number in numbers]

    def _statistics(self, cells: Cells) -> Statistics:
        """Those of the cells that are drawn together, a colour each."""
        chosen = scope.sample_cells(self._stored) if cells is None else self._cells(cells)
        if len(chosen) > len(COLOURS):
            raise InputError(f"cells: one chart can tell {len(COLOURS)} apart, not {len(chosen)}")
        return Statistics(self._stored, self._summary, chosen)
