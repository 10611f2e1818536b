"""Play the games that a study lacks: in batches that size themselves, stored in order as parts."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass

from pgsim.errors import PgsimError
from pgsim.game.columns import Columns
from pgsim.game.simulator import Simulator
from pgsim.model.setup import Setup
from pgsim.parallel import map_unordered, stop_event
from pgsim.study.plan import Cell
from pgsim.study.store.columns import compact
from pgsim.study.store.parts import MAIN_TABLES, TABLES, write_part
from pgsim.study.store.result_store import ResultStore

# Multiples of 60, so that a part ends on a whole deal for any number of rotations.
PART_GAMES = 120_000
DETAILED_PART_GAMES = 30_000
MAX_BATCH_GAMES = 30_000

BATCH_SECONDS = 0.25
BATCHES_A_SECOND = 200  # at most, from all workers together: what a Dask scheduler handles with ease

# Slow games are saved before their part is full: after a tenth of the time run so far, within these bounds.
MIN_UNSAVED_SECONDS = 3
MAX_UNSAVED_SECONDS = 120

Retunings = Sequence[Setup]  # the set-ups that take a cell's deals in turn; usually there is one


@dataclass(frozen=True)
class Batch:
    """Consecutive games of a cell, for one call of the engine."""

    cell: int
    simulator: Simulator  # unlike a stored set-up, it has the code of Python players
    seed: int
    games: range
    detail: int


@dataclass(frozen=True)
class Played:
    """A batch's rows, by table, and the time that they took."""

    cell: int
    games: range
    tables: dict[str, Columns]
    seconds: float


def play_batch(batch: Batch) -> Played:
    """What a worker does."""
    started = time.perf_counter()
    first = batch.games.start
    rows = batch.simulator.play(batch.seed, first, len(batch.games), detail=batch.detail, stop=stop_event())
    tables = {table: getattr(rows, table) for table in (TABLES if first < batch.detail else MAIN_TABLES)}
    return Played(batch.cell, batch.games, tables, time.perf_counter() - started)


def play_batches(
    batches: Iterable[Batch], setups: Sequence[Setup]
) -> AbstractContextManager[Iterator[Played]]:
    """The batches' rows, in the order in which the workers finish them."""
    return closing(map_unordered(play_batch, batches, processes=any(setup.runs_python for setup in setups)))


class _PendingPart:
    """Up to one part's worth of a cell's games, whose batches arrive in any order."""

    def __init__(self, cell: Cell, games: range, repairs: bool) -> None:
        self._repairs = repairs  # it replaces a damaged part, whose intact files serve until it is whole
        self.cell = cell
        self.games = games
        self.reached = games.start
        self.in_order: list[Played] = []
        self.waiting_since = 0.0
        self._early: dict[int, Played] = {}

    def add(self, played: Played) -> None:
        if not self.in_order:
            self.waiting_since = time.monotonic()
        self._early[played.games.start] = played
        while self.reached in self._early:
            self.in_order.append(self._early.pop(self.reached))
            self.reached = self.in_order[-1].games.stop

    def save(self, stored: ResultStore) -> None:
        """Store the games that have arrived with no gap before them."""
        if self._repairs and self.reached < self.games.stop:
            return
        batches, self.in_order = self.in_order, []
        if batches:
            rows = {
                table: [b.tables[table] for b in batches if table in b.tables] for table in batches[0].tables
            }
            tables = {table: compact(self.cell.index, columns) for table, columns in rows.items()}
            write_part(stored.folder, self.cell.index, batches[0].games.start, batches[-1].games.stop, tables)


def lacking_parts(stored: ResultStore) -> list[tuple[Cell, range]]:
    """What is lacking, early games of every cell first, so that an unfinished study can be compared."""
    found = []
    for cell in stored.cells:
        found += [(cell, games) for games in stored.damaged(cell)]
        for gap in stored.unplayed(cell):
            while gap:
                size = DETAILED_PART_GAMES if gap.start < stored.study.detail else PART_GAMES
                length = size - gap.start % size
                found.append((cell, gap[:length]))
                gap = gap[length:]
    return sorted(found, key=lambda part: part[1].start)


class BatchRunner:
    """Plays and stores the games that a study lacks."""

    def __init__(self, stored: ResultStore, setups: Sequence[Retunings], workers: int) -> None:
        self._stored = stored
        self._setups = setups
        self._batch_seconds = max(BATCH_SECONDS, workers / BATCHES_A_SECOND)
        self._game_seconds = [cell.setup.game_seconds for cell in stored.cells]  # until a batch is timed
        self._pending: list[_PendingPart] = []
        self._started = time.monotonic()

    def play(self, lacking: Iterable[tuple[Cell, range]], advance: Callable[[int], None]) -> None:
        """Play and store these parts. If it is stopped, what was played is stored first."""
        try:
            with play_batches(self._batches(lacking), [each[0] for each in self._setups]) as results:
                for played in results:
                    self._take(played)
                    advance(len(played.games))
        except (KeyboardInterrupt, PgsimError):
            for part in list(self._pending):
                part.save(self._stored)
            raise

    def _batches(self, lacking: Iterable[tuple[Cell, range]]) -> Iterator[Batch]:
        study = self._stored.study
        for cell, games in lacking:
            self._pending.append(_PendingPart(cell, games, repairs=games in self._stored.damaged(cell)))
            simulator = Simulator(*self._setups[cell.index])
            while games:
                fitting = int(self._batch_seconds / self._game_seconds[cell.index])
                size = cell.whole_deals(min(max(fitting, 1), MAX_BATCH_GAMES))
                yield Batch(cell.index, simulator, study.seed, games[:size], study.detail)
                games = games[size:]

    def _take(self, played: Played) -> None:
        part = next(p for p in self._pending if p.cell.index == played.cell and played.games.start in p.games)
        self._game_seconds[played.cell] = max(played.seconds, 1e-6) / len(played.games)
        part.add(played)
        now = time.monotonic()
        patience = min(max((now - self._started) / 10, MIN_UNSAVED_SECONDS), MAX_UNSAVED_SECONDS)
        if part.reached == part.games.stop:
            self._pending.remove(part)
            part.save(self._stored)
        elif now - part.waiting_since > patience:
            part.save(self._stored)
