"""Finds rule values that meet a target, and confirms them on fresh deals."""

from dataclasses import dataclass
from math import ceil

import polars as pl

from pgsim.experiments.balance.search import RuleSearch, estimates, play_variants
from pgsim.experiments.balance.spec import Goal, Point
from pgsim.model.setup import Setup
from pgsim.parallel import progress
from pgsim.study.metrics.builtin import all_metrics
from pgsim.study.metrics.metric import Metric

MET, NOT_SHOWN, NOT_MET = "met", "not shown to be met", "not met"
SIDE_EFFECTS = [all_metrics()[name] for name in ("rounds", "winner_powered", "unfinished")]


@dataclass(frozen=True)
class Balancing:
    """The best values found, and a `table` with a row for each of `metrics` before and after."""

    goal: Goal
    point: Point
    metrics: list[Metric]
    table: pl.DataFrame
    variants: int  # that the search tried
    search_games: int
    games: int  # that confirm, on each side

    @property
    def verdict(self) -> str:
        """The worst of the targets' verdicts."""
        return next(verdict for verdict in (NOT_MET, NOT_SHOWN, MET) if verdict in self.table["verdict"])


def search_and_confirm(goal: Goal) -> Balancing:
    """Search for the best values, and measure them on deals that the search never saw."""
    deals = ceil(goal.games / goal.before.rotations)
    with progress(None, "Searching") as advance:
        search = RuleSearch(goal, deals, advance)
        best = search.best()
    metrics = [target.metric for target in goal.targets]
    metrics += [metric for metric in SIDE_EFFECTS if metric not in metrics]
    table, games = _confirm(goal, best.setup, metrics, deals), deals * goal.before.rotations
    return Balancing(goal, best.point, metrics, table, len(search.variants), search.games, games)


def _confirm(goal: Goal, after: Setup, metrics: list[Metric], deals: int) -> pl.DataFrame:
    """Each metric before and after. The targets' intervals are simultaneous."""
    aimed = len(goal.targets)
    runs = [(setup, range(deals)) for setup in (goal.before, after)]
    with progress(2 * deals * after.rotations, "Confirming") as advance:
        found = play_variants(runs, metrics, goal.seed, advance)
    rest = [None] * (len(metrics) - aimed)
    table = pl.DataFrame(
        {
            "metric": [metric.name for metric in metrics],
            "target": [target.value for target in goal.targets] + rest,
            "tolerance": [target.tolerance for target in goal.targets] + rest,
        }
    )
    for name, (setup, _), sums in zip(("before", "after"), runs, found, strict=True):
        targets = estimates(sums[:aimed], metrics[:aimed], setup, simultaneous=True)
        others = estimates(sums, metrics, setup, simultaneous=False)[aimed:]
        figures = {name: "estimate", f"{name}_low": "low", f"{name}_high": "high"}
        table = table.hstack(pl.concat([targets, others]).select(**figures))
    return table.with_columns(verdict=_judged())


def _judged() -> pl.Expr:
    """A target is met only if the whole interval is within its tolerance."""
    least, most = pl.col("target") - pl.col("tolerance"), pl.col("target") + pl.col("tolerance")
    within = (pl.col("after_low") >= least) & (pl.col("after_high") <= most)
    verdict = pl.when(within).then(pl.lit(MET)).when(pl.col("after").is_between(least, most))
    return pl.when(pl.col("target").is_not_null()).then(
        verdict.then(pl.lit(NOT_SHOWN)).otherwise(pl.lit(NOT_MET))
    )
