"""Many short runs of one game, each with other players: what tuning is made of."""

from collections.abc import Sequence
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.game.packing import packed
from pgsim.game.simulator import GAME_ROW, SEAT_ROW, Simulator, games_a_slice, seat_strategies
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy

LineupAndDeal = tuple[Sequence[Strategy], int]  # a strategy for each seat, and the first deal that they play


def play_lineups(
    setup: Setup, lineups: Sequence[LineupAndDeal], seed: int, deals: int, stop: Event | None = None
) -> NDArray[Any]:
    """Rows of the seats table, by lineup, deal and seat.

    Nobody changes seat. The first order is dealt, so that is fair, and a new deal tells more than another
    rotation, in which a strategy tends to buy the same first plant and so to play the same game.
    """
    compiled, hosts = packed(setup)[0], [None] * setup.players
    games, seats = np.empty(deals, GAME_ROW), np.empty((len(lineups), deals, setup.players), SEAT_ROW)
    for (strategies, first_deal), rows in zip(lineups, seats, strict=True):
        if setup.with_strategies(strategies).runs_python:
            rows[:] = _play_hosted(setup.with_strategies(strategies), seed, first_deal, deals, stop)
            continue
        lineup = seat_strategies(compiled, strategies, rotations=1)
        size = games_a_slice(setup.with_strategies(strategies))
        for done in range(0, deals, size):
            if stop is not None and stop.is_set():
                raise KeyboardInterrupt
            part = slice(done, done + size)
            lineup.play(seed, first_deal + done, hosts, stop, games[part], rows[part].reshape(-1))
    return seats


def _play_hosted(
    setup: Setup, seed: int, first_deal: int, deals: int, stop: Event | None
) -> list[NDArray[Any]]:
    """Under the games' usual numbers, by which an error says how to play one again."""
    simulator = Simulator(setup)
    games = [(first_deal + deal) * setup.rotations for deal in range(deals)]
    return [simulator.play(seed, game, 1, stop=stop).raw[1] for game in games]
