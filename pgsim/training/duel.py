"""One strategy against a table of another, every deal in every rotation."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pgsim.errors import InputError
from pgsim.game.player_checks import warn_if_unrepeatable, warn_of_misspelt_methods
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import Game, as_setup, given_keys
from pgsim.loading.strategy import resolve_strategy
from pgsim.loading.strategy_names import named_pair
from pgsim.loading.values import parse_int, parse_seed
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.model.strategy import Strategy
from pgsim.parallel import map_unordered, pieces, progress, stop_event, workers
from pgsim.stats.by_deal import mean_by_deal
from pgsim.stats.sequential import running_interval

Shares = NDArray[np.float64]

CLOSE = 0.01  # a win share this near to par counts as even
BATCH_SECONDS = 0.256  # for each rotation
FEWEST_CHECK_GAMES = 100  # of the duel that ends a tuning or a training
GROWTH = 1.5  # of the deals between two looks


@dataclass(frozen=True, repr=False)
class Duel:
    """The `win_share` of `a` at a table of `b`, with its 95% confidence interval from `low` to `high`.

    `par` is an even share of the wins, such as 25% for four players. It is lower if some of the `games` were
    `unfinished`, since nobody wins those. The verdict rests on the interval of the win share minus `par`,
    from `over_par_low` to `over_par_high`.
    """

    a: str
    b: str
    win_share: float
    low: float
    high: float
    par: float
    games: int
    unfinished: int
    over_par_low: float
    over_par_high: float

    @property
    def verdict(self) -> str:
        """One of "stronger", "weaker", "even" (within a percentage point of `par`) and "unclear"."""
        if not _is_settled(self) or self.unfinished == self.games:
            return "unclear"
        return "stronger" if self.over_par_low > 0 else "weaker" if self.over_par_high < 0 else "even"

    def __repr__(self) -> str:
        if self.unfinished == self.games:
            return f"{self.a} against a table of {self.b}: no game of {self.games:,} finished, so nobody won."
        unfinished = self.unfinished and (
            f", {self.unfinished:,} of them unfinished. Nobody wins those, which lowers an even share; "
            f"the gap from it is {100 * self.over_par_low:+.1f} to {100 * self.over_par_high:+.1f} points"
        )
        meaning = {"even": "even, to within a point", "unclear": "too few games to tell"}
        return (
            f"{self.a} wins {self.win_share:.1%} ({self.low:.1%} to {self.high:.1%}) against a table of "
            f"{self.b}, where an even share is {self.par:.1%}: {meaning.get(self.verdict, self.verdict)}. "
            f"{self.games:,} games{unfinished or ''}."
        )


def duel(
    a: object,
    b: object,
    game: Game = None,
    *,
    games: int | None = None,
    seed: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Duel:
    """Play one `a` against a table of `b`, every deal from every seat.

    A strategy is a preset's name, a file, a table of parameters or a Player class. `game` has the keys of a
    study's [game], other than `strategies`. Without `games` it plays until the verdict is clear.
    """
    setup = as_setup(game)
    if any(key.startswith("strategies") for key in given_keys(game)):
        raise InputError("A duel seats its own two strategies: leave `strategies` out of the game.")
    games = None if games is None else parse_int(games, "games", 1, MAX_GAMES)
    one, others = named_pair([resolve_strategy(spec, setup.players, Path.cwd()) for spec in (a, b)], (a, b))
    with workers(jobs, scheduler):
        return play_duel(setup, one, others, games, parse_seed(seed))


def play_duel(setup: Setup, a: Strategy, b: Strategy, games: int | None, seed: int) -> Duel:
    """With no number of games, it plays until the verdict is clear."""
    table = setup.with_strategies([a] + [b] * (setup.players - 1))
    warn_of_misspelt_methods([a, b])
    play = partial(_play_batch, Simulator(table), seed)
    with workers(), progress(games, f"{a.name} against {b.name}") as advance:
        played = np.empty((0, 2))
        for deals in _looks(table) if games is None else [-(-games // table.rotations)]:
            tasks, parts = pieces(range(len(played), deals), _batch(table)), {}
            for first, part in map_unordered(play, tasks, processes=table.runs_python):
                parts[first] = part
                advance(len(part) * table.rotations)
            played = np.concatenate([played, *(parts[first] for first in sorted(parts))])
            result = _judge(table, played, a.name, b.name, sequential=games is None)
            if _is_settled(result):
                break
    warn_if_unrepeatable([table], seed)
    return result


def duel_on_fresh_deals(setup: Setup, a: Strategy, b: Strategy, games: int, training_seed: int) -> Duel:
    """A duel on deals that no tuning or training with that seed has seen."""
    return play_duel(setup, a, b, games, training_seed ^ (1 << 62))


def check_games(searched: int, one_in: int = 10, most: int = MAX_GAMES) -> int:
    """The games of the duel that checks a tuning or a training, in which so many were `searched`."""
    return min(max(searched // one_in, FEWEST_CHECK_GAMES), most)


def _is_settled(result: Duel) -> bool:
    """Whether the win share is shown to be off par, or close to it."""
    low, high = result.over_par_low, result.over_par_high
    return low > 0 or high < 0 or -CLOSE <= low <= high <= CLOSE


def _batch(table: Setup) -> int:
    """The deals of one task."""
    return min(max(int(BATCH_SECONDS / table.game_seconds), 1), 1000)


def _looks(table: Setup) -> Iterator[int]:
    deals = max(_batch(table), 16)
    while True:
        yield deals
        deals = round(deals * GROWTH)


def _play_batch(simulator: Simulator, seed: int, deals: range) -> tuple[int, Shares]:
    """For each deal, A's mean win share and the unfinished games."""
    rotations = simulator.setup.rotations
    wins = simulator.play(seed, deals.start * rotations, len(deals) * rotations, stop=stop_event()).wins()
    # Where A plays as B does, every rotation is the same game, and each of its seats is A's once.
    own = wins[:, 0].reshape(-1, rotations) if rotations > 1 else wins
    unfinished = np.isnan(wins[:, 0]).reshape(-1, rotations).sum(1)
    return deals.start, np.column_stack([np.nan_to_num(own).mean(1), unfinished])


def _judge(table: Setup, played: Shares, a: str, b: str, sequential: bool) -> Duel:
    shares, unfinished = played.T
    equal, games, stopped = 1 / table.players, len(shares) * table.rotations, int(unfinished.sum())
    # With an unfinished game as a tie of all, par is an equal share, and the distance from it is the same.
    low, high = _interval(shares + equal * unfinished / table.rotations, sequential)
    share, par = round(float(shares.mean()), 12), equal * (1 - stopped / games)
    return Duel(a, b, share, *_interval(shares, sequential), par, games, stopped, low - equal, high - equal)


def _interval(shares: Shares, sequential: bool) -> tuple[float, float]:
    """One deal leaves every share open."""
    low: float | None
    high: float | None
    if sequential:
        low, high = running_interval(shares)
    else:
        frame = pl.DataFrame({"deal": np.arange(len(shares)), "win": shares})
        low, high = mean_by_deal(frame, "win", share=True).select("low", "high").row(0)
    share = round(float(shares.mean()), 12)
    return min(low or 0.0, share), max(1.0 if high is None else high, share)
