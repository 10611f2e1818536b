"""Count the games that reach the round limit, on every shipped edition, board and player count.

python -m benchmarks.unfinished --games 30000 --strategy robot --strategy balanced

Exits with 1 if any of them leaves 1 game in 10,000 or more unfinished. With none in 30,000 games,
the rate is below that with 95% confidence.
"""

import argparse
import sys
from typing import Any

from benchmarks.referee import shipped_games
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import resolve_setup
from pgsim.parallel import map_unordered

MOST_ALLOWED = 1 / 10_000


def count_unfinished(task: tuple[dict[str, Any], int, int]) -> tuple[dict[str, Any], int, int]:
    """The settings, how many games were unfinished, and the most rounds that any took."""
    settings, seed, games = task
    rows = Simulator(resolve_setup(settings)).play(seed, 0, games).games
    return settings, int((~rows["finished"]).sum()), int(rows["rounds"].max())


def main() -> int:
    """Play, and list each table that left a game unfinished."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=int, default=30_000, help="games at each table")
    parser.add_argument("--strategy", action="append", help="default: robot, and balanced")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    tasks = [
        (game | {"strategies": strategy}, options.seed, options.games)
        for game in shipped_games()
        for strategy in options.strategy or ("robot", "balanced")
    ]
    counts = list(map_unordered(count_unfinished, tasks, jobs=options.jobs))
    for settings, unfinished, _ in counts:
        if unfinished:
            print(f"{unfinished:6} unfinished:", *settings.values())
    failed = sum(unfinished >= MOST_ALLOWED * options.games for _, unfinished, _ in counts)
    print(f"{len(counts) - failed} of {len(counts)} tables leave under 1 game in 10,000 unfinished")
    print(f"The longest of {len(counts) * options.games:,} games took {max(c[2] for c in counts)} rounds")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
