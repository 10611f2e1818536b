"""Scores a generation of candidates by playing them, against fixed opponents or each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.game.trials import Trial, play_trials
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import map_unordered, stop_event

Vector = NDArray[np.float64]

CITY_LEAD = 0.01  # added to the win share for each city, so that a start that never wins can still climb
TASKS = 24  # for each arena
DRAWS = 2  # in self-play, the sets of rivals that a candidate meets


@dataclass(frozen=True)
class Arena:
    """One kind of table to be good at. With no opponent, the candidates play each other."""

    setup: Setup
    opponent: Strategy | None = None
    weight: float = 1.0  # its share of the games, and of the score


@dataclass(frozen=True)
class _Task:
    number: int
    arena: Arena
    seated: NDArray[np.int64]  # the candidates, by trial and seat
    trials: Sequence[Trial]
    seed: int
    deals: int


def seat_scores(rows: NDArray[Any]) -> Vector:
    """The mean score, by trial and seat, of what `play_trials` gives."""
    lead = rows["powered"] - rows["powered"].mean(2, keepdims=True)
    scores: Vector = (np.nan_to_num(rows["win"]) + CITY_LEAD * lead).mean(1)
    return scores


def score_generation(
    arenas: Sequence[Arena], candidates: Sequence[Strategy], games: float, seed: int, generation: int
) -> Vector:
    """Each candidate's mean score. The second half of the candidates mirrors the first."""
    weights, tasks = sum(arena.weight for arena in arenas), list[_Task]()
    for arena in arenas:
        seated, draws = _draw_tables(arena, len(candidates), np.random.default_rng([seed, generation]))
        deals = max(round(games * arena.weight / weights / len(seated)), 1)
        trials = list(_trials(arena, candidates, seated, (generation * DRAWS + draws) * deals))
        for start in range(min(TASKS, len(trials))):
            tasks.append(_Task(len(tasks), arena, seated[start::TASKS], trials[start::TASKS], seed, deals))
    python = any(each.python for task in tasks for each in task.trials[0].strategies)
    done = dict(map_unordered(_play, tasks, processes=python))
    scores = np.zeros(len(candidates))
    for task in tasks:
        share = task.arena.weight / weights / (1 if task.arena.opponent else DRAWS)
        np.add.at(scores, task.seated, share * done[task.number])
    return scores


def _draw_tables(
    arena: Arena, population: int, random: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The candidates at each table, and its draw. Each table has a mirror image, so the rivals cancel too."""
    draws, seats = (1, 1) if arena.opponent else (DRAWS, arena.setup.players)
    halves = [random.permutation(population // 2).reshape(-1, seats) for _ in range(draws)]
    seated = np.concatenate([half + shift for half in halves for shift in (0, population // 2)])
    return seated, np.arange(draws).repeat(len(seated) // draws)


def _trials(
    arena: Arena, candidates: Sequence[Strategy], seated: NDArray[np.int64], first_deals: NDArray[np.int64]
) -> Iterator[Trial]:
    opponents = [arena.opponent] * (arena.setup.players - 1) if arena.opponent else []
    for table, first_deal in zip(seated.tolist(), first_deals.tolist(), strict=True):
        yield Trial([candidates[number] for number in table] + opponents, first_deal)


def _play(task: _Task) -> tuple[int, Vector]:
    rows = play_trials(task.arena.setup, task.trials, task.seed, task.deals, stop_event())
    return task.number, seat_scores(rows)[:, : task.seated.shape[1]]
