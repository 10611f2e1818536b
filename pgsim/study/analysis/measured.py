"""What is measured in stored results: their metrics, and their games as those read them."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from pgsim.game.columns import Columns
from pgsim.loading.names import find
from pgsim.notices import warn
from pgsim.study.metrics.added import with_added
from pgsim.study.metrics.builtin import by_metric
from pgsim.study.metrics.metric import Games, Metric, Tables
from pgsim.study.plan import Cell
from pgsim.study.store.columns import table_and_name
from pgsim.study.store.parts import MAIN_TABLES
from pgsim.study.store.result_store import ResultStore
from pgsim.words import listed


def study_metrics(stored: ResultStore) -> dict[str, Metric]:
    """The study's metrics, but for those that read a column which is newer than some of its games."""
    study = stored.study
    sizes = {
        name: size for name, size in study.smallest_effects.items() if not find(name, stored.lost_metrics)
    }
    mentioned = [*sizes, *(study.precision if isinstance(study.precision, Mapping) else ())]
    metrics = with_added(stored.cells, stored.user_metrics, stored.schema, study.detail, mentioned)
    smallest = by_metric(sizes, metrics, "metric in smallest_effects")
    newer = newer_columns(stored)
    extent = f" (the first {study.detail:,} games of a cell)" * (study.detail < study.games)
    return {
        metric.name: replace(
            metric,
            smallest_effect=smallest.get(metric.name, metric.smallest_effect),
            meaning=metric.meaning + extent * metric.needs_detail,
        )
        for metric in metrics
        if newer.isdisjoint(map(table_and_name, metric.columns))
    }


def newer_columns(stored: ResultStore) -> set[tuple[str, str]]:
    """The table and the name of each column that is newer than some of the games."""
    return {
        (table, name)
        for cell in stored.cells
        for table in MAIN_TABLES
        for name in stored.lacking_columns(table, cell)
    }


def warn_of_limits(stored: ResultStore, metrics: Mapping[str, Metric]) -> None:
    """Say which of the user's metrics rest on fewer games than the study, and which are missing."""
    study = stored.study
    limited = [name for name, metric in metrics.items() if metric.added and metric.needs_detail]
    if limited and study.detail < study.games:
        warn(
            f"Only the first {study.detail:,} of a cell's {study.games:,} games count for {listed(limited)}: "
            "`detail` sets how many keep their rounds and auctions."
        )
    if stored.lost_metrics:
        warn(
            f"A polars expression is not stored with results, so they lack {listed(stored.lost_metrics)}. "
            "Pass it again with pgsim.load(DIR, metrics=[...])."
        )


def games_of(stored: ResultStore, cell: Cell, columns: Columns) -> Games:
    """Columns that were read from a cell, with the way to the rest of those games' rows."""

    def rows(table: str, games: range, readable: bool) -> pl.LazyFrame:
        return stored.scan(table, cell.index, games) if readable else stored.rows(table, cell, games)

    return Games(cell.setup, columns, Tables(rows, stored.study.detail))
