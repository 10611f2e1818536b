"""`balanced` against a table of robots, on every shipped edition, board and player count.

python tools/presets/strength.py
"""

from pgsim.loading.editions import shipped_pairs
from pgsim.loading.setup import resolve_setup
from pgsim.loading.strategy import resolve_strategy
from pgsim.model.limits import PLAYER_COUNTS
from pgsim.training.duel import play_duel

GAMES = 600
SEED = 7


def main() -> None:
    """Print, for each player count, the table where the lower end of the interval is least."""
    for players in PLAYER_COUNTS:
        balanced, robot = (resolve_strategy(name, players) for name in ("balanced", "robot"))
        duels = {}
        for pair in shipped_pairs():
            setup = resolve_setup(pair | {"players": players})
            duels[f"{setup.edition} on {setup.map}"] = play_duel(setup, balanced, robot, GAMES, SEED)
        worst = min(duels, key=lambda table: duels[table].low)
        print(f"{players} players, worst of {len(duels)}, {worst}: {duels[worst]}")


if __name__ == "__main__":
    main()
