"""Each pair's estimates and differences, from one pass over its games, by the methods of a study."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from math import gcd

import polars as pl
from threadpoolctl import threadpool_limits

from pgsim.experiments.compare.pairs import Pair
from pgsim.notices import warn
from pgsim.stats.intervals import with_intervals
from pgsim.stats.verdicts import judge
from pgsim.study.analysis.contrasts import StudyMoments
from pgsim.study.analysis.measured import games_of
from pgsim.study.analysis.summary import FIGURES, Summary, comparable, with_smallest_effect
from pgsim.study.metrics.metric import Games, Metric, columns_of
from pgsim.study.store.result_store import CHUNK_GAMES


def summarise(pairs: Sequence[Pair], metrics: Mapping[str, Metric]) -> Summary:
    """The pairs as one study, whose cells are those of `Pair.cells`."""
    moments, columns = StudyMoments(_retunings(pairs)), columns_of(metrics.values()) | {"game"}
    with threadpool_limits(1, "blas"):
        for pair in pairs:
            blocks = moments.open(pair.cells, list(metrics.values()), share_deals=pair.paired)
            for chunk in _chunks(pair, columns):
                for block in blocks:
                    block.add(chunk)
    cells = [cell for pair in pairs for cell in pair.cells]
    metrics = {name: with_smallest_effect(metric, cells, moments) for name, metric in metrics.items()}
    wanted = [(name, {c.index: 1}, c.index) for c in cells for name in metrics if moments.has(name, c.index)]
    levels = moments.contrasts(wanted, cell=int)
    levels = with_intervals(levels, share=[metrics[name].is_share for name in levels["metric"]])
    effects = _effects(pairs, metrics, moments)
    return Summary(metrics, moments, levels.select("cell", *FIGURES), effects, pl.DataFrame(), pl.DataFrame())


def _retunings(pairs: Sequence[Pair]) -> int:
    """Into how many sets the deals can be dealt so that no retuning is in two of them."""
    counts = {side.stored.study.retunings for pair in pairs for side in pair.sides} - {1}
    if gcd(*counts) == 1:
        warn("The studies differ in `retunings`, so the intervals leave out the luck of tuning.")
    return gcd(*counts) or 1


def _chunks(pair: Pair, columns: Collection[str]) -> Iterator[dict[int, Games]]:
    """The games of a range of deals at a time. A side has all of that range, or is absent."""
    deals = [pair.deals(side) for side in pair.sides]
    edges = sorted({edge for spans in deals for span in spans for edge in (span.start, span.stop)})
    size = CHUNK_GAMES // sum(cell.setup.rotations for cell in pair.cells)
    for start, stop in pairwise(edges):
        for first in range(start, stop, size):
            chunk = {}
            for (_, stored, cell), arm, spans in zip(pair.sides, pair.cells, deals, strict=True):
                if any(first in span for span in spans):
                    games = range(
                        first * cell.setup.rotations, min(first + size, stop) * cell.setup.rotations
                    )
                    chunk[arm.index] = games_of(stored, cell, stored.read(cell, games, columns))
            yield chunk


def _effects(pairs: Sequence[Pair], metrics: Mapping[str, Metric], moments: StudyMoments) -> pl.DataFrame:
    wanted = [
        (name, {other.index: 1, baseline.index: -1}, other.index, baseline.index, metric.smallest_effect)
        for baseline, other in (pair.cells for pair in pairs)
        for name, metric in metrics.items()
        if comparable(moments, metric, [baseline, other])
    ]
    table = moments.contrasts(wanted, cell=int, baseline=int, smallest_effect=float)
    least = [
        _least_variance(pairs[cell // 2], name, moments) for name, cell in table["metric", "cell"].rows()
    ]
    table = with_intervals(table.with_columns(pl.col("variance").clip(pl.Series(least, dtype=pl.Float64))))
    return judge(table.select("cell", "baseline", *FIGURES, "smallest_effect"))


def _least_variance(pair: Pair, metric: str, moments: StudyMoments) -> float:
    """A few recorded games can agree by chance, so they are taken to vary as much as the other side's do."""
    if not any(side.stored.records for side in pair.sides):
        return 0
    levels = moments.contrasts([(metric, {cell.index: 1}) for cell in pair.cells])
    (_, fewer), (variance, more) = levels.sort("games")["variance", "games"].rows()
    return float(variance * (1 + more / fewer)) if fewer else 0
