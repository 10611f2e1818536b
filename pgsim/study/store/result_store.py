"""Read a folder of results. Nothing here writes, and no user's code is run."""

import copy
import os
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

import polars as pl

from pgsim.errors import InputError
from pgsim.game.columns import Columns, acts_column
from pgsim.game.simulator import Rows
from pgsim.loading.names import find, match
from pgsim.model.setup import Setup
from pgsim.study.metrics.user import UserMetric, read_metrics
from pgsim.study.plan import Cell
from pgsim.study.store import columns
from pgsim.study.store.manifest import SECOND_OPINION, Manifest, read_manifest
from pgsim.study.store.parts import LEDGER, MAIN_TABLES, TABLES, Part, find_parts, gaps, overlap
from pgsim.words import count

CHUNK_GAMES = 250_000  # over all the cells of a group
FAULTS_NAMED = 10
HOW_TO_FINISH = "Arms are compared on the deals that all of them have. Run it again to finish it."
EVERY_GAME = range(sys.maxsize)


class ResultStore:
    """A study's results as they are on disk now. Every file is checked, and a faulty one is left out."""

    def __init__(self, folder: str | os.PathLike[str], manifest: Manifest | None = None) -> None:
        self.folder = Path(folder).expanduser()
        self.records: Path | None = None  # the file that the games were read from, if they were not simulated
        self._place = self.folder.resolve()  # lazy tables must survive a change of directory
        manifest = manifest or read_manifest(self.folder)
        self.study = manifest.study
        self._added: tuple[UserMetric, ...] = ()
        self.version = ", ".join(manifest.versions)
        self.run_warnings = manifest.warnings
        self.second_opinion_games = manifest.second_opinion_games
        self.cells = [cell.cell() for cell in manifest.cells]
        self._stored_cells = manifest.cells
        self.groups = [list(cells) for _, cells in groupby(self.cells, lambda cell: cell.group)]
        self._empty: dict[tuple[str, int], pl.DataFrame] = {}
        self._schemas: dict[Path, pl.Schema] = {}
        self._faults: dict[tuple[int, int], dict[str, str]] = {}  # by a part's cell and first game
        self.parts: list[list[Part]] = [[] for _ in self.cells]  # damaged ones too
        parts, self._unlisted = find_parts(self._place)
        for part in parts:
            if 0 <= part.cell < len(self.cells):
                self.parts[part.cell].append(part)
                self._faults[part.cell, part.first] = part.faults(self._place, self.study.detail)
        self.faults = [fault for faults in self._faults.values() for fault in faults.values()]

    @classmethod
    def without_games(cls, manifest: Manifest) -> "ResultStore":
        """A study before it is played: its tables have their columns, and no rows."""
        return cls(os.devnull, manifest)

    def with_metrics(self, metrics: Sequence[UserMetric]) -> "ResultStore":
        """The same results with more metrics. One replaces a stored metric of its name."""
        stored = copy.copy(self)
        stored._added = (*self._added, *metrics)
        return stored

    @property
    def user_metrics(self) -> list[UserMetric]:
        """The study's own metrics and those added since."""
        added = [metric.name for metric in self._added]
        kept = {name: table for name, table in self.study.metrics.items() if not find(name, added)}
        return [*read_metrics(kept), *self._added]

    @property
    def lost_metrics(self) -> list[str]:
        """The study's metrics that were polars expressions, unless they have been given again."""
        added = [metric.name for metric in self._added]
        return [name for name in self.study.python_metrics if not find(name, added)]

    def schema(self, table: str) -> pl.Schema:
        """A table's columns as users see them."""
        return self.scan(table, span=range(0)).collect_schema()

    def setups(self, cell: Cell) -> list[Setup]:
        """The set-ups that take a cell's deals in turn: one for each retuning, or else the only one."""
        return self._stored_cells[cell.index].retunings() or [cell.setup]

    def setup_of(self, cell: Cell, game: int) -> Setup:
        """The set-up that played a game. Like every stored one, it only names its networks and classes."""
        setups = self.setups(cell)
        return setups[game // cell.setup.rotations % len(setups)]

    def intact(self, cell: Cell, tables: Collection[str], span: range = EVERY_GAME) -> list[Part]:
        """A cell's parts that hold some of the games in `span`, and have these tables undamaged."""
        return [
            part
            for part in self.parts[cell.index]
            if overlap(part.games, span)
            and part.checksums.keys() - self._faults[part.cell, part.first].keys() >= set(tables)
        ]

    def damaged(self, cell: Cell) -> list[range]:
        """The games of each of a cell's parts that has a faulty file."""
        return [part.games for part in self.parts[cell.index] if self._faults[part.cell, part.first]]

    def unplayed(self, cell: Cell) -> list[range]:
        """The games of a cell that are in no part."""
        return gaps((part.games for part in self.parts[cell.index]), self.wanted(cell))

    def wanted(self, cell: Cell) -> int:
        """How many games a cell has when the study is complete."""
        return cell.whole_deals(self.study.games)

    def gaps(self, cell: Cell) -> list[range]:
        """The games that a cell lacks for its estimates."""
        return gaps((part.games for part in self.intact(cell, MAIN_TABLES)), self.wanted(cell))

    @cached_property
    def games(self) -> int:
        """How many games there are in all."""
        return sum(self.wanted(cell) - sum(map(len, self.gaps(cell))) for cell in self.cells)

    @cached_property
    def complete(self) -> bool:
        """Whether every cell has all of its games, in every table."""
        return not self.faults and not any(map(self.gaps, self.cells))

    @property
    def missing(self) -> str:
        """What an incomplete study lacks, in sentences."""
        if self.complete:
            return ""
        wanted = sum(map(self.wanted, self.cells))
        extent, joint = ("all", "but") if self.games == wanted else (f"{self.games:,}", "and")
        ending = f", {joint} {self.damage}" if self.faults else "."
        return f"It has {extent} of its {wanted:,} games{ending}"

    @property
    def incomplete_warning(self) -> str:
        """What to tell whoever opens an incomplete study."""
        return f"The study in {self.folder} is incomplete. {self.missing} {HOW_TO_FINISH}"

    @property
    def folder_warnings(self) -> list[str]:
        """What is amiss with the folder."""
        unlisted = (
            f"{self.folder / LEDGER} does not list {count(len(self._unlisted), 'file')} of games. "
            "They are used, though with no checksums to check them by."
        )
        found = [unlisted] * bool(self._unlisted) + [self.incomplete_warning] * (not self.complete)
        return [*found, self.second_opinion_warning] if self.second_opinion_warning else found

    @cached_property
    def second_opinion(self) -> "ResultStore | None":
        """The experts' games, if the study has a second opinion and it can be read."""
        if not self.second_opinion_games:
            return None
        try:
            manifest = read_manifest(self._place / SECOND_OPINION)
        except (InputError, OSError):
            return None
        manifest.set_games(self.second_opinion_games)
        return ResultStore(self._place / SECOND_OPINION, manifest)

    @property
    def second_opinion_warning(self) -> str:
        """What the second opinion lacks; empty if it is whole, or if the study has none."""
        experts = self.second_opinion
        if not self.second_opinion_games or (experts and experts.complete):
            return ""
        state = f"is incomplete. {experts.missing}" if experts else "is missing or cannot be read."
        return (
            f"The second opinion in {self.folder / SECOND_OPINION} {state} Run the study again to finish it."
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

    def scan(self, table: str, cell: int | None = None, span: range = EVERY_GAME) -> pl.LazyFrame:
        """A table with its varied keys: of all cells or one, of all games or some."""
        table = match(table, TABLES, "table")
        cells = self.cells if cell is None else [self.cells[cell]]
        frames = []
        for one in cells:
            rows = self.rows(table, one, overlap(span, range(self.wanted(one))))
            frames.append(self._labelled(self._with_all_counters(table, one, rows), one))
        return pl.concat(frames, how="diagonal")

    @cached_property
    def house_rules(self) -> list[str]:
        """The names of the house rules that any cell has."""
        return list(dict.fromkeys(rule.name for cell in self.cells for rule in cell.setup.house_rules))

    def _with_all_counters(self, table: str, cell: Cell, rows: pl.LazyFrame) -> pl.LazyFrame:
        """A house rule that only other cells have has acted 0 times, like a switch that is off."""
        own = [rule.name for rule in cell.setup.house_rules]
        absent = [acts_column(name) for name in self.house_rules if name not in own and table == "games"]
        return rows.with_columns(pl.lit(0, pl.Int32).alias(name) for name in absent) if absent else rows

    def rows(self, table: str, cell: Cell, span: range) -> pl.LazyFrame:
        """The intact rows of some games, as they are stored. A column that is newer than a row is null."""
        parts = self.intact(cell, [table], span)
        rows = self._scan_files(table, cell, parts)
        if parts and (parts[0].first < span.start or parts[-1].stop > span.stop):
            return rows.filter(pl.col("game") >= span.start, pl.col("game") < span.stop)
        return rows

    def lacking_columns(self, table: str, cell: Cell, span: range = EVERY_GAME) -> set[str]:
        """The columns that are newer than some of a cell's games."""
        parts, newest = self.intact(cell, [table], span), set(self._no_rows(table, cell).columns)
        return {name for part in parts for name in newest - self._schema(part, table).keys()}

    def _schema(self, part: Part, table: str) -> pl.Schema:
        path = part.path(self._place, table)
        if path not in self._schemas:
            self._schemas[path] = _scan([path]).collect_schema()
        return self._schemas[path]

    def _scan_files(self, table: str, cell: Cell, parts: Sequence[Part]) -> pl.LazyFrame:
        """Parts from several releases may differ in their columns, and in the width of their integers."""
        alike = groupby(parts, lambda part: self._schema(part, table))
        scans = [_scan([part.path(self._place, table) for part in run]) for _, run in alike]
        empty = self._no_rows(table, cell)
        if len(scans) == 1 and self._schema(parts[0], table) == empty.schema:
            return scans[0]  # the usual case, which polars plans faster
        return pl.concat([empty.lazy(), *scans], how="diagonal_relaxed")

    def _no_rows(self, table: str, cell: Cell) -> pl.DataFrame:
        """An empty table with today's columns, which only the engine knows."""
        if (key := (table, cell.index)) not in self._empty:
            self._empty[key] = columns.compact(cell.index, [getattr(Rows.empty(cell.setup), table)])
        return self._empty[key]

    def _labelled(self, rows: pl.LazyFrame, cell: Cell) -> pl.LazyFrame:
        rows = columns.readable(rows, cell.setup)
        if self.study.retunings > 1:
            retuning = (pl.col("deal") % self.study.retunings).alias("retuning")
            rows = rows.select("cell", "game", "deal", retuning, pl.exclude("cell", "game", "deal"))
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
        lacking = (
            range(gap.start // cell.setup.rotations, gap.stop // cell.setup.rotations)
            for cell in cells
            for gap in self.gaps(cell)
        )
        return gaps(lacking, stop)

    def chunks(self, group: int, names: Collection[str]) -> Iterator[dict[int, Columns]]:
        """Some columns of a group's cells, one range of deals at a time, by cell.

        A cell whose unlike strategies play each deal several times has fewer deals, and is short or absent
        in the last chunks.
        """
        cells = self.groups[group]
        size = CHUNK_GAMES // sum(cell.setup.rotations for cell in cells)
        for deals in self.deals(group):
            for first in deals[::size]:
                chunk, stop = {}, min(first + size, deals.stop)
                for cell in cells:
                    turns = cell.setup.rotations
                    if span := range(first * turns, min(stop * turns, self.wanted(cell))):
                        chunk[cell.index] = self.read(cell, span, names)
                yield chunk

    def read(self, cell: Cell, span: range, names: Collection[str]) -> Columns:
        """Columns such as "rounds" and "seats.win" as they are stored, of the games that have them all."""
        wanted: dict[str, dict[str, str]] = {}
        for name in names:
            table, column = columns.table_and_name(name)
            wanted.setdefault(table, {})[name] = column
        parts = self.intact(cell, wanted, span)
        skipped = max(span.start - parts[0].first, 0) if parts else 0
        games = sum(len(overlap(part.games, span)) for part in parts)
        found: Columns = {}
        for table, chosen in wanted.items():
            a_game = {"games": 1, "seats": cell.setup.players}[table]
            rows = self._scan_files(table, cell, parts).slice(skipped * a_game, games * a_game)
            rows = self._with_all_counters(table, cell, rows)
            found |= {column.name: column.to_numpy() for column in rows.select(**chosen).collect()}
        return found


def _scan(paths: list[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(paths, glob=False, hive_partitioning=False)
