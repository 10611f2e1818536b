"""A user's expression, checked against a table's columns, that gives one value for each game."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import polars as pl

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.study.metrics import sql
from pgsim.study.metrics.metric import Array, Games

_VALUE = "the value"  # no column's name
_TRIAL_ROWS = 6
_POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
_NOT_ONE_VALUE = (
    "it must sum up a game's rows of {} in one value, with such as max(...), sum(...) or avg(...)"
)
_OTHER_GAMES = (
    "it depends on other games, and a metric is a figure of one game: pgsim takes the mean itself. "
    'To sum up the rows of a game, give table = "seats", "rounds" or "auctions"'
)


class Formula:
    """Making one tries the expression on made-up rows, so that a mistake is found before any game."""

    def __init__(self, value: str | pl.Expr, table: str, schema: pl.Schema) -> None:
        self.table, self._schema = table, schema
        self._value: str | pl.Expr = value
        rows = _made_up_rows(schema, table)
        if isinstance(value, str):
            self._value, self.columns, aggregates = sql.checked(value, schema.names(), table)
            if aggregates != (table != "games"):
                raise InputError(_OTHER_GAMES if aggregates else _NOT_ONE_VALUE.format(table))
        else:
            self.columns = _columns_of(value, schema, table)
        with _explained():
            self.dtype = self._tried(rows)
        if table == "games" and isinstance(value, pl.Expr) and _looks_at_other_rows(value, rows):
            raise InputError(_OTHER_GAMES)

    def _tried(self, rows: pl.DataFrame) -> pl.DataType:
        query = self._query(rows.lazy())
        try:
            dtype = query.collect().schema[_VALUE]
        except pl.exceptions.InvalidOperationError as error:
            if "conversion" not in str(error) and "incomplete mapping" not in str(error):
                raise
            dtype = query.collect_schema()[_VALUE]  # it is the made-up text that does not fit
        if dtype == pl.List and self.table != "games":
            raise InputError(_NOT_ONE_VALUE.format(self.table))
        if not (dtype.is_numeric() or dtype == pl.Boolean):
            kind = "text" if dtype == pl.String else "a list" if dtype == pl.List else str(dtype).lower()
            raise InputError(f"it gives {kind}, and a metric must give a number, or true or false")
        return dtype

    def _query(self, rows: pl.LazyFrame) -> pl.LazyFrame:
        """`game` and its value. A column that only other cells have is null, as it is in the results."""
        absent = self.columns - set(rows.collect_schema())
        rows = rows.with_columns(pl.lit(None, self._schema[name]).alias(name) for name in absent)
        if isinstance(self._value, str):
            grouping = "" if self.table == "games" else "GROUP BY game"
            return rows.sql(f'SELECT game, ({self._value}) AS "{_VALUE}" FROM self {grouping}')
        value = self._value.alias(_VALUE)
        return rows.select("game", value) if self.table == "games" else rows.group_by("game").agg(value)

    def values(self, games: Games) -> Array:
        """Each game's value; NaN if it does not count."""
        found = np.full(len(games), np.nan)
        for rows in games.rows(self.table, readable=True):
            with _explained():
                table = self._query(rows).select("game", pl.col(_VALUE).cast(pl.Float64)).collect()
            games.put(found, table["game"].to_numpy(), table[_VALUE].to_numpy())
        return np.where(np.isfinite(found), found, np.nan)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except _POLARS_ERRORS as error:
        cause = str(error).partition("\n")[0].partition(" at Line:")[0]
        raise InputError(f"it cannot be worked out: {cause}") from None


def _columns_of(value: pl.Expr, schema: pl.Schema, table: str) -> frozenset[str]:
    for name in value.meta.root_names():
        if name and name not in schema:
            near = names.match(name, schema.names(), f"{table} column")
            raise InputError(f"unknown {table} column {name!r}. Did you mean {near!r}?")
    return frozenset(value.meta.root_names()) & set(schema)


def _made_up_rows(schema: pl.Schema, table: str) -> pl.DataFrame:
    """A few games in which every column varies."""
    row = pl.int_range(_TRIAL_ROWS)
    number = row * 5 % _TRIAL_ROWS + 1
    special = {pl.Boolean: number % 2 == 0, pl.List: pl.concat_list(number, number + 1)}
    columns = {name: special.get(dtype.base_type(), number).cast(dtype) for name, dtype in schema.items()}
    columns["game"] = row if table == "games" else row // 3
    return pl.select(column.alias(name) for name, column in columns.items())


def _looks_at_other_rows(value: pl.Expr, rows: pl.DataFrame) -> bool:
    """Whether it, or any part of it, gives a row another value when that row stands alone."""
    with suppress(*_POLARS_ERRORS):  # a part may make no sense without the rest
        together, *alone = (
            some.with_columns(value.alias(_VALUE))[_VALUE].to_list() for some in (rows, *rows.iter_slices(1))
        )
        if repr([[each] for each in together]) != repr(alone):  # as text, so that NaN equals NaN
            return True
    return any(_looks_at_other_rows(part, rows) for part in value.meta.pop())
