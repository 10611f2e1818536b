"""Whether seats win as often as the mix says, in games among players that are not in the mix.

python benchmarks/calibration.py --positions 2000
"""

import argparse
import sys
from random import Random

import numpy as np
from scipy.stats import binomtest

from pgsim.experiments.playouts import key_of
from pgsim.game.match import Match
from pgsim.game.mix import ANY_SEAT, MEMBERS, mix_for
from pgsim.game.names import Decision
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup, with_named_strategies
from pgsim.model.setup import Setup

OUTSIDERS = ("bargainer", "builder", "staller", "tycoon")
LEVELS = (0.1, 0.3, 0.5, 0.7, 0.9)
NEAR = 0.05  # a seat counts for a level if its chance is this close to it
TOLERANCE = 0.06


def any_turn(match: Match, random: Random) -> Match:
    """Play a game to its end, and return a copy from before one of its turns."""
    turns = []
    while True:
        if Decision.OFFER <= match.decision < Decision.HOUSE_RULE:
            turns.append(match.copy())
        if not match.take_turn():
            return random.choice(turns)


def given_and_won(setup: Setup, seats: list[str], seed: int, game: int, playouts: int) -> np.ndarray:
    """A row for each seat: its chance in one position of a game, and its share of that game's win."""
    match = Simulator(with_named_strategies(setup, seats)).deal(seed, game)
    position = any_turn(match, Random(key_of(seed, game, "turn")))
    given = mix_for(setup).weigh(position, [None], ANY_SEAT, key_of(seed, game), playouts).mean(axis=0)[0]
    winners = match.result()["winners"] if match.decision == Decision.GAME_OVER else []
    return np.column_stack(
        [given, [1 / len(winners) if seat in winners else 0 for seat in range(len(seats))]]
    )


def report(rows: np.ndarray) -> bool:
    """Print a line for each level. Returns whether all are met."""
    met = []
    for level in LEVELS:
        given, won = rows[abs(rows[:, 0] - level) <= NEAR].T
        met.append(len(won) > 0 and abs(won.mean() - level) <= TOLERANCE)
        if len(won):
            low, high = binomtest(round(won.sum()), len(won)).proportion_ci(method="wilson")
            print(
                f"{level:.0%}: {len(won)} seats were given {given.mean():.1%} and won {won.mean():.1%} "
                f"({low:.1%} to {high:.1%}): {'met' if met[-1] else 'MISSED'}"
            )
    return all(met)


def main() -> int:
    """One position from each game. The player counts take turns, and each seat draws its strategy."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--positions", type=int, default=2000)
    parser.add_argument("--playouts", type=int, default=48)
    parser.add_argument("--players", type=int, nargs="+", default=[3, 4, 5])
    parser.add_argument("--strategies", nargs="+", default=OUTSIDERS)
    parser.add_argument("--edition", default="recharged")
    parser.add_argument("--map", default="germany")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if inside := set(options.strategies) & {name for name, _ in MEMBERS}:
        parser.error(f"in the mix: {', '.join(sorted(inside))}")
    game = {"edition": options.edition, "map": options.map}
    setups = [resolve_setup(game | {"players": players}) for players in options.players]
    random, rows = Random(options.seed), []
    for number in range(options.positions):
        setup = setups[number % len(setups)]
        seats = random.choices(options.strategies, k=setup.players)
        rows.append(given_and_won(setup, seats, options.seed, number, options.playouts))
    return 0 if report(np.concatenate(rows)) else 1


if __name__ == "__main__":
    sys.exit(main())
