"""The experiments behind the strategy guide and the promo cards' worth, each stored once it is done."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

import pgsim
from pgsim.experiments.experiment import Experiment
from pgsim.experiments.forks import Fork
from pgsim.game.signature import signature
from pgsim.game.simulator import Simulator
from pgsim.loading.setup import as_setup
from pgsim.parallel import workers
from tools.findings import promo_worth, tips
from tools.findings.fair_prices import fair_prices
from tools.findings.studies import BALANCED, EXPERT

Tables = Mapping[str, pl.DataFrame]
SIGNATURE_GAMES = 50
STAMP = "played.txt"


@dataclass(frozen=True)
class ExperimentRun:
    """An experiment as one kind of player plays it. `game` has the keys of a study's [game]."""

    name: str
    players: str
    measure: Callable[..., Tables]
    game: dict[str, Any]
    games: int

    def folder(self, results: Path) -> Path:
        """Where its tables are stored."""
        return results / f"{self.name}-{self.players}"

    def play(self, results: Path) -> None:
        """Play it, unless it is stored with as many games, and the players still play the same games."""
        folder, sample = self.folder(results), Simulator(as_setup(self.game)).play(1, 0, SIGNATURE_GAMES)
        stamp = f"{self.games} games, by players with the signature {signature(sample)}\n"
        if (folder / STAMP).exists() and (folder / STAMP).read_text() == stamp:
            return
        tables = self.measure(self.game, games=self.games)
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in tables.items():
            table.write_parquet(folder / f"{name}.parquet")
        (folder / STAMP).write_text(stamp)

    def tables(self, results: Path) -> Tables:
        """Its stored tables, by name."""
        return {file.stem: pl.read_parquet(file) for file in sorted(self.folder(results).glob("*.parquet"))}


def gains(fork: Fork, game: dict[str, Any], games: int) -> Tables:
    """The mean of a fork's (case, gain) rows, `by_case`."""
    with workers(None, None):
        experiment = Experiment(game, games, 1)
        [by_case] = experiment.estimates(fork, {"case": str, "gain": float}, games, [("gain", ["case"])])
    return {"by_case": by_case}


def _tables(value: Callable[..., pgsim.Finding]) -> Callable[..., Tables]:
    return lambda game, games: dict(value(game, games=games).tables)


# By name: the experiment, the promo cards in its deck, and its games with experts and with `balanced`.
EXPERIMENTS: dict[str, tuple[Callable[..., Tables], list[str], int, int]] = {
    "stay-behind": (partial(gains, tips.stay_behind), [], 900, 5000),
    "prefer-hybrids": (partial(gains, tips.prefer_hybrids), [], 800, 6000),
    "stock-fuel": (partial(gains, tips.stock_fuel), [], 1600, 10_000),
    "stall-step2": (partial(gains, tips.stall_step2), [], 5000, 20_000),
    **{
        card: (partial(gains, promo_worth.auctioned_card), [card], 700, 4000)
        for card in promo_worth.AUCTIONED
    },
    "espionage": (partial(gains, promo_worth.espionage), ["espionage"], 700, 4000),
    "flux": (partial(gains, promo_worth.flux), ["flux"], 1000, 5000),
    "order": (_tables(pgsim.value_order), [], 400, 2000),
    "cash": (_tables(pgsim.value_cash), [], 100, 1000),
    "cities": (_tables(pgsim.value_cities), [], 600, 5000),
    "plants": (fair_prices, [], 1500, 8000),
}


def experiment_runs() -> Iterator[ExperimentRun]:
    """Every experiment, with experts and with `balanced`."""
    for name, (measure, promos, *sizes) in EXPERIMENTS.items():
        for players, games in zip((EXPERT, BALANCED), sizes, strict=True):
            yield ExperimentRun(name, players, measure, {"strategies": players, "promos": promos}, games)
