"""The answer of a study, from one pass over its games: estimates, effects and their verdicts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs
from threadpoolctl import threadpool_limits

from pgsim.stats.intervals import floats, with_intervals
from pgsim.stats.verdicts import judge
from pgsim.study.analysis import factorial
from pgsim.study.analysis.agreement import with_agreement
from pgsim.study.analysis.contrasts import RETUNING_COLUMNS, StudyMoments, deal_series
from pgsim.study.analysis.measured import games_of, study_metrics
from pgsim.study.metrics.metric import Games, Metric, columns_of
from pgsim.study.plan import Cell, baseline_first
from pgsim.study.store.result_store import ResultStore

FIGURES: list[str | pl.Expr] = [
    "metric",
    "estimate",
    "low",
    "high",
    "games",
    "deals",
    "se",
    cs.by_name(RETUNING_COLUMNS, require_all=False),
]


@dataclass(frozen=True)
class Summary:
    """What a study found. A figure that could not be measured is null."""

    metrics: Mapping[str, Metric]  # with the study's own smallest effects
    moments: StudyMoments
    estimates: pl.DataFrame  # a metric in a cell
    effects: pl.DataFrame  # a metric in an arm, less the baseline's
    factorial: pl.DataFrame  # main effects and interactions, where several keys are compared
    distributions: pl.DataFrame  # cell, metric, value, games; the value is null where a game has none
    # These two are filled in by checks.py.
    second_opinion: pl.DataFrame = field(default_factory=pl.DataFrame)
    stalls: pl.DataFrame = field(default_factory=pl.DataFrame)


def analyse(stored: ResultStore, metrics: Mapping[str, Metric] | None = None) -> Summary:
    """Estimate every metric in every cell, and judge every difference from a baseline."""
    metrics = study_metrics(stored) if metrics is None else metrics
    # BLAS's idle threads spin between these small products, which cost a wide group half as much again.
    with threadpool_limits(1, "blas"):
        moments, distributions = _count(stored, list(metrics.values()))
        metrics = {name: with_smallest_effect(each, stored.cells, moments) for name, each in metrics.items()}
        return Summary(
            metrics,
            moments,
            _estimates(stored, moments, metrics),
            _effects(stored, moments, metrics),
            _factorial(stored, moments, metrics),
            distributions,
        )


def with_keys(stored: ResultStore, frame: pl.DataFrame) -> pl.DataFrame:
    """`frame` with the varied keys of its `cell` in front."""
    keys = stored.keys.select("cell", pl.exclude(frame.columns))  # a table by zone has its own `zone`
    rows = frame.with_columns(pl.col("cell").cast(keys["cell"].dtype))
    joined = rows.join(keys, on="cell", maintain_order="left")
    return joined.select(*keys.columns, pl.exclude(keys.columns))


def with_smallest_effect(metric: Metric, cells: Sequence[Cell], moments: StudyMoments) -> Metric:
    """One whose scale nobody has stated gets a tenth of its standard deviation, as `rounds` roughly has."""
    if not np.isnan(metric.smallest_effect):
        return metric
    levels = moments.contrasts([(metric.name, {cell.index: 1}) for cell in cells])
    mean, variance, games = floats(levels, "estimate", "variance", "games")
    spreads = np.sqrt(variance * games)
    varying = spreads[spreads > 1e-6 * np.abs(mean)]  # less is a constant's rounding error
    size = float(np.median(varying)) if len(varying) else 1
    return replace(metric, smallest_effect=float(f"{size / 10:.1g}"))


def _count(stored: ResultStore, metrics: Sequence[Metric]) -> tuple[StudyMoments, pl.DataFrame]:
    """The one pass over the games, for the moments and the distributions."""
    retunings = stored.study.retunings
    moments, spread = StudyMoments(retunings), Counter[tuple[int, str, int | None]]()
    names = columns_of(metrics) | ({"game"} if retunings > 1 else set())
    for group, cells in enumerate(stored.groups):
        blocks = moments.open(cells, metrics)
        for read in stored.chunks(group, names):
            chunk = {index: games_of(stored, stored.cells[index], columns) for index, columns in read.items()}
            for block in blocks:
                block.add(chunk)
            for (index, games), metric in product(chunk.items(), (m for m in metrics if m.has_histogram)):
                spread.update(
                    {(index, metric.name, value): n for value, n in _histogram(metric, games).items()}
                )
    schema = {"cell": int, "metric": str, "value": int, "games": int}
    table = pl.DataFrame([(*key, games) for key, games in spread.items() if games], schema, orient="row")
    return moments, table.sort("cell", "metric", "value")


def _histogram(metric: Metric, games: Games) -> dict[int | None, int]:
    """The finished games by value. Those that the metric does not count are under None."""
    value, per = metric.measure(games)
    counts = np.bincount(value[per > 0]).tolist()
    return dict(enumerate(counts)) | {None: int(games.finished.sum()) - sum(counts)}


def _estimates(stored: ResultStore, moments: StudyMoments, metrics: Mapping[str, Metric]) -> pl.DataFrame:
    cells = range(len(stored.cells))
    wanted = [(name, {cell: 1}, cell) for cell in cells for name in metrics if moments.has(name, cell)]
    table = moments.contrasts(wanted, cell=int)
    table = with_intervals(table, share=[metrics[name].is_share for name in table["metric"]])
    return with_keys(stored, table.select("cell", *FIGURES))


def comparable(moments: StudyMoments, metric: Metric, cells: Sequence[Cell]) -> bool:
    """Whether the cells' figures can be subtracted from one another."""
    return (
        moments.has(metric.name, *(cell.index for cell in cells))
        and any(metric.varies(cell.setup) for cell in cells)
        and not (metric.has_par and len({cell.setup.players for cell in cells}) > 1)
    )


def _differences(
    stored: ResultStore,
    moments: StudyMoments,
    metrics: Mapping[str, Metric],
    wanted: list[Any],
    **labels: type,
) -> pl.DataFrame:
    """For each (weights on cells, *labels), every metric's difference with its interval and verdict."""
    rows = [
        (name, weights, metric.smallest_effect, *named)
        for weights, *named in wanted
        for name, metric in metrics.items()
        if comparable(moments, metric, [stored.cells[index] for index in weights])
    ]
    table = with_intervals(moments.contrasts(rows, smallest_effect=float, **labels))
    return with_keys(stored, judge(table.select(*labels, *FIGURES, "smallest_effect")))


def _effects(stored: ResultStore, moments: StudyMoments, metrics: Mapping[str, Metric]) -> pl.DataFrame:
    wanted = [
        ({arm.index: 1, base.index: -1}, arm.index, base.index, deal_series(arm) == deal_series(base))
        for base, *arms in map(baseline_first, stored.groups)
        for arm in arms
    ]
    effects = _differences(stored, moments, metrics, wanted, cell=int, baseline=int, paired=bool)
    effects = effects.select(pl.exclude("baseline", "paired"), "baseline", "paired")
    if len(stored.study.populations) < 2:
        return effects
    return with_agreement(effects, [*stored.study.across, *stored.study.compare])


def _factorial(stored: ResultStore, moments: StudyMoments, metrics: Mapping[str, Metric]) -> pl.DataFrame:
    wanted = [
        (term.weights, cells[0].baseline, term.kind, term.name)
        for cells in stored.groups
        for term in factorial.terms(cells, stored.study.compare)
    ]
    table = _differences(stored, moments, metrics, wanted, cell=int, kind=str, term=str)
    compared = set(stored.keys.columns) - {"cell", "population", *stored.study.across}
    return table.drop(compared).rename({"cell": "baseline"})
