"""CMA-ES over the heuristic's parameters, against fixed opponents or in damped self-play."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pgsim.core.behaviour import signature
from pgsim.core.simulator import Simulator
from pgsim.model.frozen import FrozenDict
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy, parameters
from pgsim.parallel import map_unordered, stop_event

Vector = NDArray[np.float64]

POPULATION = 120  # fills tables of 2 to 6; a large one averages the noise out of each step
STAGES = (1.0, 0.7, 0.5)  # the spread that each stage starts with, as a share of the first
GAMES_A_GENERATION = 40_000
GENERATIONS = (2, 60)  # the fewest and the most in a stage
OUT_OF_RANGE = 0.5  # the charge for a squared range's width outside it
CITY_LEAD = 0.01  # added to the win share for each city, so that a start that never wins can still climb
TASKS = 24  # in a generation
PROBE_GAMES = (10, 200)


@dataclass(frozen=True)
class Arena:
    """One kind of table to be good at. With no opponent, the candidates play each other."""

    setup: Setup
    opponent: Strategy | None = None
    weight: float = 1.0  # its share of the games, and of the score


@dataclass(frozen=True)
class Space:
    """The parameters that may move, each scaled so that its range is 0 to 1."""

    start: Strategy
    names: tuple[str, ...]

    def _ranges(self) -> tuple[Vector, Vector]:
        low, high = np.array([(parameters()[name].low, parameters()[name].high) for name in self.names]).T
        return low, high - low

    @property
    def origin(self) -> Vector:
        """The start's point."""
        low, width = self._ranges()
        values: Vector = np.array([self.start.parameters[name] for name in self.names], dtype=float)
        return (values - low) / width

    def strategy(self, point: Vector) -> Strategy:
        """The strategy nearest to a point."""
        low, width = self._ranges()
        values = np.rint(low + width * point.clip(0, 1)).astype(int).tolist()
        return with_parameters(self.start, dict(zip(self.names, values, strict=True)))


def with_parameters(strategy: Strategy, changes: Mapping[str, int]) -> Strategy:
    """The strategy, with some parameters set."""
    return replace(strategy, parameters=FrozenDict({**strategy.parameters, **changes}))


def live_parameters(start: Strategy, setups: Sequence[Setup], held: Sequence[str] = ()) -> tuple[str, ...]:
    """The tunable parameters that change some game here. The others would only drift.

    They are tried in a middling strategy too, as the start may have switched a whole idea off.
    """
    tunable = [each for each in parameters().values() if each.tuned and each.name not in held]
    probe = replace(start, kind="heuristic", python=None)
    middling = with_parameters(probe, {each.name: each.middle for each in tunable})
    dead = tunable
    for games, setup, strategy in product(PROBE_GAMES, setups, (probe, middling)):
        usual = _outcomes(setup, strategy, games)
        dead = [
            each
            for each in dead
            if all(
                _outcomes(setup, with_parameters(strategy, {each.name: value}), games) == usual
                for value in (each.low, each.high)
            )
        ]
    return tuple(each.name for each in tunable if each not in dead)


def _outcomes(setup: Setup, strategy: Strategy, games: int) -> str:
    return signature(Simulator(setup.with_strategies([strategy])).play(0, 0, games))


@dataclass(frozen=True)
class _Table:
    candidates: tuple[int, ...]  # by place in the set-up's strategies
    setup: Setup
    weight: float
    seed: int
    first_deal: int
    deals: int


def _play(tables: Sequence[_Table]) -> Vector:
    scores = np.zeros(POPULATION)
    for table in tables:
        players, rotations = table.setup.players, table.setup.rotations
        rows = Simulator(table.setup).play(
            table.seed, table.first_deal * rotations, table.deals * rotations, stop=stop_event()
        )
        powered = rows.by_strategy("powered")
        score = np.nan_to_num(rows.by_strategy("win")) + CITY_LEAD * (
            powered - powered.mean(1, keepdims=True)
        )
        means = score.mean(0) if rotations == players else np.full(players, score.mean())
        scores[list(table.candidates)] += table.weight * means[: len(table.candidates)]
    return scores


class Evolution:
    """A search that is fixed by its arguments, and so can be resumed from its generations' scores.

    It runs in stages. Each starts afresh with a smaller spread, from the mean of the last one's second
    half: that averaging is the damping which keeps self-play from going round in circles.
    """

    def __init__(self, space: Space, arenas: Sequence[Arena], games: int, spread: float, seed: int) -> None:
        self.space, self._arenas, self._spread, self._seed = space, arenas, spread, seed
        self._per_stage = int(np.clip(games // (len(STAGES) * GAMES_A_GENERATION), *GENERATIONS))
        self.generations = len(STAGES) * self._per_stage
        self._games = games / self.generations / sum(arena.weight for arena in arenas)
        self.best = space.origin

    def run(self, known: Sequence[Sequence[float]] = ()) -> Iterator[list[float]]:
        """Yields each generation's scores, once `best` reflects them."""
        from cmaes import SepCMA

        for stage, share in enumerate(STAGES):
            seed = int(np.random.SeedSequence([self._seed, stage]).generate_state(1)[0])
            optimiser = SepCMA(
                self.best.clip(0, 1), self._spread * share, seed=seed, population_size=POPULATION
            )
            means = []
            for generation in range(stage * self._per_stage, (stage + 1) * self._per_stage):
                points = np.array([optimiser.ask() for _ in range(POPULATION)])
                scores = known[generation] if generation < len(known) else self._score(points, generation)
                outside = ((points - points.clip(0, 1)) ** 2).sum(1)
                optimiser.tell(list(zip(points, OUT_OF_RANGE * outside - scores, strict=True)))
                means.append(optimiser.mean.copy())
                self.best = np.mean(means[len(means) // 2 :], axis=0)
                yield list(scores)

    def _score(self, points: Vector, generation: int) -> list[float]:
        candidates = [self.space.strategy(point) for point in points]
        tables = [table for arena in self._arenas for table in self._tables(arena, candidates, generation)]
        tasks = list(enumerate(tables[start::TASKS] for start in range(TASKS)))
        python = any(table.setup.runs_python for table in tables)
        done = dict(map_unordered(_play_numbered, tasks, processes=python))
        return list(sum((done[number] for number in sorted(done)), np.zeros(POPULATION)).tolist())

    def _tables(self, arena: Arena, candidates: Sequence[Strategy], generation: int) -> Iterator[_Table]:
        """Every candidate meets the same deals, in every seat."""
        players = arena.setup.players
        seated = players if arena.opponent is None else 1
        draws = 1 if arena.opponent else 2  # in self-play, a candidate meets two sets of rivals
        deals = max(round(self._games * arena.weight * seated / (POPULATION * players * draws)), 1)
        random = np.random.default_rng([self._seed, generation])
        for draw in range(draws):
            for group in random.permutation(POPULATION).reshape(-1, seated).tolist():
                strategies = [candidates[number] for number in group] + [arena.opponent] * (players - seated)
                first_deal = (generation * draws + draw) * deals
                setup = arena.setup.with_strategies(strategies)
                yield _Table(tuple(group), setup, arena.weight / draws, self._seed, first_deal, deals)


def _play_numbered(task: tuple[int, Sequence[_Table]]) -> tuple[int, Vector]:
    return task[0], _play(task[1])
