"""`balanced` against a table of robots, on every shipped edition, board and player count.

python tuning/strength.py
"""

from itertools import product

from pgsim.errors import InputError
from pgsim.lab.duel import play_duel
from pgsim.model.library import EDITIONS, MAPS
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.model.setup import resolve_setup
from pgsim.model.strategy import resolve_strategy

GAMES = 600
SEED = 7


def main() -> None:
    """Print, for each player count, the table where the lower end of the interval is least."""
    for players in PLAYER_COUNTS:
        balanced, robot = (resolve_strategy(name, players) for name in ("balanced", "robot"))
        duels = {}
        for edition, board in product(EDITIONS.names(), MAPS.names()):
            try:
                setup = resolve_setup({"edition": edition, "map": board, "players": players})
            except InputError:
                continue  # a board of another edition
            duels[f"{edition} on {board}"] = play_duel(setup, balanced, robot, GAMES, SEED)
        worst = min(duels, key=lambda table: duels[table].low)
        print(f"{players} players, worst of {len(duels)}, {worst}: {duels[worst]}")


if __name__ == "__main__":
    main()
