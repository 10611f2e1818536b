"""Where recorded games fall among simulated ones. Unlike an interval, this can be said of one game."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import polars as pl
from scipy.special import bdtrc

from pgsim.experiments.compare.pairs import Pair, Side
from pgsim.stats.intervals import Floats, floats, holm, nullable
from pgsim.study.analysis.measured import games_of
from pgsim.study.metrics.metric import Metric, columns_of
from pgsim.study.store.parts import gaps

TAIL = 0.025  # of the simulated games, at most, lie beyond each end of the range
FEWEST_GAMES, MOST_GAMES = 40, 50_000  # simulated; with fewer, a tail is less than one game
SCHEMA = {
    "pair": int,
    "metric": str,
    "low": float,
    "median": float,
    "high": float,
    "simulated_games": int,
    "simulated_outside": int,
    "recorded_mean": float,
    "recorded_games": int,
    "below": int,
    "above": int,
}


def ranges(pairs: Sequence[Pair], metrics: Iterable[Metric]) -> pl.DataFrame:
    """For each pair of recorded and simulated games, how many of the first lie outside the second's range.

    `p_adjusted` tests whether more do than of simulated games. A share has no range: a game has it or not.
    """
    chosen = [each for each in metrics if not (each.is_share or each.counts_rule or each.unit == "par")]
    table = pl.DataFrame([row for pair in pairs for row in _rows(pair, chosen)], SCHEMA, orient="row")
    outside, simulated = floats(table, "simulated_outside", "simulated_games")
    chance = (outside + 2) / (simulated + 2)  # a new game may pass either end of the sample
    seen = (table["below"] + table["above"]).to_numpy()
    p_values = bdtrc(seen - 1, table["recorded_games"].to_numpy(), chance)
    return table.with_columns(nullable("p_adjusted", holm(p_values)))


def _rows(pair: Pair, metrics: Sequence[Metric]) -> Iterator[tuple[object, ...]]:
    simulated, recorded = sorted(pair.sides, key=lambda side: bool(side.stored.records))
    if simulated.stored.records or not recorded.stored.records:
        return
    metrics = [metric for metric in metrics if all(metric.applies(cell.setup) for cell in pair.cells)]
    for metric, usual, own in zip(
        metrics, _values(simulated, metrics), _values(recorded, metrics), strict=True
    ):
        if len(usual) >= FEWEST_GAMES and len(own):
            low, high = (
                np.quantile(usual, TAIL, method="lower"),
                np.quantile(usual, 1 - TAIL, method="higher"),
            )
            spread = low, np.median(usual), high, len(usual), ((usual < low) | (usual > high)).sum()
            yield (
                pair.index,
                metric.name,
                *spread,
                own.mean(),
                len(own),
                (own < low).sum(),
                (own > high).sum(),
            )


def _values(side: Side, metrics: Sequence[Metric]) -> list[Floats]:
    """Each metric's figure in each of a cell's first games that count for it."""
    _, stored, cell = side
    found = [[np.empty(0)] for _ in metrics]
    for span in gaps(stored.gaps(cell), min(stored.wanted(cell), cell.whole_deals(MOST_GAMES))):
        games = games_of(stored, cell, stored.read(cell, span, columns_of(metrics)))
        for values, metric in zip(found, metrics, strict=True):
            value, per = metric.measure(games)
            values.append(value[per > 0] / per[per > 0])
    return [np.concatenate(values) for values in found]
