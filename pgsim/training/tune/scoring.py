"""Scores a generation of candidates by playing them, against a fixed opponent or each other."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pgsim.game.lineups import LineupAndDeal, play_lineups
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import map_unordered, stop_event

Vector = NDArray[np.float64]

CITY_LEAD = 0.01  # added to the win share for each city, so that a start that never wins can still climb
TASKS = 24  # in a generation
DRAWS = 2  # in self-play, the sets of rivals that a candidate meets


def score_generation(
    setup: Setup,
    opponent: Strategy | None,
    candidates: Sequence[Strategy],
    games: float,
    seed: int,
    generation: int,
) -> Vector:
    """Each candidate's mean score. The second half of the candidates mirrors the first."""
    draws, seats = (1, 1) if opponent else (DRAWS, setup.players)
    tables = _draw_tables(len(candidates), draws, seats, np.random.default_rng([seed, generation]))
    deals = max(round(games / len(tables)), 1)
    first_deals = (generation * DRAWS + np.arange(draws).repeat(len(tables) // draws)) * deals
    opponents = [opponent] * (setup.players - 1) if opponent else []
    lineups = [
        ([candidates[number] for number in table] + opponents, first_deal)
        for table, first_deal in zip(tables.tolist(), first_deals.tolist(), strict=True)
    ]
    tasks = [(start, lineups[start::TASKS]) for start in range(min(TASKS, len(lineups)))]
    runs_python = setup.with_strategies(lineups[0][0]).runs_python
    played = dict(map_unordered(partial(_play, setup, seed, deals), tasks, processes=runs_python))
    scores = np.zeros(len(candidates))
    for start in sorted(played):
        np.add.at(scores, tables[start::TASKS], played[start][:, :seats] / draws)
    return scores


def _draw_tables(population: int, draws: int, seats: int, random: np.random.Generator) -> NDArray[np.int64]:
    """The candidates, by table and seat. Each table has a mirror image, so that the rivals cancel too."""
    halves = [random.permutation(population // 2).reshape(-1, seats) for _ in range(draws)]
    return np.concatenate([half + shift for half in halves for shift in (0, population // 2)])


def _play(setup: Setup, seed: int, deals: int, task: tuple[int, list[LineupAndDeal]]) -> tuple[int, Vector]:
    """The task's number, and the mean score by lineup and seat."""
    number, lineups = task
    rows = play_lineups(setup, lineups, seed, deals, stop_event())
    lead = rows["powered"] - rows["powered"].mean(2, keepdims=True)
    return number, (np.nan_to_num(rows["win"]) + CITY_LEAD * lead).mean(1)
