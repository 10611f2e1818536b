"""Read a folder of results. Nothing here writes, and no user's code is run."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

import polars as pl

from pgsim.core.simulator import Simulator
from pgsim.files.names import match
from pgsim.model.strategy import resolve_strategy
from pgsim.study import columns
from pgsim.study.manifest import Manifest, read_manifest
from pgsim.study.parts import TABLES, Part, gaps, listed_parts
from pgsim.study.plan import Cell

CHUNK_GAMES = 250_000  # over all the cells of a group
FAULTS_NAMED = 10

Chunk = dict[int, tuple[pl.DataFrame, pl.DataFrame]]


class Stored:
    """A study's results as they are on disk now. Every part is checked, and a faulty one is left out."""

    def __init__(self, folder: str | os.PathLike[str], manifest: Manifest | None = None) -> None:
        self.folder = Path(folder).expanduser()
        self._place = self.folder.resolve()  # lazy tables must survive a change of directory
        manifest = manifest or read_manifest(self.folder)
        self.study = manifest.study
        self.version = manifest.pgsim_version
        self.engine = manifest.engine
        self.cells = [cell.cell() for cell in manifest.cells]
        self.groups = [list(cells) for _, cells in groupby(self.cells, lambda cell: cell.group)]
        self.faults: list[str] = []
        self.parts: list[list[Part]] = [[] for _ in self.cells]
        for part in listed_parts(self._place):
            self.faults += (faults := part.faults(self._place, self.study.detail))
            if not faults and 0 <= part.cell < len(self.cells):
                self.parts[part.cell].append(part)

    def wanted(self, cell: Cell) -> int:
        """How many games a cell has when the study is complete."""
        return cell.whole_deals(self.study.games)

    def gaps(self, cell: Cell) -> list[range]:
        """The games that a cell lacks."""
        return gaps(self.parts[cell.index], self.wanted(cell))

    @cached_property
    def games(self) -> int:
        """How many games there are in all."""
        return sum(self.wanted(cell) - sum(map(len, self.gaps(cell))) for cell in self.cells)

    @cached_property
    def complete(self) -> bool:
        """Whether every cell has all of its games."""
        return not any(map(self.gaps, self.cells))

    @property
    def missing(self) -> str:
        """What an incomplete study lacks, in sentences."""
        if self.complete:
            return ""
        count = f"It has {self.games:,} of its {sum(map(self.wanted, self.cells)):,} games."
        return f"{count} {self.damage}".strip()

    @property
    def warning(self) -> str:
        """What to tell whoever opens an incomplete study."""
        return (
            f"The study in {self.folder} is incomplete. {self.missing} "
            "Arms are compared on the deals that all of them have. Run it again to finish it."
        )

    @property
    def damage(self) -> str:
        """The files that are damaged or missing, in a sentence."""
        more = [f"and {extra} more"] if (extra := len(self.faults) - FAULTS_NAMED) > 0 else []
        return "; ".join(self.faults[:FAULTS_NAMED] + more) + "." if self.faults else ""

    @cached_property
    def keys(self) -> pl.DataFrame:
        """A row for each cell: its number and its varied keys."""
        return pl.DataFrame(
            [{"cell": cell.index, **cell.keys} for cell in self.cells], infer_schema_length=None
        )

    def scan(self, table: str, cell: int | None = None, below: int | None = None) -> pl.LazyFrame:
        """A table with its varied keys: of all cells or one, of all games or those below a number."""
        table = match(table, TABLES, "table")
        cells = self.cells if cell is None else [self.cells[cell]]
        frames = [
            self._labelled(rows, one) for one in cells if (rows := self._rows(table, one, below)) is not None
        ]
        return (
            pl.concat(frames, how="diagonal")
            if frames
            else self._labelled(_no_rows(table, cells[0]), cells[0])
        )

    def _rows(self, table: str, cell: Cell, below: int | None) -> pl.LazyFrame | None:
        stop = self.wanted(cell) if below is None else min(below, self.wanted(cell))
        parts = [part for part in self.parts[cell.index] if part.first < stop and table in part.checksums]
        if not parts:
            return None
        rows = self._scan_files(table, parts)
        return rows.filter(pl.col("game") < stop) if parts[-1].stop > stop else rows

    def _scan_files(self, table: str, parts: Sequence[Part]) -> pl.LazyFrame:
        paths = [part.path(self._place, table) for part in parts]
        return pl.scan_parquet(paths, glob=False, hive_partitioning=False)

    def _labelled(self, rows: pl.LazyFrame, cell: Cell) -> pl.LazyFrame:
        rows = columns.readable(rows, cell.setup)
        own = rows.collect_schema()  # a varied `zone` is already a column of the games
        keys = [
            pl.lit(value, self.keys.schema[key]).alias(key)
            for key, value in cell.keys.items()
            if key not in own
        ]
        return rows.select("cell", *keys, pl.exclude("cell"))

    def deals(self, group: int) -> list[range]:
        """The deals to analyse: all that were played, or in an incomplete study those that every arm has."""
        cells = self.groups[group]
        stop = max(self.wanted(cell) // cell.setup.rotations for cell in cells)
        lacking = sorted(
            (gap.start // cell.setup.rotations, gap.stop // cell.setup.rotations)
            for cell in cells
            for gap in self.gaps(cell)
        )
        found, reached = [], 0
        for first, after in [*lacking, (stop, stop)]:
            found.append(range(reached, first))
            reached = max(reached, after)
        return [deals for deals in found if deals]

    def chunks(
        self, group: int, games: Sequence[str] | None = None, seats: Sequence[str] | None = None
    ) -> Iterator[Chunk]:
        """A group's games and seats as they are stored, one range of deals at a time, by cell.

        `games` and `seats` name the columns to read. A cell whose unlike strategies play each deal
        several times has fewer deals, and is short or absent in the last chunks.
        """
        cells = self.groups[group]
        size = CHUNK_GAMES // sum(cell.setup.rotations for cell in cells)
        for deals in self.deals(group):
            for first in deals[::size]:
                chunk = {}
                for cell in cells:
                    turns = cell.setup.rotations
                    span = range(first * turns, min(min(first + size, deals.stop) * turns, self.wanted(cell)))
                    if span:
                        chunk[cell.index] = (
                            self._read("games", cell, span, games),
                            self._read("seats", cell, span, seats),
                        )
                yield chunk

    def _read(self, table: str, cell: Cell, span: range, names: Sequence[str] | None) -> pl.DataFrame:
        if names is not None and not names:
            return pl.DataFrame()
        parts = [part for part in self.parts[cell.index] if part.first < span.stop and span.start < part.stop]
        a_game = cell.setup.players if table == "seats" else 1
        rows = self._scan_files(table, parts).slice(
            (span.start - parts[0].first) * a_game, len(span) * a_game
        )
        return rows.with_columns(columns.deal(cell.setup)).select(names or pl.all()).collect()


def _no_rows(table: str, cell: Cell) -> pl.LazyFrame:
    """An empty table with the right columns, which only the engine knows."""
    robots = (resolve_strategy("robot", cell.setup.players, None),) * cell.setup.players
    rows = Simulator(cell.setup.with_strategies(robots)).play(0, 0, 1, detail=1)
    return columns.compact(cell.index, [getattr(rows, table)]).clear().lazy()
