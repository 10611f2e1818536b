"""Many short runs of one game, each with other players: what tuning is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.game.packing import packed
from pgsim.game.simulator import GAME_ROW, SEAT_ROW, SLICE, Simulator, seat_strategies
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy


@dataclass(frozen=True)
class Trial:
    """A strategy for each seat, and the first of the deals that they play."""

    strategies: Sequence[Strategy]
    first_deal: int


def play_trials(
    setup: Setup, trials: Sequence[Trial], seed: int, deals: int, stop: Event | None = None
) -> NDArray[Any]:
    """Rows of the seats table, by trial, deal and seat.

    Nobody changes seat. The first order is dealt, so that is fair, and a new deal tells more than another
    rotation, in which a strategy tends to buy the same first plant and so to play the same game.
    """
    compiled, hosts = packed(setup)[0], [None] * setup.players
    games, seats = np.empty(deals, GAME_ROW), np.empty((len(trials), deals, setup.players), SEAT_ROW)
    for trial, rows in zip(trials, seats, strict=True):
        if any(strategy.python for strategy in trial.strategies):
            rows[:] = _play_hosted(setup.with_strategies(trial.strategies), seed, trial, deals, stop)
            continue
        lineup = seat_strategies(compiled, trial.strategies, rotations=1)
        for done in range(0, deals, SLICE):
            if stop is not None and stop.is_set():
                raise KeyboardInterrupt
            part = slice(done, done + SLICE)
            lineup.play(seed, trial.first_deal + done, hosts, stop, games[part], rows[part].reshape(-1))
    return seats


def _play_hosted(setup: Setup, seed: int, trial: Trial, deals: int, stop: Event | None) -> list[NDArray[Any]]:
    """Under the games' usual numbers, by which an error says how to play one again."""
    simulator = Simulator(setup)
    games = [(trial.first_deal + deal) * setup.rotations for deal in range(deals)]
    return [simulator.play(seed, game, 1, stop=stop).raw[1] for game in games]
