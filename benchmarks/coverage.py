"""Do the 95% intervals cover the truth 95% of the time, and are false effects as rare as they should be?

Each design is played once at great size, for the truth, and then as many small studies with other seeds.
They go through the analysis that `pgsim run` uses; only the disk is left out. Then every table whose
intervals are simultaneous is checked as a whole, in studies of 600 games.

    python benchmarks/coverage.py [--studies 2000] [--truth 480000] [--jobs N] [--only NAME]...

The exit status is 1 if a figure is outside its band.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count, islice, permutations
from types import SimpleNamespace
from typing import Any

import numpy as np
import polars as pl

from pgsim.experiments import forks
from pgsim.experiments.balance import search as balance_search
from pgsim.experiments.experiment import Experiment, estimated
from pgsim.experiments.value import cities as value_cities
from pgsim.experiments.value import fair_price, plant_forks
from pgsim.experiments.value import plants as value_plants
from pgsim.game.columns import Columns
from pgsim.game.simulator import Rows, Simulator
from pgsim.parallel import map_unordered, workers
from pgsim.real_games import what_if
from pgsim.stats import possible
from pgsim.stats.by_deal import mean_by_deal, moments
from pgsim.stats.intervals import with_intervals
from pgsim.stats.verdicts import EFFECT
from pgsim.study.analysis.statistics import Statistics
from pgsim.study.analysis.summary import Summary, analyse
from pgsim.study.metrics.builtin import BY_ORDER, all_metrics, metrics_for
from pgsim.study.plan import Cell, compared_keys, plan
from pgsim.study.running.precision import FIRST_GAMES, games_needed, next_look
from pgsim.study.spec import Study
from pgsim.study.store.columns import compact, readable, table_and_name

CHUNK_GAMES = 60_000
STUDIES_A_TASK = 50
COVERAGE, AT_LEAST, FALSE_EFFECTS = (0.93, 0.97), (0.93, 1.0), (0.0, 0.06)
RARE_SHARES = (0.001, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.05, 0.25)
SMALL = 600  # games a cell in a study whose tables are checked
FORKED = 0.01  # of the truth's games: a forked game costs a hundred plain ones
ZONE_METRICS = ("rounds", "winner_powered", "margin", "plants_sold", "lead_changes")

Tables = dict[str, pl.DataFrame]  # each has its keys, then `estimate`, `low` and `high`


@dataclass(frozen=True)
class Design:
    """A small study, and the metrics whose intervals are checked in its last cell."""

    study: Mapping[str, Any]
    metrics: Sequence[str] = ()


ROBOTS = {"strategies": "robot"}
TOKEN = {"discount_token": [False, True]}
ONE_BALANCED = ["balanced", "robot", "robot", "robot"]
DESIGNS = {
    "paired": Design({"games": 240, "game": ROBOTS, "compare": TOKEN}, ["rounds", "win_order_1"]),
    "unpaired": Design(
        {"games": 240, "game": ROBOTS, "compare": {"players": [4, 5]}}, ["rounds", "win_order_1_vs_par"]
    ),
    "in rotation": Design(
        {"games": 240, "game": {"strategies": ONE_BALANCED}, "compare": TOKEN},
        ["rounds", "win_strategy_balanced"],
    ),
    "rotated against not": Design(
        {"games": 240, "compare": {"strategies": [["robot"], ONE_BALANCED]}}, ["rounds", "win_order_1"]
    ),
    "precision": Design(
        {"precision": {"rounds": 0.1, "win_order_1": 0.036}, "game": ROBOTS, "compare": TOKEN},
        ["rounds", "win_order_1"],
    ),
    "noise seed": Design(
        {
            "games": 240,
            "game": {"strategies": {"name": "noisy", "like": "balanced", "noise": 3}},
            "compare": {"strategies.noisy.noise_seed": [1, 2]},
        }
    ),
}


class Unstored:
    """A study of one group that the analysis reads as it does a stored one. Its games are played as read."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        study = Study(**settings)
        self.cells = plan(study)
        self.groups = [self.cells]
        self.keys = pl.DataFrame([{"cell": cell.index, **cell.keys} for cell in self.cells])
        self.study = SimpleNamespace(
            retunings=1, smallest_effects={}, populations=(), across=(), compare=compared_keys(study)
        )
        self._asked = study
        self._simulators = [Simulator(cell.setup) for cell in self.cells]
        self._seed = self._games = 0

    def summary(self, seed: int, games: int | None = None) -> Summary:
        """The analysis of so many games a cell, or else of as many as the study asks for."""
        self._seed, self._games = seed, games or self._asked.games or FIRST_GAMES
        self.study.games = self.study.detail = self._games
        self._played = lru_cache(2)(self._play)
        summary = analyse(self, {m.name: m for m in metrics_for(self.cells) if not m.needs_detail})
        if games is None and self._asked.precision:
            while (needed := games_needed(summary, self._asked.precision, self._games)) > self._games:
                summary = self.summary(seed, needed)
        return summary

    def wanted(self, cell: Cell) -> int:
        """The games a cell of the last summary."""
        return self._games

    def chunks(self, group: int, names: Collection[str]) -> Iterator[dict[int, Columns]]:
        """The games of every cell, a range of deals at a time."""
        for deal in range(0, self._games, CHUNK_GAMES):
            spans = [
                range(self._games)[deal * cell.setup.rotations :][: CHUNK_GAMES * cell.setup.rotations]
                for cell in self.cells
            ]
            yield {
                cell.index: self.read(cell, span, names)
                for cell, span in zip(self.cells, spans, strict=True)
                if span
            }

    def read(self, cell: Cell, span: range, names: Collection[str]) -> Columns:
        """Some columns of some games."""
        rows, places = self._played(cell.index, span, 0), map(table_and_name, names)
        return {
            name: getattr(rows, table)[column] for name, (table, column) in zip(names, places, strict=True)
        }

    def scan(self, table: str, cell: int, span: range) -> pl.LazyFrame:
        """A table of some games."""
        rows = getattr(self._played(cell, span, self._games), table)
        return readable(compact(cell, [rows]).lazy(), self.cells[cell].setup)

    def _play(self, cell: int, span: range, detail: int) -> Rows:
        return self._simulators[cell].play(self._seed, span.start, len(span), detail=detail)


def _figures(design: str, summary: Summary) -> Iterator[tuple[str, dict[str, Any]]]:
    for table in ("estimates", "effects"):
        for metric in DESIGNS[design].metrics:
            yield f"{metric}, {table[:-1]}", getattr(summary, table).filter(metric=metric).row(-1, named=True)


def truth(design: str, games: int) -> dict[str, float]:
    """The design's figures in one large study, on a seed that no small one uses."""
    if not DESIGNS[design].metrics:
        return {}
    return {
        name: row["estimate"]
        for name, row in _figures(design, Unstored(DESIGNS[design].study).summary(0, games))
    }


def hits(task: tuple[str, Mapping[str, float], range]) -> Counter[str]:
    """How many of the small studies with those seeds cover each truth, or else give a false effect."""
    design, true, seeds = task
    found: Counter[str] = Counter()
    study = Unstored(DESIGNS[design].study)
    for seed in seeds:
        summary = study.summary(seed)
        for name, row in _figures(design, summary):
            found[name] += row["low"] <= true[name] <= row["high"]
        if not true:
            found["any false effect"] += EFFECT in summary.effects["verdict"]
    return found


def _sizes(games: int) -> Iterator[tuple[int, int]]:
    """The seed and the games of the large study, and then of small ones without end."""
    yield 0, games
    yield from ((seed, SMALL) for seed in count(1))


def _figures_by(table: pl.DataFrame, *keys: str, name: str = "") -> pl.DataFrame:
    ends = {end: f"{name}_{end}" if name else end for end in ("low", "high")}
    return table.select(*keys, estimate=name or "estimate", **ends)


def statistics(game: Mapping[str, Any], games: int) -> Iterator[Tables]:
    """The tables of `results.statistics`."""
    study = Unstored({"games": SMALL, "game": game})
    for seed, size in _sizes(games // 4):  # with detail, more would not fit in memory
        found = Statistics(study, study.summary(seed, size))
        yield {
            "win_by_order": _figures_by(found.win_by_order(), "start_order"),
            "win_by_strategy": _figures_by(found.win_by_strategy(), "strategy"),
            "win_by_first_plant": _figures_by(found.win_by_first_plant(), "first_plant"),
            "win_by_first_city": _figures_by(found.win_by_first_city(), "first_city"),
            "win_by_final_plant": _figures_by(found.win_by_final_plant(), "plant"),
            "win_by_rank": _figures_by(found.win_by_rank(), "rank"),
            **{f"by_zone({name})": _figures_by(found.by_zone(name), "zone") for name in ZONE_METRICS},
            "lead_changes": _figures_by(found.lead_changes(), "at_least"),
            "plant_prices": _figures_by(found.plant_prices(), "plant"),
            "plant_prices(by_round)": _figures_by(found.plant_prices(by_round=True), "plant", "round"),
            "fuel_prices": _figures_by(found.fuel_prices(), "fuel", "round"),
            "sell_outs": _figures_by(found.sell_outs(), "fuel", "round"),
            "variation": _figures_by(found.variation(), "source"),
        }


def tournament(games: int) -> Iterator[Tables]:
    """Three strategies, each alone against a table of each other."""
    tables = [[one, *[other] * 3] for one, other in permutations(["balanced", "novice", "robot"], 2)]
    study = Unstored({"games": SMALL, "compare": {"strategies": tables}})
    for seed, size in _sizes(games // 8):
        (found,) = Statistics(study, study.summary(seed, size)).tournaments()
        yield {
            "payoffs": _figures_by(found.payoffs, "strategy", "against"),
            "ranking": _figures_by(found.ranking, "strategy"),
        }


def plain_games(games: int) -> Iterator[Tables]:
    """The targets of `balance`, and what `value plants` takes from games that are not forked."""
    metrics = [*BY_ORDER[:4], all_metrics()["rounds"]]
    for seed, size in _sizes(games // 4):
        experiment = Experiment({}, size, seed)
        (sums,) = balance_search.play_variants(
            [(experiment.setup, range(size))], metrics, seed, lambda _: None
        )
        targets = balance_search.estimates(sums, metrics, experiment.setup, simultaneous=True)
        sales = value_plants.sales(experiment, size)
        yield {"balance": _figures_by(targets.with_row_index(), "index")} | {
            f"{name} by {kind}": _figures_by(rows, "plant", "stage", name=name)
            for name in ("paid", "buyers_win")
            for kind, rows in _by_kind(sales).items()
        }


def _by_kind(lots: pl.DataFrame) -> Tables:
    overall = pl.col("stage") == plant_forks.ANY
    return {"plant": lots.filter(overall), "stage": lots.filter(~overall)}


def what_ifs(games: int) -> Iterator[Tables]:
    """The gains of two alternatives in a game's fifth round."""
    record = Simulator(Experiment({}, 1, 0).setup).record(0, 0)
    for seed, size in _sizes(games // 8):
        found = what_if(record, ["pass", "cash +5"], round=5, games=size, seed=seed)
        yield {"gain": _figures_by(found.table, "alternative", "seat", name="gain")}


def _redrawn(fork: forks.Fork, columns: Mapping[str, type], games: int) -> Iterator[pl.DataFrame]:
    """Forks are dear, so small studies draw their deals from the large one, whose figures are then exact."""
    deals = round(games * FORKED)
    rows, random = Experiment({}, deals, 0).rows(fork, columns, deals, "Forking"), np.random.default_rng(1)
    yield rows
    while True:
        drawn = pl.DataFrame({"deal": random.integers(deals, size=SMALL)}).with_row_index()
        yield drawn.join(rows, on="deal").with_columns(deal="index")


def experiment(
    fork: forks.Fork, columns: Mapping[str, type], wanted: Sequence[tuple[str, list[str]]], games: int
) -> Iterator[Tables]:
    """The tables of `value cities`, `order` or `cash`."""
    for rows in _redrawn(fork, columns, games):
        yield {
            f"{value} by {', '.join(by)}": _figures_by(estimated(moments(rows, value, by), value, by), *by)
            for value, by in wanted
        }


def plants(games: int) -> Iterator[Tables]:
    """The gains and fair prices of `value plants`, with every search centred on the plant's number."""
    numbers = [plant.number for plant in Experiment({}, 1, 0).setup.plants]
    trials = {
        (number, stage): plant_forks.PriceProbe(number, fair_price.SPREAD, 0.15, 0.15)
        for number in numbers
        for stage in (plant_forks.ANY, *plant_forks.STAGES)
    }
    for rows in _redrawn(partial(plant_forks.fork_plants, trials), fair_price.COLUMNS, games):
        tables = {}
        for kind, part in _by_kind(rows).items():
            lots = part.partition_by(value_plants.KEYS, as_dict=True)
            prices = [
                (*lot, *fair_price.PriceSearch(1, 1, len(lots), lot[0], rows=own).price())
                for lot, own in lots.items()
            ]
            schema = {"plant": int, "stage": str, "estimate": float, "low": float, "high": float}
            gains = mean_by_deal(
                part, "at_number", value_plants.KEYS, within=possible.GAIN, simultaneous=True
            )
            tables[f"fair_price by {kind}"] = pl.DataFrame(prices, schema, orient="row")
            tables[f"gain by {kind}"] = _figures_by(gains, *value_plants.KEYS)
        yield tables


BY_PLACE = {"round": int, "place": int, "gain": float}
# Each yields its tables for the large study, and then for one small study after another.
SOURCES: dict[str, Callable[[int], Iterator[Tables]]] = {
    "like players": partial(statistics, {}),
    "unlike players": partial(statistics, {"edition": "original", "map": "usa", "strategies": ONE_BALANCED}),
    "tournament": tournament,
    "plain games": plain_games,
    "what-if": what_ifs,
    "value cities": partial(
        experiment,
        partial(forks.fork_city, ()),
        value_cities.COLUMNS,
        [("gain", by) for by in value_cities.SPLITS.values()],
    ),
    "first plants": partial(
        experiment, forks.fork_first_plant, {"plant": int, "gain": float}, [("gain", ["plant"])]
    ),
    "value order": partial(
        experiment,
        partial(forks.fork_order, 11),
        BY_PLACE | {"ends": float},
        [("gain", ["round", "place"]), ("ends", ["round"])],
    ),
    "value cash": partial(
        experiment,
        partial(forks.fork_cash, 11, 10),
        BY_PLACE | {"win": float},
        [("gain", ["round"]), ("gain", ["round", "place"]), ("win", ["round", "place"])],
    ),
    "value plants": plants,
}


def together(studies: int, games: int, source: str) -> list[tuple[str, str, float, float]]:
    """For each table: the share of studies in which all its intervals hold, and their mean number."""
    held, intervals = Counter[str](), Counter[str]()
    with workers(1):
        tables = SOURCES[source](games)
        true = {name: t.drop("low", "high").rename({"estimate": "true"}) for name, t in next(tables).items()}
        for small in islice(tables, studies):
            for name, table in small.items():
                rows = table.join(true[name], on=table.columns[:-3], nulls_equal=True).drop_nulls(
                    ["low", "true"]
                )
                # A truth that is at a limit may pass it by a rounding error.
                held[name] += rows["true"].is_between(rows["low"] - 1e-9, rows["high"] + 1e-9).all()
                intervals[name] += rows.height
    return [(source, name, held[name] / studies, intervals[name] / studies) for name in true]


def stopping_bias(share: float, precision: float, studies: int) -> float:
    """How far, on average and as a part of it, a share comes out off when it is played to a precision."""
    random = np.random.default_rng(1)
    games, events, wanted = np.zeros(studies, int), np.zeros(studies, int), np.full(studies, FIRST_GAMES)
    while (wanted > games).any():
        events, games = events + random.binomial(wanted - games, share), wanted
        found = events / games
        sums = {"estimate": found, "variance": found * (1 - found) / (games - 1), "event_size": 1 / games}
        ends = with_intervals(pl.DataFrame(sums | {"deals": games, "lowest": 0, "highest": 1}), share=True)
        widths = (ends["high"] - ends["low"]) / 2 / precision
        wanted = np.array([next_look(*look) for look in zip(widths, games, strict=True)])
    return float(found.mean() / share - 1)


def _tell(group: str, name: str, figure: float, band: tuple[float, float], remark: str = "") -> bool:
    inside = band[0] <= figure <= band[1]
    print(f"{group:<20} {name:<32} {figure:6.1%}{remark}{'' if inside else '  outside its band'}", flush=True)
    return inside


def _check_design(design: str, options: argparse.Namespace) -> Iterator[bool]:
    seeds, true = range(1, options.studies + 1), truth(design, options.truth)
    tasks = [(design, true, seeds[at : at + STUDIES_A_TASK]) for at in range(0, len(seeds), STUDIES_A_TASK)]
    found: Counter[str] = Counter()
    for part in map_unordered(hits, tasks, jobs=options.jobs, processes=True):
        found.update(part)
    band = FALSE_EFFECTS if not true else AT_LEAST if design == "precision" else COVERAGE
    for name, covered in found.items():
        yield _tell(design, name, covered / len(seeds), band)


def _check_tables(sources: Sequence[str], options: argparse.Namespace) -> Iterator[bool]:
    measure = partial(together, options.studies, options.truth)
    for rows in map_unordered(measure, sources, jobs=options.jobs, processes=True):
        for source, name, held, intervals in rows:
            yield _tell(source, name, held, AT_LEAST, f"  of {intervals:.0f} intervals at once")


def _tell_stopping_bias() -> None:
    for precision in (0.01, 0.005, 0.002):
        bias, share = min((stopping_bias(share, precision, 20_000), share) for share in RARE_SHARES)
        print(f"{'stopping':<20} {f'to ±{precision}: a share of {share}':<32} {bias:+6.1%}  the worst bias")


def main() -> int:
    """Print a line for each figure."""
    everything = [*DESIGNS, *SOURCES, "stopping"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--studies", type=int, default=2000, help="small studies of each design")
    parser.add_argument("--truth", type=int, default=480_000, help="games a cell in the largest study")
    parser.add_argument("--jobs", type=int, help="workers (default: all cores)")
    parser.add_argument("--only", "--design", choices=everything, action="append", help="these only")
    options = parser.parse_args()
    chosen = options.only or everything
    inside = [each for name in chosen if name in DESIGNS for each in _check_design(name, options)]
    inside += _check_tables([name for name in chosen if name in SOURCES], options)
    if "stopping" in chosen:
        _tell_stopping_bias()
    return int(not all(inside))


if __name__ == "__main__":
    sys.exit(main())
