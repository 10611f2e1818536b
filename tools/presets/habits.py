"""Measures how a strategy plays, at a table of `balanced`.

python tools/presets/habits.py builder staller hoarder tycoon bargainer
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from pgsim.game.simulator import Rows, Simulator
from pgsim.loading.setup import resolve_setup

GAMES = 8000
SEED = 2
KEYS = ("game", "seat")


def _by_round(value: pl.Expr, first: int, last: int) -> Callable[[Rows], pl.DataFrame]:
    def measure(rows: Rows) -> pl.DataFrame:
        rounds = pl.DataFrame(rows.rounds).filter(pl.col("round").is_between(first, last))
        return rounds.group_by(KEYS).agg(habit=value.mean())

    return measure


def _by_purchase(value: pl.Expr) -> Callable[[Rows], pl.DataFrame]:
    def measure(rows: Rows) -> pl.DataFrame:
        return pl.DataFrame(rows.auctions).rename({"buyer": "seat"}).group_by(KEYS).agg(habit=value.mean())

    return measure


HABITS = {
    "cities in rounds 1 to 4": _by_round(pl.col("cities"), 1, 4),
    "place in the order, rounds 2 to 9": _by_round(pl.col("order"), 2, 9),
    "tokens kept after a round": _by_round(pl.col("stock"), 1, 8),
    "number of the plants bought": _by_purchase(pl.col("plant")),
    "price over the number": _by_purchase(pl.col("price") - pl.col("plant")),
}


@dataclass(frozen=True)
class Habit:
    """A habit's mean for the strategy and for its rivals, and its standard deviation between their games."""

    own: float
    usual: float
    deviation: float

    @property
    def distance(self) -> float:
        """In standard deviations."""
        return (self.own - self.usual) / self.deviation


def measure(strategy: object, games: int = GAMES, seed: int = SEED) -> tuple[float, dict[str, Habit]]:
    """The strategy's win share against three `balanced`, and its habits beside theirs."""
    setup = resolve_setup({"strategies": [strategy, *["balanced"] * 3]})
    rows = Simulator(setup).play(seed, 0, games, detail=games)
    seats = pl.DataFrame({column: rows.seats[column] for column in (*KEYS, "strategy")})
    habits = {}
    for name, by_seat in HABITS.items():
        seated = by_seat(rows).join(seats, on=KEYS)
        own, usual = (
            seated.filter(side)["habit"].to_numpy()
            for side in (pl.col("strategy") == 0, pl.col("strategy") > 0)
        )
        habits[name] = Habit(own.mean(), usual.mean(), usual.std(ddof=1))
    return float(rows.wins()[:, 0].mean()), habits


if __name__ == "__main__":
    for preset in sys.argv[1:]:
        share, found = measure(preset)
        print(f"{preset} wins {share:.1%}")
        for habit, figures in found.items():
            distance = f"{figures.distance:+.2f} deviations"
            print(f"  {habit}: {figures.own:.2f} against {figures.usual:.2f}, {distance}")
