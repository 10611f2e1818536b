"""The audit: its tables, what stands out in each, and which of that is a fault."""

from dataclasses import dataclass
from functools import partial

import polars as pl

from pgsim.experiments.audit.board import board_use
from pgsim.experiments.audit.deck import plant_use
from pgsim.experiments.audit.profile import profile
from pgsim.experiments.experiment import Experiment, Tables
from pgsim.experiments.forks import fork_city
from pgsim.experiments.value.cities import COLUMNS

# Gains are in win share, and each must hold for a whole interval. What stands out is listed, as some of every
# printed board and deck is. A fault lies beyond the printed ones' usual extremes.
WEAK_PLANT, STRONG_PLANT, TOO_STRONG_PLANT = -0.05, 0.08, 0.20
SELDOM_BOUGHT, HARDLY_BOUGHT = 0.35, 0.025
WEAK_START, STRONG_START, TOO_STRONG_START = -0.03, 0.03, 0.15
SELDOM_BUILT, HARDLY_BUILT = 0.6, 0.05
SELDOM_USED, HARDLY_USED = 0.15, 0.01
HARDLY_SEEN = 0.02
FAR_DEARER, FAR_DEARER_BY = 1.5, 6  # a link against the way round it: so many times, and so many Elektro more

_UNPAYABLE = -0.25  # stands for the gain of a plant that nobody can pay for


@dataclass(frozen=True)
class Audit:
    """`standouts` has some rows of the tables by kind, worst first, each with whether it is a `fault`."""

    experiment: Experiment
    tables: Tables
    standouts: Tables

    def lists(self) -> dict[str, list[object]]:
        """The standouts by name alone."""
        found = self.standouts
        return {
            **{kind: found[kind]["plant"].to_list() for kind in ("weak_plants", "strong_plants")},
            **{kind: found[kind]["city"].to_list() for kind in ("weak_starts", "strong_starts")},
            "unused_links": list(map(list, found["unused_links"].select("city", "other").rows())),
        }


def run_audit(experiment: Experiment) -> Audit:
    """Each part plays `experiment.games` fresh games, or so."""
    games = experiment.games
    tables = {"plants": plant_use(experiment, games), "starts": _start_values(experiment)}
    tables |= board_use(experiment, games) | profile(experiment, games)
    return Audit(experiment, tables, _plants(tables["plants"]) | _starts(tables) | _board(tables))


def _start_values(experiment: Experiment) -> pl.DataFrame:
    """What a start in each city gains over one in an open city drawn at random, the worst first."""
    [gains] = experiment.estimates(partial(fork_city, ()), COLUMNS, experiment.games, [("gain", ["city"])])
    named = gains.drop_nulls("city").select("city", gain="estimate", gain_low="low", gain_high="high")
    return named.sort(pl.col("gain").round(9), "city")


def _plants(plants: pl.DataFrame) -> Tables:
    """A plant is weak if it is both left and a loss: some lose only because they first come too early."""
    bought, seen = pl.col("bought"), pl.col("on_sale") >= HARDLY_SEEN
    unpayable = pl.col("gain").is_null() & (bought == 0)
    loses = (pl.col("gain_high") < WEAK_PLANT).fill_null(False) | unpayable
    weak = plants.filter(seen, loses, bought < SELDOM_BOUGHT).with_columns(fault=bought < HARDLY_BOUGHT)
    strong = plants.filter(pl.col("gain_low") > STRONG_PLANT)
    return {
        "weak_plants": weak.sort(~pl.col("fault"), pl.col("gain").fill_null(_UNPAYABLE) * pl.col("left")),
        "strong_plants": strong.with_columns(fault=pl.col("gain_low") > TOO_STRONG_PLANT).sort(
            -pl.col("gain")
        ),
        "unseen_plants": plants.filter(~seen).with_columns(fault=True),
    }


def _starts(tables: Tables) -> Tables:
    """A poor start can lose only so much. It is cut off if the players do not build there later either."""
    starts, low = tables["starts"], pl.col("gain_low")
    cut_off = tables["cities"].filter(pl.col("built_in_high") < SELDOM_BUILT)["city"].to_list()
    weak = starts.filter(pl.col("gain_high") < WEAK_START).with_columns(fault=pl.col("city").is_in(cut_off))
    strong = starts.filter(low > STRONG_START).with_columns(fault=low > TOO_STRONG_START)
    return {"weak_starts": _faults_first(weak), "strong_starts": strong.reverse()}


def _board(tables: Tables) -> Tables:
    """A link that is far dearer than the way round is still paid for in the zones that lack that way."""
    cost, detour, most = pl.col("cost"), pl.col("detour"), pl.col("paid_for_high")
    far_dearer = ((cost >= FAR_DEARER * detour) & (cost >= detour + FAR_DEARER_BY)).fill_null(False)
    links = tables["links"].with_columns(fault=far_dearer & (most < SELDOM_USED))
    unused = (pl.col("paid_for") < HARDLY_USED) & (most < 2 * HARDLY_USED)
    unbuilt = tables["cities"].filter(pl.col("built_in_high") < HARDLY_BUILT)
    return {
        "unused_links": _faults_first(links.filter(pl.col("fault") | unused)),
        "unbuilt_cities": unbuilt.with_columns(fault=True),
        "unusual_measures": tables["measures"].drop_nulls("outside").with_columns(fault=True),
    }


def _faults_first(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.sort(~pl.col("fault"), maintain_order=True)
