"""Shares playouts among the workers, and among the games that a position may be."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np

from pgsim.experiments.playouts import Wins, key_of
from pgsim.experiments.what_if.alternatives import go_on_to_a_player
from pgsim.experiments.what_if.source import AnyPosition, as_input_error
from pgsim.game.match import Match
from pgsim.parallel import map_unordered, pieces

TASK_PLAYOUTS = 100

Weigher = Callable[[Match, int, int], Wins]  # from a game, a key and a number of playouts to a row for each


def at_a_turn(match: Match) -> Match:
    """The same game, at the next turn of a player."""
    with as_input_error():
        go_on_to_a_player(match)
    return match


def weigh(position: AnyPosition, weigher: Weigher, purpose: object, playouts: int) -> Wins:
    """The weigher's rows. The same `purpose` gives it the same games and keys."""
    play, tasks = partial(_play, position, weigher, purpose), pieces(range(playouts), TASK_PLAYOUTS)
    done = dict(map_unordered(play, tasks, processes=position.setup.runs_python))
    return np.concatenate([done[first] for first in sorted(done)])


def _play(position: AnyPosition, weigher: Weigher, purpose: object, playouts: range) -> tuple[int, Wins]:
    matches, weights = zip(*position.readings(), strict=True)
    drawn = Random(key_of(purpose, playouts.start)).choices(range(len(matches)), weights, k=len(playouts))
    wins = [
        weigher(at_a_turn(matches[reading]), key_of(purpose, playouts.start, reading), times)
        for reading, times in Counter(drawn).items()
    ]
    return playouts.start, np.concatenate(wins)
