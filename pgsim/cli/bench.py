"""pgsim bench"""

import hashlib
import math
import time

from pgsim.cli import options
from pgsim.cli.outputs import print_json
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.words import count

GAMES = (0.001, 100_000), (0.1, 2000), (math.inf, 4)  # by default, where a game takes under so many seconds
BATCH = 20_000


def command(
    edition: options.Edition = None,
    map: options.Map = None,
    players: options.Players = None,
    rules: options.Rules = None,
    strategies: options.Strategies = None,
    seed: options.Seed = 1,
    games: options.Games = None,
    json: options.Json = False,
) -> None:
    """Measure the core's speed on one thread.

    The signature is a hash of the games' outcomes: a change that only speeds the core up leaves it alone.

    Example:
      pgsim bench --strategy robot --games 200000
    """
    setup = options.game_setup(edition, map, players, rules, strategies)
    games = games or next(usual for most, usual in GAMES if setup.game_seconds < most)
    simulator, digest = Simulator(setup), hashlib.sha256()
    seconds, rounds, powered, finished = 0.0, 0, 0, 0
    for first in range(0, games, BATCH):
        started = time.thread_time()
        rows = simulator.play(seed, first, min(BATCH, games - first))
        seconds += time.thread_time() - started
        rounds += int(rows.games["rounds"].sum())
        powered += int(rows.games["winner_powered"].sum())
        finished += int(rows.games["finished"].sum())
        digest.update(signature(rows).encode())
    speed = games / max(seconds, time.get_clock_info("thread_time").resolution)
    winner = powered / finished if finished else None
    if json:
        figures = {"games_per_cpu_second": speed, "rounds": rounds / games, "winner_powered": winner}
        counts = {"games": games, "unfinished": games - finished, "signature": digest.hexdigest()[:16]}
        print_json(figures | counts)
        return
    print(f"{speed:,.{0 if speed > 100 else 1}f} games a CPU-second, over {count(games, 'game')}")
    print(f"{rounds / games:.2f} rounds; {games - finished:,} unfinished", end="")
    print(f"; the winner powers {winner:.2f} cities" if winner is not None else "")
    print(f"signature {digest.hexdigest()[:16]}")
