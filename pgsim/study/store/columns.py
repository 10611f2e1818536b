"""Rows on their way to disk, where they are compact, and back, where they are easy to use."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import polars.selectors as cs

from pgsim.game.columns import Columns
from pgsim.game.simulator import PROMOS
from pgsim.model.setup import Setup
from pgsim.study.labels import zone_label

_ZERO_IS_NEVER = ("step2_round", "step3_round", "first_plant", "step2_place", "plant")
_ONLY_IF_FINISHED = ("winner_powered", "margin")
_FINAL_PLANTS = cs.matches(r"^plant_\d+$")


def table_and_name(column: str) -> tuple[str, str]:
    """Where a column such as "seats.win" is. One that names no table is in the games."""
    table, _, name = column.rpartition(".")
    return table or "games", name


def compact(cell: int, batches: Sequence[Columns]) -> pl.DataFrame:
    """One table's rows from consecutive batches, as they are stored."""
    columns: Columns = {}
    for name in batches[0]:
        values = np.concatenate([batch[name] for batch in batches])
        if name == "final_plants":
            columns |= {f"plant_{place}": plants for place, plants in enumerate(values.T, start=1)}
        else:
            columns[name] = values
    return pl.DataFrame(columns, nan_to_null=True).select(pl.lit(cell, pl.Int16).alias("cell"), pl.all())


def readable(rows: pl.LazyFrame, setup: Setup) -> pl.LazyFrame:
    """Stored rows with names for codes, nulls for what never happened, and integers that do not wrap."""
    present = rows.collect_schema().names()
    names = {
        "zone": [zone_label(zone) for zone in setup.zones],
        "strategy": [strategy.name for strategy in setup.strategies],
        "first_city": setup.board.cities,
        "promo": PROMOS,
    }
    changes = {
        **{
            name: pl.col(name).replace_strict(dict(enumerate(labels)), default=None, return_dtype=pl.String)
            for name, labels in names.items()
        },
        **{name: pl.when(pl.col(name) != 0).then(name) for name in _ZERO_IS_NEVER},
        **{name: pl.when("finished").then(name) for name in _ONLY_IF_FINISHED},
    }
    rows = rows.cast({cs.integer(): pl.Int64}).with_columns(
        change.alias(name) for name, change in changes.items() if name in present
    )
    if "plant_1" in present:
        plants = pl.concat_list(_FINAL_PLANTS).list.filter(pl.element() != 0)
        rows = rows.with_columns(final_plants=plants).drop(_FINAL_PLANTS)
    deal = (pl.col("game") // setup.rotations).alias("deal")
    return rows.select("cell", "game", deal, pl.exclude("cell", "game", "deal"))
