"""The metrics that a user adds, made into the same `Metric` as the built-in ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import nan

import numpy as np
import polars as pl

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.values import ErrorCollector, error_context
from pgsim.stats.possible import ANYTHING, COUNT
from pgsim.study.metrics.builtin import all_metrics, metrics_for
from pgsim.study.metrics.course import OF_A_ROUND, of_a_round
from pgsim.study.metrics.formula import Formula
from pgsim.study.metrics.metric import SHARE, Array, Games, Metric, from_values
from pgsim.study.metrics.user import UserMetric
from pgsim.study.plan import Cell
from pgsim.study.second_opinion import names_players
from pgsim.study.store.parts import MAIN_TABLES

SHARE_EFFECT = 0.02  # the smallest of interest, as for most built-in shares


def with_added(
    cells: Sequence[Cell],
    added: Sequence[UserMetric],
    schema: Callable[[str], pl.Schema],
    detail: int,
    mentioned: Iterable[str] = (),
) -> list[Metric]:
    """The cells' metrics, then the user's. A metric of a round is also added by being `mentioned`."""
    metrics = {metric.name: metric for metric in metrics_for(cells) if detail or not metric.needs_detail}
    asked = [UserMetric(name) for name in mentioned if of_a_round(name)]
    with ErrorCollector() as errors:
        for given in [*asked, *added]:
            with errors.at(f"metric {given.name}"):
                metric = _shipped(given) if given.value is None else _own(given, given.value, cells, schema)
                if metric.needs_detail and not detail:
                    raise InputError("it needs the rounds or the auctions, and detail = 0 keeps none")
                metrics[metric.name] = _as_described(metric, given)
    return list(metrics.values())


def _shipped(given: UserMetric) -> Metric:
    shipped = all_metrics()
    if metric := of_a_round(given.name) or shipped.get(names.find(given.name, shipped) or ""):
        if given.unit or given.table != "games":
            raise InputError("a shipped metric keeps its own table and unit")
        return replace(metric, added=True)
    raise InputError(
        f'it needs a value, such as "margin >= 3", unless it is one of {", ".join(OF_A_ROUND)} '
        "with a round for N"
    )


def _own(
    given: UserMetric, value: str | pl.Expr, cells: Sequence[Cell], schema: Callable[[str], pl.Schema]
) -> Metric:
    _check_name(given.name, cells)
    formula = Formula(value, given.table, schema(given.table))
    is_share = formula.dtype == pl.Boolean or bool(names.find(given.unit, [SHARE]))
    if is_share and given.unit and not names.find(given.unit, [SHARE]):
        raise InputError(f"true or false is a share, so its unit cannot be {given.unit!r}")

    def values(games: Games) -> Array:
        with error_context(f"metric {given.name}"):
            found = formula.values(games)
            if is_share and np.any(games.finished & (np.abs(found - 0.5) > 0.5 + 1e-9)):
                raise InputError("its unit is share, but it is not between 0 and 1 in every game")
        return found

    label = given.name.replace("_", " ")
    written = " ".join(value.split()) if isinstance(value, str) else "A polars expression"
    return Metric(
        given.name,
        label[0].upper() + label[1:],
        written if given.table == "games" else f"{written}, over a game's {given.table}",
        SHARE if is_share else given.unit,
        SHARE_EFFECT if is_share else nan,
        f"“{{label}}” is {{}}{_unit_in_words(given.unit) * (not is_share)} [higher|lower]",
        ("game",),
        *from_values(values),
        limits=lambda _: COUNT if is_share else ANYTHING,
        needs_detail=given.table not in MAIN_TABLES,
        fractional=not (formula.dtype.is_integer() or is_share),
        added=True,
        names_players=any(
            names_players(name) or name in ("strategy", "retuning") for name in formula.columns
        ),
    )


def _unit_in_words(unit: str) -> str:
    """`Metric.change` is a template, whose marks a unit must not bring along."""
    return unit and " " + unit.translate(str.maketrans("{}[]", "()()"))


def _check_name(name: str, cells: Sequence[Cell]) -> None:
    strategies = {strategy.name for cell in cells for strategy in cell.setup.strategies}
    shipped = all_metrics(strategies, {rule.name for cell in cells for rule in cell.setup.house_rules})
    if names.find(name, [*shipped, *(metric.family for metric in shipped.values())]) or of_a_round(name):
        raise InputError("pgsim has a metric of that name. Choose another")


def _as_described(metric: Metric, given: UserMetric) -> Metric:
    if metric.is_share and (given.smallest_effect or 0) >= 1:
        raise InputError("it is a share from 0 to 1: write a smallest_effect of two points as 0.02")
    return replace(
        metric,
        label=given.label or metric.label,
        meaning=given.meaning or metric.meaning,
        smallest_effect=given.smallest_effect or metric.smallest_effect,
    )
