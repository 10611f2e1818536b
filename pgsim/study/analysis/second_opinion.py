"""Set the experts' figures beside those of the study's own players, and judge the gaps between them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from pgsim.stats.intervals import ALPHA, floats, holm, independent_units, nullable, upper_tail
from pgsim.stats.verdicts import INCONCLUSIVE, NEGLIGIBLE, TOO_FEW, judge
from pgsim.study.analysis.contrasts import CellMoments
from pgsim.study.analysis.measured import games_of, study_metrics
from pgsim.study.analysis.summary import FIGURES, Summary, analyse, with_keys
from pgsim.study.metrics.metric import Metric, columns_of
from pgsim.study.plan import Cell, baseline_first
from pgsim.study.second_opinion import game_keys, same_players
from pgsim.study.store.result_store import ResultStore

DISAGREE, AGREE = "disagree", "agree"
MOST_PAIRED_DEALS = 20_000  # enough to measure how alike the two kinds of player find a deal

_OWN = ("estimate", "low", "high", "se", "deals")
_COLUMNS = {
    "cell": int,
    "metric": str,
    **dict.fromkeys(["estimate", "low", "high"], float),
    "agrees": bool,
    "verdict": str,
    **dict.fromkeys(["study_estimate", "study_low", "study_high"], float),
    **dict.fromkeys(["gap", "gap_se", "smallest_effect", "p_adjusted"], float),
    **dict.fromkeys(["games", "expert_cell"], int),
}


class _Side(NamedTuple):
    """The cells of one figure, for one kind of player: an arm and its baseline, or a cell alone."""

    stored: ResultStore
    cells: Sequence[Cell]


def second_opinion(stored: ResultStore, summary: Summary) -> pl.DataFrame:
    """A row for each metric of play in each checked arm, or in each checked cell if nothing is compared."""
    experts = stored.second_opinion
    if experts is None or not experts.games or not (pairs := list(_pairs(stored, experts))):
        return with_keys(stored, pl.DataFrame(schema=_COLUMNS))
    added = {
        name: metric
        for name, metric in summary.metrics.items()
        if metric.added and not metric.names_players and (experts.study.detail or not metric.needs_detail)
    }
    theirs = analyse(experts, study_metrics(experts) | added)
    compares = len(stored.groups[0]) > 1
    own, other = (each.effects if compares else each.estimates for each in (summary, theirs))
    metrics = [m for m in summary.metrics.values() if m.name in theirs.metrics and not m.counts_rule]
    shared = pl.DataFrame(
        [row for pair in pairs for row in _on_shared_deals(*pair, metrics)],
        {"cell": int, "expert_cell": int, "metric": str}
        | {"smallest_effect": float, "covariance": float, "shared": int},
        orient="row",
    )
    rows = shared.join(
        own.select("cell", "metric", pl.col(_OWN).name.prefix("study_"), study_units=independent_units(own)),
        on=["cell", "metric"],
        maintain_order="left",
    ).join(other.select(*FIGURES, expert_cell="cell"), on=["expert_cell", "metric"], maintain_order="left")
    return with_keys(stored, judge_gaps(rows).select(list(_COLUMNS)))


def _pairs(stored: ResultStore, experts: ResultStore) -> Iterator[tuple[_Side, _Side]]:
    """Each of the study's figures that the experts measured too. Populations share the experts' cells."""
    by_keys = {tuple(game_keys(cell).items()): cell for cell in experts.cells}
    for baseline, *arms in map(baseline_first, stored.groups):
        figures = [[arm, baseline] for arm in arms if same_players(arm, baseline)] if arms else [[baseline]]
        for cells in figures:
            keys = [tuple(game_keys(cell).items()) for cell in cells]
            if all(key in by_keys for key in keys):
                yield _Side(stored, cells), _Side(experts, [by_keys[key] for key in keys])


def _on_shared_deals(own: _Side, experts: _Side, metrics: Sequence[Metric]) -> Iterator[tuple[object, ...]]:
    """For each metric, the covariance of the two figures over the first deals, which both have played."""
    cells = [(side.stored, cell) for side in (own, experts) for cell in side.cells]
    deals = min(MOST_PAIRED_DEALS, *(_unbroken_deals(stored, cell) for stored, cell in cells))
    chunk = {
        place: games_of(
            stored, cell, stored.read(cell, range(deals * cell.setup.rotations), columns_of(metrics))
        )
        for place, (stored, cell) in enumerate(cells)
        if deals
    }
    placed = [replace(cell, index=place) for place, (_, cell) in enumerate(cells)]
    signs = [1.0, -1.0][: len(own.cells)]
    ours, theirs = dict(enumerate(signs)), dict(enumerate(signs, len(signs)))
    for metric in metrics:
        if all(metric.applies(cell.setup) for cell in placed):
            moments = CellMoments(metric, placed, retunings=1)
            moments.add(chunk)
            covariance = _covariance(moments, ours, theirs)
            named = own.cells[0].index, experts.cells[0].index, metric.name
            yield *named, metric.smallest_effect, covariance, moments.contrast(ours | theirs).deals


def _unbroken_deals(stored: ResultStore, cell: Cell) -> int:
    return min([stored.wanted(cell), *(gap.start for gap in stored.gaps(cell))]) // cell.setup.rotations


def _covariance(moments: CellMoments, one: Mapping[int, float], other: Mapping[int, float]) -> float:
    of_sum, *of_each = (moments.contrast(weights).variance for weights in ({**one, **other}, one, other))
    return float(np.nan_to_num((of_sum - sum(of_each)) / 2))


def judge_gaps(rows: pl.DataFrame) -> pl.DataFrame:
    """Add the `gap` between `estimate` and `study_estimate`, and what may be said of it.

    Each figure rests on all of its deals, and they covary through those that they share. The players disagree
    only if the gap is shown to exceed `smallest_effect`, after Holm's adjustment over all the rows.
    """
    se, study_se = pl.col("se"), pl.col("study_se")
    covariance = pl.col("covariance") * pl.col("shared") ** 2 / (pl.col("deals") * pl.col("study_deals"))
    variance = (se**2 + study_se**2 - 2 * covariance.fill_nan(0)).clip((se - study_se) ** 2)
    # Welch's degrees of freedom, since the study's figure may rest on a few retunings.
    units = pl.col("deals"), pl.col("study_units")
    freedom = (se**2 + study_se**2) ** 2 / (se**4 / (units[0] - 1) + study_se**4 / (units[1] - 1))
    gaps = rows.select(
        "smallest_effect",
        estimate=pl.col("estimate") - pl.col("study_estimate"),
        se=variance.sqrt(),
        deals=(freedom + 1).fill_nan(pl.min_horizontal(units)),
    )
    gap, error, deals, smallest = floats(gaps, "estimate", "se", "deals", "smallest_effect")
    size, error = np.abs(gap), np.maximum(error, 1e-12)
    beyond = holm(upper_tail((size - smallest) / error, deals) + upper_tail((size + smallest) / error, deals))
    alike = (judge(gaps)["verdict"] == NEGLIGIBLE).to_numpy()
    verdict = np.select([np.isnan(beyond), beyond < ALPHA, alike], [TOO_FEW, DISAGREE, AGREE], INCONCLUSIVE)
    return rows.with_columns(
        nullable("p_adjusted", beyond),
        gap=gaps["estimate"],
        gap_se=gaps["se"],
        verdict=pl.Series(verdict.tolist(), dtype=pl.String),
        agrees=pl.Series(verdict != DISAGREE),
    )
