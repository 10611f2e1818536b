"""The figures of four `balanced` that can be set beside human games.

python tools/presets/likeness.py
"""

import polars as pl

import pgsim

GAMES = 50_000


def main() -> None:
    """Print each figure."""
    results = pgsim.run(pgsim.Study(games=GAMES, seed=7))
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
    main()
