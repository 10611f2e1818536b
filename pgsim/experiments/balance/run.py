"""Find rule values that meet a target, confirm them on fresh deals, and write them as an edition."""

import os
from functools import partial
from math import ceil
from pathlib import Path

import polars as pl

from pgsim.experiments.balance.search import RuleSearch
from pgsim.experiments.balance.spec import Goal, read_goal
from pgsim.experiments.balance.trials import estimates, play_trials
from pgsim.experiments.balance.variant_file import check_can_be_written, write_variant
from pgsim.model.setup import Setup
from pgsim.parallel import progress, workers
from pgsim.report.experiments import balance as balance_report
from pgsim.report.experiments.balance import MET, NOT_MET, NOT_SHOWN
from pgsim.report.experiments.phrases import Finding, table_of
from pgsim.study.metrics.builtin import all_metrics
from pgsim.study.metrics.metric import Metric
from pgsim.study.spec import Study
from pgsim.words import count

SIDE_EFFECTS = [all_metrics()[name] for name in ("rounds", "winner_powered", "unfinished")]


def balance(
    study: str | os.PathLike[str] | Study,
    *,
    out: str | os.PathLike[str] | None = None,
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """Search for the rule values that meet the target of a study's [balance] table.

    The best are confirmed on `games` fresh games. `facts["met"]` says whether they meet the target, and
    `facts["rules"]` gives them. With `out` they are written, met or not, as an edition file.
    Table: `metrics`.
    """
    study = Study(study, games=games, seed=seed)
    goal, path = read_goal(study), None if out is None else Path(out).expanduser()
    if path:
        check_can_be_written(path)
    deals = ceil(goal.games / goal.before.rotations)
    with workers(jobs, scheduler):
        with progress(None, "Searching") as advance:
            search = RuleSearch(goal, deals, advance)
            best = search.best()
        metrics = _confirm(goal, best.setup, deals)
    verdict, rules = _verdict(metrics["verdict"].drop_nulls()), goal.changes(best.point)
    sentences = list(balance_report.sentences(goal, metrics, verdict, best.point))
    if path:
        sentences += write_variant(path, goal, rules, f"{study.title} (the target is {verdict})")
    confirmed = deals * goal.before.rotations
    return Finding(
        study.title,
        f"{table_of(goal.before)}: {count(len(search.variants), 'variant was', 'variants were')} tried "
        f"in {search.games:,} games. "
        f"Before and after are from {confirmed:,} fresh games each, with seed {goal.seed}.",
        {"metrics": metrics},
        sentences,
        [balance_report.rule_table(goal, best.point), balance_report.metric_table(metrics, _measured(goal))],
        partial(balance_report.chart, metrics, goal),
        {"met": verdict == MET, "verdict": verdict, "rules": rules, "seed": goal.seed, "games": confirmed},
    )


def _measured(goal: Goal) -> list[Metric]:
    aimed = [target.metric for target in goal.targets]
    return aimed + [metric for metric in SIDE_EFFECTS if metric not in aimed]


def _confirm(goal: Goal, after: Setup, deals: int) -> pl.DataFrame:
    """Before and after, on deals that the search never saw. The targets' intervals hold together."""
    metrics, aimed = _measured(goal), len(goal.targets)
    trials = [(setup, range(deals)) for setup in (goal.before, after)]
    with progress(2 * deals * after.rotations, "Confirming") as advance:
        found = play_trials(trials, metrics, goal.seed, advance)
    rest = [None] * (len(metrics) - aimed)
    table = pl.DataFrame(
        {
            "metric": [metric.name for metric in metrics],
            "target": [target.value for target in goal.targets] + rest,
            "tolerance": [target.tolerance for target in goal.targets] + rest,
        }
    )
    for name, (setup, _), sums in zip(("before", "after"), trials, found, strict=True):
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


def _verdict(verdicts: pl.Series) -> str:
    return next(verdict for verdict in (NOT_MET, NOT_SHOWN, MET) if verdict in verdicts)
