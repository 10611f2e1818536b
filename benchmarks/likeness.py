"""The figures of a table of four that can be set beside human games.

python benchmarks/likeness.py expert 5000
"""

import sys

import polars as pl

import pgsim


def main(strategy: str, games: str) -> None:
    """Print each figure."""
    results = pgsim.run(pgsim.Study(games=games, seed=7, game={"strategies": strategy}))
    over, winners = pl.col("price") - pl.col("plant"), results.seats.filter(pl.col("win") > 0)
    frames = (
        results.games.select(
            pl.col("rounds", "winner_powered", "step2_round", "step3_round", "ender_won").mean()
        ),
        results.games.select(before_step3=pl.col("step3_round").is_null().mean()),
        results.seats.select(pl.col("plants_bought").mean()),
        results.auctions.select(within_number=(over <= 0).mean(), median_over=over.filter(over > 0).median()),
        winners.select(
            pl.col("final_plants").list.contains(n).mean().alias(f"winners_with_{n}") for n in (26, 30, 50)
        ),
    )
    for frame in frames:
        for name, value in frame.collect().row(0, named=True).items():
            print(f"{name:16} {value:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
