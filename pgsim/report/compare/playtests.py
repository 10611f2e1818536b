"""Where recorded games fall outside the simulated ones, in words and as a table."""

from collections.abc import Sequence

import polars as pl

from pgsim.experiments.compare.pairs import Pair
from pgsim.experiments.compare.ranges import FEWEST_GAMES
from pgsim.experiments.compare.run import Comparison
from pgsim.report.compare import names
from pgsim.report.document import Table
from pgsim.report.study import clauses
from pgsim.report.wording import Row
from pgsim.stats.intervals import ALPHA
from pgsim.study.metrics.metric import Metric
from pgsim.words import count

OUTSIDE = pl.col("below") + pl.col("above")
KEY = "The usual range holds the central 95% of the simulated games, or more where many tie at its ends."


def most_unusual(found: Comparison, pairs: Sequence[Pair]) -> Pair:
    """The pair whose recorded games are least like its simulated ones; the first if there are none."""
    own = found.ranges.filter(pl.col("pair").is_in([pair.index for pair in pairs]))
    ranked = own.sort(["p_adjusted", OUTSIDE], descending=[False, True], maintain_order=True)
    return found.pairs[ranked["pair"][0]] if own.height else pairs[0]


def sentences(found: Comparison, pair: Pair, most: int) -> list[str]:
    """Nothing, unless one side is recorded and the other simulated."""
    simulated, recorded = sorted(pair.sides, key=lambda side: bool(side.stored.records))
    if simulated.stored.records or not recorded.stored.records:
        return []
    rows, games = found.ranges.filter(pair=pair.index), recorded.stored.wanted(recorded.cell)
    if rows.is_empty():
        return [f"The usual range of a game takes at least {FEWEST_GAMES} simulated games to find."]
    subject = f"{'The game' if games == 1 else 'The games'} of {names.where(recorded)}"
    usual = f"the usual range of {names.where(simulated)}"
    outside = rows.filter(OUTSIDE > 0).sort("p_adjusted", maintain_order=True).rows(named=True)
    if not outside:
        return [
            f"{subject} {'lies' if games == 1 else 'all lie'} within {usual} on all {rows.height} measures."
        ]
    if games == 1:
        told = clauses.series(
            [_one_game(found.summary.metrics[row["metric"]], row) for row in outside[:most]]
        )
        return [
            f"{subject} lies outside {usual} on {len(outside)} of {rows.height} measures: {told}.",
            "On each measure, up to one simulated game in 20 does so too.",
        ]
    if real := [row for row in outside if row["p_adjusted"] < ALPHA]:
        told = clauses.series([_several(found.summary.metrics[row["metric"]], row) for row in real[:most]])
        extent = f"{len(real)} of {rows.height} measures"
        return [f"{subject} lie outside {usual} more often than chance explains on {extent}: {told}."]
    return [f"{subject} are not shown to lie outside {usual} more often than chance explains."]


def _figure(metric: Metric, value: float) -> str:
    return clauses.figure(metric, value, 0 if value.is_integer() else clauses.places(metric))


def _range(metric: Metric, row: Row) -> str:
    return " to ".join(dict.fromkeys(_figure(metric, row[end]) for end in ("low", "high")))


def _one_game(metric: Metric, row: Row) -> str:
    level = clauses.level(metric, _figure(metric, row["recorded_mean"]))
    level = level.replace("a game lasts", "it lasts").replace("” averages", "” is").removesuffix(" a game")
    return f"{level} (usually {_range(metric, row)})"


def _several(metric: Metric, row: Row) -> str:
    outside = row["below"] + row["above"]
    return f"{clauses.topic(metric)} in {outside:,} of {count(row['recorded_games'], 'game')}"


def _recorded(metric: Metric, row: Row) -> str:
    mean = row["recorded_mean"]
    return (
        _figure(metric, mean)
        if row["recorded_games"] == 1
        else clauses.figure(metric, mean, clauses.places(metric))
    )


def _outside(row: Row) -> str:
    sides = [side for side in ("below", "above") if row[side]]
    if row["recorded_games"] == 1:
        return "".join(sides)
    return ", ".join(f"{row[side]:,} {side}" for side in sides)


def table(found: Comparison, pair: Pair) -> Table:
    """Each measure of the recorded games beside its usual range. It has no rows if none are recorded."""
    own, rows = found.ranges.filter(pair=pair.index), []
    for row in own.iter_rows(named=True):
        metric = found.summary.metrics[row["metric"]]
        rows.append([metric.label, _range(metric, row), _recorded(metric, row), _outside(row)])
    games = max(own["recorded_games"], default=0)
    headers = ["", "Usual range", "The game" if games == 1 else f"Average of {games:,}", "Outside"]
    return Table("Recorded games among the simulated", headers, rows, range(1, 3), key=KEY)
