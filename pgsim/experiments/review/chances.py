"""Each seat's chances through a recorded game."""

from collections.abc import Sequence
from functools import partial

import polars as pl

from pgsim.experiments.playouts import Wins, estimates, key_of
from pgsim.experiments.review.decisions import Place, PlayedTurn
from pgsim.experiments.review.result import CHANCES
from pgsim.game.mix import ANY_SEAT, mix_for
from pgsim.game.positions import Position
from pgsim.parallel import map_unordered, progress

TASK_PLACES = 25


def chances_through(
    position: Position, turns: Sequence[PlayedTurn], playouts: int, seed: int
) -> pl.DataFrame:
    """At the start, after each turn, and after the last move."""
    *_, (_, round, number) = position.after_each_move()
    places = sorted({(1, 0), *(turn.last for turn in turns), (round, number)})
    tasks = [places[first : first + TASK_PLACES] for first in range(0, len(places), TASK_PLACES)]
    play, wins = partial(_play, position, playouts, seed), dict[Place, Wins]()
    with progress(len(places), "Working out the chances", "turns") as advance:
        for part in map_unordered(play, tasks, processes=position.setup.runs_python):
            wins |= part
            advance(len(part))
    rows = [(*place, seat) for place in places for seat in range(position.setup.players)]
    shares = estimates([sample for place in places for sample in wins[place].T])
    labels = pl.DataFrame(rows, ["round", "move", "seat"], orient="row")
    return labels.hstack(shares.rename({"estimate": "win_share"})).cast(pl.Schema(CHANCES))


def _play(position: Position, playouts: int, seed: int, places: Sequence[Place]) -> dict[Place, Wins]:
    """Wins by playout and seat. Every place has the same key, so that the lines move less by luck."""
    mix, key, wins = mix_for(position.setup), key_of(seed, "chances"), {}
    for match, round, number in position.after_each_move():
        if (round, number) in places:
            wins[round, number] = mix.weigh(match, [None], ANY_SEAT, key, playouts)[:, 0]
        if len(wins) == len(places):
            break
    return wins
