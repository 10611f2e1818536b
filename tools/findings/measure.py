"""Every figure of some stored runs, as one table."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

import pgsim
from pgsim.stats.by_deal import mean_by_deal
from pgsim.study.analysis.agreement import with_agreement
from pgsim.study.plan import compared_keys, plan
from pgsim.study.store.result_store import ResultStore
from tools.findings.runs import POPULATIONS, RETUNED, Run

USUAL = "balanced"
JOIN = "; "  # between the parts of a figure's label
SCHEMA = {
    **dict.fromkeys(["study", "players", "kind", "label", "metric"], pl.String),
    **dict.fromkeys(["estimate", "low", "high"], pl.Float64),
    "games": pl.Int64,
    **dict.fromkeys(["verdict", "agreement"], pl.String),
}


def measure(runs: Iterable[Run], results: Path) -> pl.DataFrame:
    """A row for each figure. An effect's `agreement` is over the usual players and the other populations."""
    table = pl.concat(
        [frame for run in runs for frame in _frames(run, run.folder(results))], how="diagonal_relaxed"
    )
    compared = (pl.col("kind") == "effect") & (pl.col("players") != RETUNED)
    effects = [
        with_agreement(study, ["label"]) if study["players"].n_unique() > 1 else study
        for study in table.filter(compared).partition_by("study")
    ]
    table = pl.concat(
        [pl.DataFrame(schema=SCHEMA), *effects, table.filter(~compared)], how="diagonal_relaxed"
    )
    return table.select(*SCHEMA).with_columns(pl.col("estimate", "low", "high").round(6))


def _frames(run: Run, folder: Path) -> Iterator[pl.DataFrame]:
    results = pgsim.load(folder)
    keys = [*run.study.across, *compared_keys(run.study)]
    players = (
        pl.col("population") if run.way == POPULATIONS else pl.lit(RETUNED if run.way == RETUNED else USUAL)
    )

    def figures(kind: str, frame: pl.DataFrame, *parts: str) -> pl.DataFrame:
        label = pl.concat_str([_part(part) for part in parts], separator=JOIN)
        frame = frame.with_columns(study=pl.lit(run.name), players=players, kind=pl.lit(kind), label=label)
        tests = ["se", "deals", "smallest_effect", "p_adjusted"]
        return frame.select(pl.selectors.by_name(*SCHEMA, *tests, require_all=False).exclude("agreement"))

    if "strategies" in keys:
        (tournament,) = results.statistics.tournaments()
        wins = pl.lit("win")
        yield figures("ranking", tournament.ranking.with_columns(metric=wins), "strategy")
        yield figures("payoff", tournament.payoffs.with_columns(metric=wins), "strategy", "against")
        return
    yield figures("estimate", results.estimates, *keys)
    yield figures("effect", results.effects, *keys)
    places = results.statistics.win_by_order().with_columns(metric=pl.lit("win"))
    yield figures("order", places, *keys, "start_order")
    if run.way == RETUNED:
        yield figures("tuning", results.cells.hstack(_tuning(run, folder)), *keys)
    elif run.way != POPULATIONS:
        if "promos" in results.cells.columns:
            yield figures("sold", _promos_bought(results, run.study.detail), *keys)
        if "map" in results.cells.columns:
            zones = results.statistics.by_zone().with_columns(metric=pl.lit("rounds"))
            yield figures("zone", zones, *keys, "zone")


def _part(key: str) -> pl.Expr:
    """A name stands alone, and any other value follows its key."""
    value = pl.col(key).cast(pl.String)
    return value if key in ("arm", "zone") else pl.lit(f"{key}=") + value


def _promos_bought(results: pgsim.Results, detail: int) -> pl.DataFrame:
    """The share of each arm's games in which somebody buys a promo card."""
    sales = results.auctions.drop_nulls("promo").select("cell", "game", bought=True).unique()
    games = results.games.filter(pl.col("game") < detail).join(sales, ["cell", "game"], how="left")
    bought = games.select("arm", "deal", pl.col("bought").fill_null(False)).collect()
    return mean_by_deal(bought, "bought", ["arm"], share=True).with_columns(metric=pl.lit("bought"))


def _tuning(run: Run, folder: Path) -> pl.DataFrame:
    """1 for each cell whose retuned players beat the usual ones, and so played it."""
    cells = zip(plan(run.study), ResultStore(folder).cells, strict=True)
    kept = [float(asked.setup.strategies != played.setup.strategies) for asked, played in cells]
    return pl.DataFrame({"metric": "retuned", "estimate": kept})
