"""A comparison of stored results, and its tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from pgsim.experiments.compare.effects import summarise
from pgsim.experiments.compare.metrics import common_metrics
from pgsim.experiments.compare.pairs import Pair, Side, Source, pair_up
from pgsim.experiments.compare.ranges import ranges
from pgsim.study.analysis.cell_labels import cell_label
from pgsim.study.analysis.summary import Summary
from pgsim.study.labels import one_line_or_none


@dataclass(frozen=True)
class Comparison:
    """What was compared, and what was found. The first source is the baseline."""

    sources: Sequence[Source]
    pairs: Sequence[Pair]
    summary: Summary
    effects: pl.DataFrame  # a metric in a pair, with both levels
    ranges: pl.DataFrame

    def tables(self) -> dict[str, pl.DataFrame]:
        """The figures for users, each row with the pair that it is of."""
        pairs = pl.DataFrame([_described(pair) for pair in self.pairs])
        keys = [
            (pair.index, key, *map(one_line_or_none, values))
            for pair in self.pairs
            for key, values in pair.differences.items()
        ]
        differences = pl.DataFrame(
            keys, {"pair": int, "key": str, "baseline": str, "value": str}, orient="row"
        )
        named = pairs.select("pair", "study", "cell", "baseline_cell", "paired")
        tables = {
            "effects": named.join(self.effects, on="pair", maintain_order="right"),
            "pairs": pairs,
            "differences": differences,
        }
        return tables | ({"ranges": self.ranges} if any(s.stored.records for s in self.sources) else {})


def compare_sources(sources: Sequence[Source]) -> Comparison:
    """Set each later source beside the first."""
    baseline, *others = sources
    pairs = pair_up(baseline, others)
    cells = [cell for pair in pairs for cell in pair.cells]
    summary = summarise(pairs, common_metrics([source.stored for source in sources], cells))
    return Comparison(sources, pairs, summary, _with_levels(summary), ranges(pairs, summary.metrics.values()))


def _with_levels(summary: Summary) -> pl.DataFrame:
    effects = summary.effects
    for side, name in ("baseline", "baseline_mean"), ("cell", "mean"):
        levels = summary.estimates.select(
            pl.col("cell").alias(side), "metric", pl.col("estimate").alias(name)
        )
        effects = effects.join(levels, on=[side, "metric"], maintain_order="left")
    front = ["metric", "baseline_mean", "mean"]
    return effects.select((pl.col("cell") // 2).alias("pair"), *front, pl.exclude("cell", "baseline", *front))


def _described(pair: Pair) -> dict[str, object]:
    def of(side: Side, prefix: str) -> dict[str, object]:
        return {
            f"{prefix}study": side.name,
            f"{prefix}cell": side.cell.index,
            f"{prefix}setting": cell_label(side.stored, side.cell),
            f"{prefix}games": sum(map(len, pair.deals(side))) * side.cell.setup.rotations,
        }

    return {"pair": pair.index, **of(pair.other, ""), **of(pair.baseline, "baseline_"), "paired": pair.paired}
