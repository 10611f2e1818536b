"""Finds mistakes in three passes: a quick look at every turn, a closer one at suspects, and a confirmation.

The worst of many noisy figures is too large, so a mistake's cost comes from playouts that did not choose it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
import polars as pl

from pgsim.experiments.playouts import Wins, estimates, key_of
from pgsim.experiments.review.decisions import PlayedTurn, games_before
from pgsim.experiments.review.result import MISTAKES
from pgsim.experiments.what_if.alternatives import in_full_words
from pgsim.game.match import Match
from pgsim.game.mix import Choice, Mix, mix_for
from pgsim.game.positions import Position
from pgsim.parallel import map_unordered, progress

SUSPECTS, CONFIRMED = 24, 12  # turns
ALTERNATIVES_KEPT = 3  # of a suspect
QUICK, CLOSER = 20, 5  # the passes' playouts are those of the confirmation, divided by these
LEAST_COST = 0.02  # in win share, for a mistake's whole interval
LEAST_SHARE_LOST, FLOOR = 0.25, 0.003  # for a seat that has little left to lose
TASK_TURNS = 8


@dataclass(frozen=True)
class _Judged:
    """A turn, and the alternatives that are still in question with their words, the best first."""

    turn: PlayedTurn
    played: str = ""
    alternatives: Sequence[tuple[Choice, str]] = ()
    wins: Wins | None = None  # by playout, choice and seat. The first choice is the one played

    @property
    def own(self) -> Wins:
        """The chances of the turn's seat."""
        assert self.wins is not None
        return self.wins[:, :, self.turn.seat]

    @property
    def gains(self) -> Wins:
        """Those of the best alternative, by playout."""
        return self.own[:, 1] - self.own[:, 0]

    @property
    def suspicion(self) -> float:
        """The likely cost, on the high side, and more where it is most of what the seat had."""
        if not self.alternatives:
            return -1
        cost = self.gains.mean() + self.gains.std() / np.sqrt(len(self.gains)) / 2
        return float(cost / np.sqrt(self.own[:, 1].mean() + LEAST_COST))


def find_mistakes(position: Position, turns: Sequence[PlayedTurn], playouts: int, seed: int) -> pl.DataFrame:
    """Worst first. `playouts` are those that confirm a mistake."""
    run, unjudged = partial(_pass, position, seed), [_Judged(turn) for turn in turns]
    quick = run("Looking at each decision", _with_all_alternatives, unjudged, -(-playouts // QUICK))
    closer = run("Looking closer", _again(ALTERNATIVES_KEPT), _worst(quick, SUSPECTS), -(-playouts // CLOSER))
    return _mistakes(run("Confirming", _again(1), _worst(closer, CONFIRMED), playouts))


Alternatives = Callable[[Mix, Match, _Judged], Sequence[tuple[Choice, str]]]


def _with_all_alternatives(mix: Mix, match: Match, judged: _Judged) -> Sequence[tuple[Choice, str]]:
    """One that reads like the move played is none, be it a limit that begins with the same raise."""
    worded = [(choice, in_full_words(mix.moves_of(match, choice))) for choice in mix.candidates(match)]
    return [
        (choice, words)
        for choice, words in worded
        if sorted(words.split("; ")) != sorted(judged.played.split("; "))
    ]


def _again(most: int) -> Alternatives:
    return partial(_best_so_far, most)


def _best_so_far(most: int, mix: Mix, match: Match, judged: _Judged) -> Sequence[tuple[Choice, str]]:
    return judged.alternatives[:most]


def _pass(
    position: Position,
    seed: int,
    label: str,
    alternatives: Alternatives,
    turns: Sequence[_Judged],
    playouts: int,
) -> list[_Judged]:
    size = max(min(TASK_TURNS, len(turns) // 8), 1)
    tasks = [turns[first : first + size] for first in range(0, len(turns), size)]
    judge, done = partial(_judge, position, alternatives, playouts, key_of(seed, label)), []
    with progress(len(turns), label, "turns") as advance:
        for part in map_unordered(judge, tasks, processes=position.setup.runs_python):
            done.append(part)
            advance(len(part))
    return sorted(chain.from_iterable(done), key=lambda judged: judged.turn.first)


def _judge(
    position: Position, alternatives_for: Alternatives, playouts: int, key: int, turns: Sequence[_Judged]
) -> list[_Judged]:
    mix, by_place, found = mix_for(position.setup), {each.turn.first: each for each in turns}, []
    for turn, match in games_before(position, [each.turn for each in turns]):
        played = mix.choice_of(match, turn.moves)
        judged = replace(by_place[turn.first], played=in_full_words(mix.moves_of(match, played)))
        alternatives = alternatives_for(mix, match, judged)
        choices = [played, *(choice for choice, _ in alternatives)]
        wins = mix.weigh(match, choices, turn.seat, key_of(key, turn.first), playouts)
        ranked = np.argsort(-wins[:, 1:, turn.seat].mean(axis=0), kind="stable")
        best_first = [alternatives[index] for index in ranked]
        found.append(replace(judged, alternatives=best_first, wins=wins[:, [0, *(ranked + 1)]]))
    return found


def _worst(turns: Sequence[_Judged], most: int) -> list[_Judged]:
    """One turn of a group at most."""
    by_group = {each.turn.group: each for each in sorted(turns, key=lambda each: each.suspicion)}
    ranked = sorted(by_group.values(), key=lambda each: -each.suspicion)
    return [replace(each, wins=None) for each in ranked[:most] if each.suspicion > 0]


def _mistakes(turns: Sequence[_Judged]) -> pl.DataFrame:
    rows = list(_shown_to_cost(turns)) if turns else []
    return pl.DataFrame(rows, MISTAKES, orient="row").sort(-pl.col("cost"), "round", "move")


def _shown_to_cost(turns: Sequence[_Judged]) -> Iterator[tuple[object, ...]]:
    costs = estimates([each.gains for each in turns], gains=True).rows()
    for each, (cost, low, high) in zip(turns, costs, strict=True):
        least = min(LEAST_COST, max(LEAST_SHARE_LOST * each.own[:, 1].mean(), FLOOR))
        if low is not None and low > least:
            yield *each.turn.first, each.turn.seat, each.played, each.alternatives[0][1], cost, low, high
