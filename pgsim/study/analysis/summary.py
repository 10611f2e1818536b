"""The answer of a study, from one pass over its games: estimates, effects and their verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from threadpoolctl import threadpool_limits

from pgsim.stats.intervals import with_intervals
from pgsim.stats.verdicts import judge
from pgsim.study.analysis import factorial
from pgsim.study.analysis.agreement import with_agreement
from pgsim.study.analysis.distributions import Distributions
from pgsim.study.analysis.tally import Tallies, deal_series
from pgsim.study.metrics.builtin import FIRED, GAME_COLUMNS, by_metric, metrics_for
from pgsim.study.metrics.games import SEAT_COLUMNS, Games
from pgsim.study.metrics.metric import Metric
from pgsim.study.plan import Cell
from pgsim.study.store.result_store import ResultStore

FIGURES = ["metric", "estimate", "low", "high", "games"]


@dataclass(frozen=True)
class Summary:
    """What a study found. A figure that could not be measured is null."""

    metrics: Mapping[str, Metric]
    smallest_effects: Mapping[str, float]
    tallies: Tallies
    estimates: pl.DataFrame  # a metric in a cell
    effects: pl.DataFrame  # a metric in an arm, less the baseline's
    factorial: pl.DataFrame  # main effects and interactions, where several keys are compared
    distributions: pl.DataFrame  # cell, metric, value, games


def analyse(stored: ResultStore) -> Summary:
    """Estimate every metric in every cell, and judge every difference from a baseline."""
    metrics = {metric.name: metric for metric in metrics_for(stored.cells)}
    smallest = {name: metric.smallest_effect for name, metric in metrics.items()}
    smallest |= by_metric(stored.study.smallest_effects, list(metrics.values()), "metric in smallest_effects")
    metrics = _measurable(stored, metrics)
    # BLAS's idle threads spin between these small products, which cost a wide group half as much again.
    with threadpool_limits(1, "blas"):
        tallies, distributions = _count(stored, list(metrics.values()))
        return Summary(
            metrics,
            smallest,
            tallies,
            _estimates(stored, tallies, metrics),
            _effects(stored, tallies, metrics, smallest),
            _factorial(stored, tallies, metrics, smallest),
            distributions.frame(),
        )


def with_keys(stored: ResultStore, frame: pl.DataFrame) -> pl.DataFrame:
    """`frame` with the varied keys of its `cell` in front."""
    keys = stored.keys.select("cell", pl.exclude(frame.columns))  # a table by zone has its own `zone`
    rows = frame.with_columns(pl.col("cell").cast(keys["cell"].dtype))
    joined = rows.join(keys, on="cell", maintain_order="left")
    return joined.select(*keys.columns, pl.exclude(keys.columns))


def _measurable(stored: ResultStore, metrics: dict[str, Metric]) -> dict[str, Metric]:
    """The metrics that read no column which is newer than some of the stored games."""
    kept = dict(metrics)
    for cell in stored.cells:
        lacking = {table: stored.lacking_columns(table, cell) for table in ("games", "seats")}
        if any(lacking.values()):
            empty = (stored.rows(table, cell, range(0)).drop(new).collect() for table, new in lacking.items())
            games = Games(cell.setup, *empty)
            for name, metric in metrics.items():
                try:
                    metric.measure(games)
                except pl.exceptions.ColumnNotFoundError:
                    kept.pop(name, None)
    return kept


def _count(stored: ResultStore, metrics: Sequence[Metric]) -> tuple[Tallies, Distributions]:
    tallies, distributions = Tallies(), Distributions()
    columns = GAME_COLUMNS + [metric.name for metric in metrics if metric.family == FIRED]
    for group, cells in enumerate(stored.groups):
        opened = tallies.open(cells, metrics)
        for frames in stored.chunks(group, games=columns, seats=SEAT_COLUMNS):
            chunk = {index: Games(stored.cells[index].setup, *pair) for index, pair in frames.items()}
            for tally in opened:
                tally.add(chunk)
            distributions.add(chunk)
    return tallies, distributions


def _estimates(stored: ResultStore, tallies: Tallies, metrics: Mapping[str, Metric]) -> pl.DataFrame:
    wanted = [
        (name, cell.index) for cell in stored.cells for name in metrics if tallies.has(name, cell.index)
    ]
    table = with_intervals(
        tallies.frame([(name, {index: 1}) for name, index in wanted]),
        share=[metrics[name].is_share for name, _ in wanted],
    )
    cells = pl.Series("cell", [index for _, index in wanted], dtype=pl.Int64)
    return with_keys(stored, table.select(cells, *FIGURES, "deals", "se"))


def _comparable(tallies: Tallies, metric: Metric, cells: Sequence[Cell]) -> bool:
    """Whether the cells' figures can be subtracted from one another."""
    return (
        tallies.has(metric.name, *(cell.index for cell in cells))
        and any(metric.varies(cell.setup) for cell in cells)
        and not (metric.has_par and len({cell.setup.players for cell in cells}) > 1)
    )


def _judged(table: pl.DataFrame, smallest: Mapping[str, float]) -> pl.DataFrame:
    """Differences with intervals and verdicts."""
    table = with_intervals(table)
    matters = pl.Series("smallest_effect", [smallest[name] for name in table["metric"]], dtype=pl.Float64)
    return judge(table.select(*FIGURES, "deals", "se", matters))


def _effects(
    stored: ResultStore, tallies: Tallies, metrics: Mapping[str, Metric], smallest: Mapping[str, float]
) -> pl.DataFrame:
    wanted = [
        (name, arm, baseline)
        for baseline, *arms in stored.groups
        for arm in arms
        for name, metric in metrics.items()
        if _comparable(tallies, metric, [arm, baseline])
    ]
    table = tallies.frame([(name, {arm.index: 1, baseline.index: -1}) for name, arm, baseline in wanted])
    design = pl.DataFrame(
        [
            (arm.index, baseline.index, deal_series(arm) == deal_series(baseline))
            for _, arm, baseline in wanted
        ],
        {"cell": pl.Int64, "baseline": pl.Int64, "paired": pl.Boolean},
        orient="row",
    )
    effects = with_keys(stored, _judged(table, smallest).hstack(design))
    if len(stored.study.populations) < 2:
        return effects
    return with_agreement(effects, [*stored.study.across, *stored.study.compare])


def _factorial(
    stored: ResultStore, tallies: Tallies, metrics: Mapping[str, Metric], smallest: Mapping[str, float]
) -> pl.DataFrame:
    wanted = [
        (name, cells[0].index, term)
        for cells in stored.groups
        for term in factorial.terms(cells, stored.study.compare)
        for name, metric in metrics.items()
        if _comparable(tallies, metric, [stored.cells[index] for index in term.weights])
    ]
    table = tallies.frame([(name, term.weights) for name, _, term in wanted])
    terms = pl.DataFrame(
        [(baseline, term.kind, term.name) for _, baseline, term in wanted],
        {"cell": pl.Int64, "kind": pl.String, "term": pl.String},
        orient="row",
    )
    table = with_keys(stored, terms.hstack(_judged(table, smallest)))
    repeated = {"population", *stored.study.across}
    return table.drop(key for key in stored.keys.columns[1:] if key not in repeated).rename(
        {"cell": "baseline"}
    )
