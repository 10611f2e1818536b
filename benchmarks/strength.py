"""One strategy against a table of another, on every shipped edition, board and player count.

python benchmarks/strength.py expert balanced --games 1000
"""

import argparse

import polars as pl

import pgsim
from pgsim.loading.editions import shipped_pairs
from pgsim.model.limits import PLAYER_COUNTS


def main() -> None:
    """Print, for each player count, the mean win share and the three worst tables."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("a")
    parser.add_argument("b")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    for players in PLAYER_COUNTS:
        rows = []
        for pair in shipped_pairs():
            game = pair | {"players": players}
            duel = pgsim.duel(options.a, options.b, game, games=options.games, seed=options.seed)
            rows.append(pair | {"win": duel.win_share, "low": duel.low, "unfinished": duel.unfinished})
        table = pl.DataFrame(rows).sort("win")
        print(
            f"{players} players, par {1 / players:.1%}: {table['win'].mean():.1%} over {len(table)} tables, "
            f"{table['unfinished'].sum()} games unfinished"
        )
        for row in table.head(3).to_dicts():
            print("  {win:.1%} (at least {low:.1%}): {edition} on {map}".format_map(row), flush=True)


if __name__ == "__main__":
    main()
