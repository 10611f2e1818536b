"""Which cell of the baseline each later cell is compared with, and on which deals."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from pgsim.loading.record_header import record_header
from pgsim.model.diff import Diff, diff
from pgsim.study.analysis.contrasts import deal_series
from pgsim.study.plan import Cell
from pgsim.study.store.parts import gaps
from pgsim.study.store.result_store import ResultStore

GAME_KEYS = ("players", "map", "edition")  # each of which brings rules of its own
CHOSEN_KEYS = (*GAME_KEYS, "strategies", "zone", "house_rules")


class Source(NamedTuple):
    """A study or a file of records, under the name that the output calls it."""

    name: str
    stored: ResultStore


class Side(NamedTuple):
    """One cell of a source."""

    name: str
    stored: ResultStore
    cell: Cell

    def missing_deals(self) -> list[range]:
        """The deals that are damaged, or not played yet."""
        turns = self.cell.setup.rotations
        return [range(gap.start // turns, -(-gap.stop // turns)) for gap in self.stored.gaps(self.cell)]


@dataclass(frozen=True)
class Pair:
    """A cell beside the baseline's nearest."""

    index: int
    baseline: Side
    other: Side

    @property
    def sides(self) -> tuple[Side, Side]:
        """The baseline first."""
        return self.baseline, self.other

    @property
    def cells(self) -> tuple[Cell, Cell]:
        """The two as the arms of one study, in which each pair is a group."""
        first = 2 * self.index
        baseline, other = (replace(side.cell, group=self.index, baseline=first) for side in self.sides)
        return replace(baseline, index=first), replace(other, index=first + 1)

    @property
    def why_independent(self) -> str:
        """Why the two share no deals; empty if they do."""
        if any(side.stored.records for side in self.sides):
            return "recorded games have deals of their own"
        if self.baseline.stored.study.seed != self.other.stored.study.seed:
            return "the seeds differ"
        if deal_series(self.baseline.cell) != deal_series(self.other.cell):
            return "the numbers of players differ"
        return ""

    @property
    def paired(self) -> bool:
        """Whether the two played the same deals."""
        return not self.why_independent

    def deals(self, side: Side) -> list[range]:
        """A side's deals that count: all it has, or if paired, those that one study of both would have."""
        sides = self.sides if self.paired else [side]
        games = min(each.stored.study.games for each in sides)
        stop = min(side.cell.whole_deals(games), side.stored.wanted(side.cell)) // side.cell.setup.rotations
        return gaps((gap for each in sides for gap in each.missing_deals()), stop)

    @cached_property
    def differences(self) -> Diff:
        """Every key that differs, with the baseline's value and the other's."""
        return _differences(self.baseline, self.other)

    @cached_property
    def chosen_differences(self) -> Diff:
        """The same without the rules that only come with another edition, map or number of players."""
        if self.differences.keys().isdisjoint(GAME_KEYS):
            return self.differences
        headers = [record_header(side.cell.setup) for side in self.sides]
        chosen = {*CHOSEN_KEYS, *(key for header in headers for key in header["rules"])}
        return {key: values for key, values in self.differences.items() if key.split(".")[0] in chosen}


def pair_up(baseline: Source, others: list[Source]) -> list[Pair]:
    """Each cell of the other sources, with the baseline's cell that is most like it."""
    matched = [sides for other in others for sides in _matched(baseline, other)]
    return [Pair(index, *sides) for index, sides in enumerate(matched)]


def _matched(baseline: Source, other: Source) -> list[tuple[Side, Side]]:
    """Recorded games choose among the simulated ones, whichever of them is the baseline."""
    if baseline.stored.records and not other.stored.records:
        return [(recorded, simulated) for simulated, recorded in _matched(other, baseline)]
    sides = [Side(*other, cell) for cell in other.stored.cells]
    return [(_nearest(baseline, side), side) for side in sides]


def _nearest(baseline: Source, other: Side) -> Side:
    """A quick look narrows the choice, since a full list of differences is slow in a large study."""
    distances = [_rough_distance(cell, other.cell) for cell in baseline.stored.cells]
    least = min(distances)
    close = [Side(*baseline, cell) for cell in baseline.stored.cells if distances[cell.index] == least]
    return min(
        close, key=lambda side: (len(_differences(side, other)), side.cell.index != side.cell.baseline)
    )


def _rough_distance(one: Cell, other: Cell) -> tuple[int, ...]:
    games = (getattr(one.setup, key) != getattr(other.setup, key) for key in GAME_KEYS)
    varied = (one.keys.keys() & other.keys.keys()) - {"arm", "population"}  # names may mean anything
    return (one.setup != other.setup, *games, sum(one.keys[key] != other.keys[key] for key in varied))


def _differences(baseline: Side, other: Side) -> Diff:
    """Who played recorded games is not known, and the regions that they chose are no rule."""
    first, second = baseline.cell.setup, other.cell.setup
    if not (baseline.stored.records or other.stored.records):
        return diff(first, second)
    found = {key: pair for key, pair in diff(first, second).items() if key.split(".")[0] != "strategies"}
    if all(side.stored.records or len(side.cell.setup.zones) > 1 for side in (baseline, other)):
        found.pop("zone", None)
    return found
