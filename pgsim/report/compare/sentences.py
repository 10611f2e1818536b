"""A comparison's answer. Every sentence on a difference rests on its verdict."""

from collections.abc import Sequence

import polars as pl

from pgsim.experiments.compare.pairs import Pair
from pgsim.experiments.compare.run import Comparison
from pgsim.report.compare import names, playtests
from pgsim.report.study import clauses, scope
from pgsim.report.study.clauses import sentence
from pgsim.report.study.effect_rows import reversal, shown, size, sizes
from pgsim.report.wording import Row
from pgsim.stats.verdicts import NEGLIGIBLE, TOO_FEW
from pgsim.words import count, listed

MOST_TOLD = 3  # metrics, and sources


def changed(found: Comparison, pairs: Sequence[Pair]) -> list[str]:
    """The metrics that are shown to differ in any of the pairs, the most important first."""
    return clauses.by_importance(found.summary, sizes(_effects(found, pairs)))


def answer(found: Comparison) -> list[str]:
    """A paragraph on each of the first few sources."""
    later = found.sources[1:]
    most = MOST_TOLD if len(later) == 1 else 1
    told = [
        " ".join(_about(found, [pair for pair in found.pairs if pair.other.name == source.name], most))
        for source in later[:MOST_TOLD]
    ]
    rest = [f"`{source.name}`" for source in later[MOST_TOLD:]]
    return told + [f"The tables also have {listed(rest, 4)}."] * bool(rest)


def _effects(found: Comparison, pairs: Sequence[Pair]) -> list[Row]:
    own = found.effects.filter(pl.col("pair").is_in([pair.index for pair in pairs]))
    return list(scope.of_play(found.summary, own).rows(named=True))


def _about(found: Comparison, pairs: Sequence[Pair], most: int) -> list[str]:
    """One source against the baseline, told by the pair in which the leading metric differs most."""
    rows, metrics = _effects(found, pairs), changed(found, pairs)
    if metrics:
        alike = [row for row in rows if row["metric"] == metrics[0]]
        top = max(shown(alike), key=size)
        pair = found.pairs[top["pair"]]
        told = [*_differences(found, pair, most), *_elsewhere(found, top, alike)]
        return [*told, *playtests.sentences(found, pair, most), *_setups([pair])]
    pair = playtests.most_unusual(found, pairs)
    outside = playtests.sentences(found, pair, most)
    chosen = [f"Of {len(pairs)} settings, this is the least usual."] * (bool(outside) and len(pairs) > 1)
    return [*outside, *chosen, _no_difference(pair, rows), *_setups([pair] if outside else pairs)]


def _differences(found: Comparison, pair: Pair, most: int) -> list[str]:
    own = {row["metric"]: row for row in shown(_effects(found, [pair]))}
    first, *others = changed(found, [pair])[:most]
    opening = _told(found, own[first], f" in {names.where(pair.baseline)}")
    rest = clauses.series([_told(found, own[name]) for name in others])
    return [f"In {names.where(pair.other)}, {opening}.", *([sentence(rest)] if rest else [])]


def _told(found: Comparison, row: Row, against: str = "") -> str:
    metric = found.summary.metrics[row["metric"]]
    return (
        clauses.before_and_after(metric, row["baseline_mean"], row["mean"])
        + against
        + clauses.doubt(metric, row)
    )


def _elsewhere(found: Comparison, top: Row, alike: Sequence[Row]) -> list[str]:
    if len(alike) == 1:
        return []
    real, topic = shown(alike), clauses.topic(found.summary.metrics[top["metric"]])
    tally = f"A difference in {topic} is shown in {len(real)} of {len(alike)} settings"
    sentences = [tally + ("; this one has the largest." if len(real) > 1 else ".")]
    if row := reversal(real, top):
        where = names.where(found.pairs[row["pair"]].other)
        sentences.append(f"In {where} it is the other way round: {_told(found, row)}.")
    return sentences


def _no_difference(pair: Pair, rows: Sequence[Row]) -> str:
    both = f"`{pair.other.name}` and `{pair.baseline.name}`"
    verdicts = {row["verdict"] for row in rows}
    if verdicts <= {TOO_FEW}:
        return f"There are too few games to compare the averages of {both}."
    if {row["estimate"] for row in rows} <= {0, None}:
        return f"Every average is the same in {both}."
    if verdicts == {NEGLIGIBLE}:
        return f"Nothing that was measured differs enough to matter between {both}."
    return f"These games cannot tell whether {both} differ: they neither show it nor rule it out."


def _setups(pairs: Sequence[Pair]) -> list[str]:
    kinds = list(dict.fromkeys(map(names.what_differs, pairs)))
    if len(kinds) > 1:
        return [
            f"The set-ups differ in {sum(bool(pair.differences) for pair in pairs)} of {len(pairs)} settings."
        ]
    recorded = any(side.stored.records for side in pairs[0].sides)
    return [kinds[0] or f"The rules{' and the players' * (not recorded)} are the same."]


def method(found: Comparison) -> str:
    """Which games were used, and whether they were paired."""
    games = listed([f"`{name}` has {count(stored.games, 'game')}" for name, stored in found.sources], 5)
    paired = sum(pair.paired for pair in found.pairs)
    reasons = listed(list(dict.fromkeys(pair.why_independent for pair in found.pairs if not pair.paired)))
    if not reasons:
        how = "They are paired by deal, on the deals that both sides have."
    elif not paired:
        how = f"They are compared as independent samples, since {reasons}."
    else:
        how = f"Paired by deal: {paired} of {len(found.pairs)} comparisons. In the others {reasons}, "
        how += "so they are independent."
    used, cells = len({pair.baseline.cell.index for pair in found.pairs}), len(found.sources[0].stored.cells)
    nearest = f" Each setting is compared with the baseline's nearest, which uses {used} of its {cells}."
    return f"{games}. {how}{nearest * (cells > 1)}"
