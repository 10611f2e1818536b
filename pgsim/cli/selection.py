"""Choose rows and columns of a table, from what was typed on the command line."""

import operator
import re
from collections.abc import Sequence

import polars as pl

from pgsim.errors import InputError
from pgsim.loading.names import match
from pgsim.loading.values import error_context, flag, number

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_CONDITION = re.compile(f"(.+?)({'|'.join(_COMPARISONS)})(.+)")


def chosen(table: pl.LazyFrame, conditions: Sequence[str], columns: Sequence[str]) -> pl.LazyFrame:
    """The rows that meet every condition, such as "rounds>=10", with these columns or else all."""
    for condition in conditions:
        with error_context(condition):
            table = table.filter(_condition(table, condition))
    known = table.collect_schema().names()
    return table.select(dict.fromkeys(match(name, known, "column") for name in columns).keys() or known)


def _condition(table: pl.LazyFrame, text: str) -> pl.Expr:
    if not (parts := _CONDITION.fullmatch(text)):
        raise InputError("write a column, one of = != < <= > >=, and a value, such as players=4")
    schema = table.collect_schema()
    name, sign, typed = match(parts[1], schema.names(), "column"), parts[2], parts[3].strip().strip("\"'")
    column, kind = pl.col(name), schema[name]
    value: object
    if kind == pl.List:
        if sign not in ("=", "==", "!="):
            raise InputError(f"{name} is a list: use = for one that it holds, or != for one that it lacks")
        column, value = column.list.contains(int(number(typed, name, 0, 1e9))), True
    elif kind == pl.Boolean:
        value = flag(typed, name)
    elif kind.is_numeric():
        value = number(typed, name, -1e18, 1e18)
    else:
        present = table.select(column.drop_nulls().unique().sort()).collect(engine="streaming")
        value = match(typed, present.to_series(), name)
    kept: pl.Expr = _COMPARISONS[sign](column, value)
    return kept.fill_null(sign == "!=")
