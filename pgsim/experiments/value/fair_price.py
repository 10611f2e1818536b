"""The search for the price at which a plant gains nothing: rough waves close in, and fresh ones measure."""

from dataclasses import dataclass, field
from functools import partial
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
import polars as pl

from pgsim.experiments.experiment import Experiment
from pgsim.experiments.value.plant_forks import Lot, PriceProbe, fork_plants
from pgsim.stats.intervals import FEWEST_DEALS, critical_value
from pgsim.words import count

COLUMNS = {"plant": int, "stage": str, "cheap": float, "dear": float, "at_number": float, "short": bool}

WAVES = 16  # of full size, that `games` allow
ROUGH_WAVES = ((24, 60), (14, 100), (9, 150))  # the spread, and the forks of each lot
SPREAD = 5
FIRST_FORKS = 300
AT_NUMBER = 0.4  # of the forks that measure a price
EFFORT = 10  # a lot gets at most this many forks for each of `games`, over the square of its precision
LOWEST, HIGHEST = -100, 400  # no rule bounds a fair price: these are the prices that can be tried


class Price(NamedTuple):
    """A fair price and its interval. All are None if the price is not shown to matter."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass
class PriceSearch:
    """One lot's search. `rows` are the forks made at the present centre, and no others."""

    turns: float  # in a game
    precision: float
    comparisons: int
    centre: int
    spread: int = SPREAD
    fewest: int = FIRST_FORKS
    rows: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema={"deal": int, **COLUMNS}))
    at_number: list[pl.DataFrame] = field(default_factory=list)  # these forks hold at any centre

    def _by_deal(self) -> tuple[np.ndarray, np.ndarray]:
        """The gain at the centre, and what each Elektro takes off it, summed over each deal's forks."""
        cheap, dear = pl.col("cheap").sum(), pl.col("dear").sum()
        sums = self.rows.group_by("deal", maintain_order=True).agg(
            gain=(cheap + dear) / 2, slope=(cheap - dear) / (2 * self.spread)
        )
        return sums["gain"].to_numpy(), sums["slope"].to_numpy()

    def price(self) -> Price:
        """Where the line through the two prices' gains crosses nothing, with Fieller's interval."""
        gain, slope = self._by_deal()
        if len(gain) < FEWEST_DEALS:
            return Price()
        limit = float(critical_value(len(gain), self.comparisons)) ** 2
        a = slope.sum() ** 2 - limit * slope @ slope
        b = gain.sum() * slope.sum() - limit * gain @ slope
        c = gain.sum() ** 2 - limit * gain @ gain
        if a <= 0 or slope.sum() <= 0:
            return Price()
        reach = sqrt(max(b * b - a * c, 0))
        estimate, low, high = (
            self.centre + float(x) for x in (gain.sum() / slope.sum(), (b - reach) / a, (b + reach) / a)
        )
        return Price(estimate, low, high) if low >= LOWEST and high <= HIGHEST else Price()

    def step(self) -> float:
        """How far to move the centre. A slope that noise has flattened must not throw it far."""
        gain, slope = self._by_deal()
        steepness = max(slope.sum(), 2 * sqrt(slope @ slope), 1e-9)
        return float(np.clip(gain.sum() / steepness, -2 * self.spread, 2 * self.spread))

    def move(self) -> None:
        """Start again at a better centre."""
        self.centre = int(np.clip(round(self.centre + self.step()), LOWEST, HIGHEST))
        self.rows = self.rows.clear()

    def probe(self, share: float) -> PriceProbe:
        """The next wave's probe, at this share of the lot's turns."""
        return PriceProbe(
            self.centre, self.spread, share, min(share, 1) * AT_NUMBER * (self.spread == SPREAD)
        )

    def forks_wanted(self, most: int) -> float:
        """How many more forks the precision needs, as far as can be told."""
        estimate, low, high = self.price()
        if estimate is None or low is None or high is None:
            wanted: float = max(self.fewest, 3 * self.rows.height)
        elif (doubt := max(high - estimate, estimate - low)) > self.precision:
            # Not the square: a wide interval of Fieller's narrows faster than others do.
            wanted = self.rows.height * min(max((doubt / self.precision) ** 1.6, 1.25), 4)
        else:
            return 0
        return max(min(wanted, most / self.precision**2) - self.rows.height, 0)


def wave_games(experiment: Experiment) -> int:
    """The most games that one wave takes."""
    return ceil(experiment.games / WAVES)


def search_prices(experiment: Experiment, searches: dict[Lot, PriceSearch]) -> None:
    """Bring each search to its precision, or as near as the experiment's games allow."""
    for spread, forks in ROUGH_WAVES:
        for search in searches.values():
            search.spread = spread
        _wave(experiment, searches, dict.fromkeys(searches, forks), "Closing in")
        for search in searches.values():
            search.move()
            search.spread = SPREAD
    while (left := experiment.games - experiment.forked) > 0:
        wanted = {lot: search.forks_wanted(EFFORT * experiment.games) for lot, search in searches.items()}
        if not (wanted := {lot: forks for lot, forks in wanted.items() if forks >= 1}):
            return
        _wave(experiment, searches, wanted, f"Measuring {count(len(wanted), 'price')}")
        for search in (searches[lot] for lot in wanted):
            # The line is trusted only near its prices; but a new start needs games.
            if abs(search.step()) > SPREAD and left > 4 * wave_games(experiment):
                search.fewest = max(search.fewest, 2 * search.rows.height)
                search.move()


def _wave(
    experiment: Experiment, searches: dict[Lot, PriceSearch], wanted: dict[Lot, float], label: str
) -> None:
    if not wanted:
        return
    needs = {lot: forks / searches[lot].turns for lot, forks in wanted.items()}  # in games
    games = min(ceil(max(needs.values())), wave_games(experiment))
    probes = {lot: searches[lot].probe(needs[lot] / games) for lot in wanted}
    rows = experiment.rows(partial(fork_plants, probes), COLUMNS, games, label)
    for (plant, stage), part in rows.group_by("plant", "stage"):
        search = searches[plant, stage]
        search.rows = pl.concat([search.rows, part])
        search.at_number.append(part.drop_nulls("at_number"))
