"""The search for rule values: always the most promising variant gets more games, or has its neighbours tried.

Whole-number rules move the metrics in jumps, so the search trusts no curve. A linear fit only proposes
variants, which are then played like any other.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from math import ceil

import numpy as np
import polars as pl
from scipy.optimize import lsq_linear

from pgsim.errors import InputError
from pgsim.experiments.balance.spec import Goal, Point
from pgsim.game.simulator import Simulator
from pgsim.model.setup import Setup
from pgsim.parallel import map_unordered, pieces, stop_event
from pgsim.parallel.budget import task_size
from pgsim.stats.by_deal import means, moments
from pgsim.stats.intervals import Floats, critical_value, floats
from pgsim.study.metrics.metric import Games, Metric, columns_of

FIRST_LOOK, CLOSEST_LOOK = 0.01, 0.5  # a variant's games, for each game that confirms
FEWEST_DEALS = 100
GROWTH = 3
PATIENCE = 6  # variants whose neighbours bring nothing better
MOST_PAIRS = 24
UNMEASURED = 1e6  # the miss of a metric that no game counts for
TASK_GAMES = 10_000
PYTHON_TASK_GAMES = 200

VariantDeals = tuple[Setup, range]  # a variant, and the deals to play it on


@dataclass(eq=False)
class Variant:
    """A point's results so far. Misses and their standard errors are in tolerances."""

    point: Point
    setup: Setup
    sums: pl.DataFrame | int = 0
    deals: int = 0
    misses: Floats | None = None
    errors: Floats | None = None
    explored: bool = False

    def miss(self, errors: float) -> float:
        """The worst target's miss, with so many standard errors added."""
        assert self.misses is not None and self.errors is not None
        return float(np.max(np.abs(self.misses) + errors * self.errors))


class RuleSearch:
    """One search. It plays deals from `first_deal` on, which leaves those below fresh."""

    def __init__(self, goal: Goal, first_deal: int, advance: Callable[[int], None]) -> None:
        self.goal, self._first_deal, self._advance = goal, first_deal, advance
        self.variants: dict[Point, Variant] = {}
        self.games = 0
        self._home = tuple(map(goal.present, goal.ranges))
        self._low, self._high = np.array([(rule.low, rule.high) for rule in goal.ranges]).T
        self._first_look = max(int(FIRST_LOOK * first_deal), FEWEST_DEALS)
        self._closest_look = max(int(CLOSEST_LOOK * first_deal), FEWEST_DEALS)
        self._random = np.random.default_rng(goal.seed)

    def best(self) -> Variant:
        """The first variant that is likely to be confirmed, or else the nearest one."""
        self._try([self._home])
        if not self.variants:
            self._try(self._neighbours(self._home))
        if not self.variants:
            raise InputError("[balance]: no combination of the values in move was found that can be played.")
        record, idle = np.inf, 0
        while self.games < self.goal.search_games and idle < PATIENCE and (leader := self._leader()):
            if not self._is_known(leader):
                self._play([leader])
            elif self._would_pass(leader):
                return leader
            else:
                idle = 0 if leader.miss(2) < record else idle + 1
                record, leader.explored = min(record, leader.miss(2)), True
                self._try(self._neighbours(leader.point))
                self._try(self._proposals(leader))
        return min(self.variants.values(), key=lambda variant: variant.miss(2))

    def _leader(self) -> Variant | None:
        """The most promising variant; of those that may well do, the one that changes least."""
        return min(
            (variant for variant in self.variants.values() if not variant.explored),
            key=lambda variant: (max(variant.miss(-1), 0.25), self._distance(variant.point, self._home)),
            default=None,
        )

    def _distance(self, one: Point, other: Point) -> float:
        return float(np.sum(np.abs(np.subtract(one, other)) / (self._high - self._low)))

    def _is_known(self, variant: Variant) -> bool:
        """Whether more games would change little: it has had its fill, or plainly fails or passes."""
        fails = variant.miss(-3) > 1 and variant.miss(1) < 1.15 * variant.miss(0)
        return variant.deals >= self._closest_look or fails or variant.miss(6) < 1

    def _would_pass(self, variant: Variant) -> bool:
        confirming = np.sqrt(variant.deals / self._first_deal)  # the error there, for each one here
        margin = float(critical_value(variant.deals, len(self.goal.targets))) * confirming
        return variant.miss(margin + 1.5 * np.hypot(1, confirming)) < 1

    def _neighbours(self, point: Point) -> Iterator[Iterable[float]]:
        """Near and far along each rule, and some steps of two rules at once."""
        axes = np.eye(len(point))
        for axis, span in zip(axes, self._high - self._low, strict=True):
            for step in (sign * 3**power for power in range(9) for sign in (1, -1) if 3**power <= span):
                yield point + step * axis
        pairs = [
            a * one + b * other for one, other in combinations(axes, 2) for a, b in product((1, -1), repeat=2)
        ]
        yield from (point + pairs[index] for index in self._random.permutation(len(pairs))[:MOST_PAIRS])

    def _proposals(self, leader: Variant) -> Iterator[Iterable[float]]:
        """Where a linear fit to the variants about the leader puts the target, and parts of the way there."""
        known = [variant for variant in self.variants.values() if variant.miss(0) < UNMEASURED]
        if leader not in known:
            return
        steps = np.array([np.subtract(variant.point, leader.point) for variant in known])
        weights = 1 / np.array([[1 + variant.miss(0) / (1 + leader.miss(0))] for variant in known])
        design = np.column_stack([np.ones(len(known)), steps])
        fit = np.linalg.lstsq(design * weights, np.array([v.misses for v in known]) * weights, rcond=None)[0]
        thrift = np.diag(1 / (self._high - self._low))  # prefers a short way where many lead there
        bounds = self._low - leader.point, self._high - leader.point
        way = lsq_linear(np.vstack([fit[1:].T, thrift]), np.append(-fit[0], np.zeros(len(thrift))), bounds).x
        for part in (1, 0.5, 1.5):
            yield leader.point + part * way
        for _ in range(2 * len(way)):
            yield leader.point + way + self._random.uniform(-0.5, 0.5, len(way))

    def _try(self, points: Iterable[Iterable[float]]) -> None:
        new = []
        for near in points:
            point = tuple(map(int, np.clip(np.rint(list(near)), self._low, self._high)))
            if point not in self.variants:
                with suppress(InputError):  # values that can each be played may clash
                    self.variants[point] = Variant(point, self.goal.setup(self.goal.changes(point)))
                    new.append(self.variants[point])
        self._play(new)

    def _play(self, variants: list[Variant]) -> None:
        targets = self.goal.targets
        aims, tolerances = np.array([(target.value, target.tolerance) for target in targets]).T
        ends = [min(max(GROWTH * v.deals, self._first_look), self._closest_look) for v in variants]
        runs = [
            (variant.setup, range(self._first_deal + variant.deals, self._first_deal + end))
            for variant, end in zip(variants, ends, strict=True)
        ]
        metrics = [target.metric for target in targets]
        found = play_variants(runs, metrics, self.goal.seed, self._advance)
        for variant, end, sums in zip(variants, ends, found, strict=True):
            self.games += (end - variant.deals) * variant.setup.rotations
            variant.sums, variant.deals = sums + variant.sums, end
            estimate, error = floats(estimates(variant.sums, metrics, variant.setup, False), "estimate", "se")
            variant.misses = np.where(np.isnan(error), UNMEASURED, (estimate - aims) / tolerances)
            variant.errors = np.nan_to_num(error / tolerances)


def play_variants(
    runs: Sequence[VariantDeals], metrics: Sequence[Metric], seed: int, advance: Callable[[int], None]
) -> list[pl.DataFrame]:
    """For each run, a row of moments for each metric. Those of other deals can be added to them."""
    processes = any(setup.runs_python for setup, _ in runs)
    tasks = _tasks(runs, PYTHON_TASK_GAMES if processes else TASK_GAMES)
    sums = dict[int, pl.DataFrame]()
    for index, games, found in map_unordered(partial(_play, metrics, seed), tasks, processes=processes):
        sums[index] = found + sums.get(index, 0)
        advance(games)
    return [sums[index] for index in sorted(sums)]


def estimates(
    sums: pl.DataFrame, metrics: Sequence[Metric], setup: Setup, simultaneous: bool
) -> pl.DataFrame:
    """A row for each metric's sums: `estimate`, `low`, `high` and `se`, null where no game counts."""
    ends = pl.DataFrame([m.possible(setup) for m in metrics], {"least": float, "most": float}, orient="row")
    return means(
        sums.hstack(ends).with_row_index("metric"),
        ["metric"],
        share=[metric.is_share for metric in metrics],
        within=(pl.col("least"), pl.col("most")),
        simultaneous=simultaneous,
        alike=False,
    ).select("estimate", "low", "high", "se")


def _tasks(runs: Sequence[VariantDeals], games: int) -> Iterator[tuple[int, Setup, range]]:
    for index, (setup, deals) in enumerate(runs):
        size = ceil(min(games, task_size(TASK_GAMES, setup)) / setup.rotations)
        yield from ((index, setup, piece) for piece in pieces(deals, size))


def _play(
    metrics: Sequence[Metric], seed: int, task: tuple[int, Setup, range]
) -> tuple[int, int, pl.DataFrame]:
    index, setup, deals = task
    count = len(deals) * setup.rotations
    detail = deals.stop * setup.rotations * any(metric.needs_detail for metric in metrics)
    rows = Simulator(setup).play(seed, deals.start * setup.rotations, count, detail, stop=stop_event())
    games = Games.of(rows, columns_of(metrics))
    return index, count, pl.concat(moments(metric.by_game(games), "value", [], "per") for metric in metrics)
