"""Gathers the figures of stored studies and experiments, a row for each."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

import pgsim
from pgsim.stats.by_deal import mean_by_deal
from pgsim.study.analysis.agreement import with_agreement
from pgsim.study.plan import compared_keys
from pgsim.study.store.manifest import read_manifest
from tools.findings.experiments import ExperimentRun
from tools.findings.promo_worth import AUCTIONED
from tools.findings.studies import TRAINED, StudyRun
from tools.findings.tables import JOIN, in_schema

METRICS = [
    "rounds",
    "winner_powered",
    "step3_reached",
    "step3_round",
    "plants_sold",
    "overbid",
    "decided_on_money",
    "step2_leader_wins",
    "unfinished",
]
# The tables of experiments that are published, with their metric and the columns that name a row.
EXPERIMENT_TABLES = {
    "by_case": ("gain", ["case"]),
    "places": ("gain", ["round", "place"]),
    "last_over_first": ("gain", ["round"]),
    "rounds": ("gain", ["round"]),
    "cities": ("gain", ["city"]),
    "confirmed": ("gain", ["city"]),
    "first_plants": ("gain", ["plant"]),
    "fair_price": ("price", ["plant", "stage"]),
    "paid": ("price", ["plant", "stage"]),
}
NAMES = ("arm", "zone", "case", "city", "stage")  # keys whose values need no key before them


def measure_studies(runs: Iterable[StudyRun], results: Path) -> pl.DataFrame:
    """The studies' figures. An effect's `agreement` is among all the kinds of player who played its cell."""
    frames = [frame for run in runs for frame in _study_frames(run, run.folder(results))]
    table, is_effect = pl.concat(frames, how="diagonal_relaxed"), pl.col("kind") == "effect"
    effects = [with_agreement(study, ["label"]) for study in table.filter(is_effect).partition_by("source")]
    return in_schema([table.filter(~is_effect), *effects])


def measure_experiments(runs: Iterable[ExperimentRun], results: Path) -> pl.DataFrame:
    """The experiments' figures. Their `kind` is the name of the experiment's table."""
    frames = [
        _labelled(run, kind, _of(metric, tables[kind]), keys)
        for run in runs
        for tables in [run.tables(results)]
        for kind, (metric, keys) in EXPERIMENT_TABLES.items()
        if kind in tables
    ]
    return in_schema(frames).drop_nulls("low")


def _study_frames(run: StudyRun, folder: Path) -> Iterator[pl.DataFrame]:
    results = pgsim.load(folder)
    keys, published = [*run.study.across, *compared_keys(run.study)], pl.col("metric").is_in(METRICS)
    yield _labelled(run, "estimate", results.estimates.filter(published), keys)
    yield _labelled(run, "effect", results.effects.filter(published), keys)
    if run.name in ("player-counts", "all-maps", "editions"):
        yield _labelled(run, "order", _of("win", results.statistics.win_by_order()), [*keys, "start_order"])
        yield _labelled(run, "estimate", _of("usual_opening", _usual_opening(results, keys)), keys)
    if run.name == "all-maps":
        yield _labelled(run, "zone", _of("rounds", results.statistics.by_zone()), [*keys, "zone"])
    if run.players == TRAINED:
        yield _labelled(run, "training", _of("kept", results.cells.hstack(_trainings_kept(folder))), keys)
    if run.name == "promos":
        yield _labelled(run, "estimate", _of("bought", _promos_bought(results, run.study.detail)), keys)


def _labelled(
    run: StudyRun | ExperimentRun, kind: str, frame: pl.DataFrame, keys: Sequence[str]
) -> pl.DataFrame:
    parts = [pl.col(key).cast(pl.String) if key in NAMES else pl.format(f"{key}={{}}", key) for key in keys]
    return frame.with_columns(
        source=pl.lit(run.name),
        players=pl.lit(run.players),
        kind=pl.lit(kind),
        label=pl.concat_str(parts, separator=JOIN),
    ).drop(set(keys) - {"players"})


def _of(metric: str, frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(metric=pl.lit(metric))


def _trainings_kept(folder: Path) -> pl.DataFrame:
    """For each cell, how many trained players played. One that proved weaker gave way to the usual expert."""
    cells = read_manifest(folder).cells
    kept = [sum(setup.strategies != cell.asked().strategies for setup in cell.retunings()) for cell in cells]
    return pl.DataFrame({"estimate": kept})


def _promos_bought(results: pgsim.Results, detail: int) -> pl.DataFrame:
    """The share of each arm's games in which somebody buys a promo card at its own auction."""
    sales = results.auctions.drop_nulls("promo").select("cell", "game", bought=True).unique()
    games = results.games.filter(pl.col("game") < detail).join(sales, ["cell", "game"], how="left")
    bought = games.select("arm", "deal", pl.col("bought").fill_null(False)).collect()
    return mean_by_deal(bought, "bought", ["arm"], share=True).filter(pl.col("arm").is_in(AUCTIONED))


def _usual_opening(results: pgsim.Results, keys: Sequence[str]) -> pl.DataFrame:
    """The share of games whose round 1 sells the commonest set of plants, at the commonest prices."""
    sales = results.auctions.filter(round=1).sort("plant").group_by("cell", "game")
    openings = sales.agg(opening=pl.format("{} for {}", "plant", "price").str.join(", "))
    usual = pl.col("opening") == pl.col("opening").mode().min().over("cell")
    games = openings.join(results.games, ["cell", "game"]).select(*keys, "deal", usual=usual)
    return mean_by_deal(games.collect(), "usual", keys, share=True)
