"""Play the games that a study lacks: in batches that size themselves, stored in order as parts."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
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


@dataclass(frozen=True)
class _Batch:
    """Consecutive games for one call of the engine."""

    stretch: int
    simulator: Simulator
    seed: int
    games: range
    detail: int


@dataclass(frozen=True)
class _Played:
    """A batch's rows, by table, and the time that they took."""

    stretch: int
    games: range
    tables: dict[str, Columns]
    seconds: float


def _play(batch: _Batch) -> _Played:
    started = time.perf_counter()
    first = batch.games.start
    rows = batch.simulator.play(batch.seed, first, len(batch.games), detail=batch.detail, stop=stop_event())
    tables = {table: getattr(rows, table) for table in (TABLES if first < batch.detail else MAIN_TABLES)}
    return _Played(batch.stretch, batch.games, tables, time.perf_counter() - started)


class _Stretch:
    """Up to one part's worth of a cell's games, whose batches arrive in any order."""

    def __init__(self, cell: Cell, games: range, mends: bool) -> None:
        self._mends = mends  # it replaces a damaged part, whose intact files serve until it is whole
        self.cell = cell
        self.games = games
        self.reached = games.start
        self.in_order: list[_Played] = []
        self.waiting_since = 0.0
        self._early: dict[int, _Played] = {}

    def add(self, played: _Played) -> None:
        if not self.in_order:
            self.waiting_since = time.monotonic()
        self._early[played.games.start] = played
        while self.reached in self._early:
            self.in_order.append(self._early.pop(self.reached))
            self.reached = self.in_order[-1].games.stop

    def save(self, stored: ResultStore) -> None:
        """Store the games that have arrived with no gap before them."""
        if self._mends and self.reached < self.games.stop:
            return
        batches, self.in_order = self.in_order, []
        if batches:
            tables = {
                table: compact(
                    self.cell.index, [batch.tables[table] for batch in batches if table in batch.tables]
                )
                for table in batches[0].tables
            }
            write_part(stored.folder, self.cell.index, batches[0].games.start, batches[-1].games.stop, tables)


def _stretches(stored: ResultStore) -> list[tuple[Cell, range]]:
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
    return sorted(found, key=lambda stretch: stretch[1].start)


class BatchRunner:
    """Fills the gaps of a stored study."""

    def __init__(self, stored: ResultStore, setups: Sequence[Setup], workers: int) -> None:
        self._stored = stored
        self._setups = setups  # unlike the stored ones, these hold the code of Python players
        self._batch_seconds = max(BATCH_SECONDS, workers / BATCHES_A_SECOND)
        self._game_seconds = [setup.game_seconds for setup in setups]  # until a batch is timed
        self._open: dict[int, _Stretch] = {}
        self._started = time.monotonic()

    def play(self, advance: Callable[[int], None]) -> None:
        """Play and store every game that is lacking. If it is stopped, what was played is stored first."""
        processes = any(setup.runs_python for setup in self._setups)
        try:
            with closing(map_unordered(_play, self._batches(), processes=processes)) as results:
                for played in results:
                    self._take(played)
                    advance(len(played.games))
        except (KeyboardInterrupt, PgsimError):
            for stretch in list(self._open.values()):
                stretch.save(self._stored)
            raise

    def _batches(self) -> Iterator[_Batch]:
        study = self._stored.study
        for number, (cell, games) in enumerate(_stretches(self._stored)):
            self._open[number] = _Stretch(cell, games, mends=games in self._stored.damaged(cell))
            simulator = Simulator(self._setups[cell.index])
            while games:
                fitting = int(self._batch_seconds / self._game_seconds[cell.index])
                size = cell.whole_deals(min(max(fitting, 1), MAX_BATCH_GAMES))
                yield _Batch(number, simulator, study.seed, games[:size], study.detail)
                games = games[size:]

    def _take(self, played: _Played) -> None:
        stretch = self._open[played.stretch]
        self._game_seconds[stretch.cell.index] = max(played.seconds, 1e-6) / len(played.games)
        stretch.add(played)
        now = time.monotonic()
        patience = min(max((now - self._started) / 10, MIN_UNSAVED_SECONDS), MAX_UNSAVED_SECONDS)
        if stretch.reached == stretch.games.stop:
            self._open.pop(played.stretch).save(self._stored)
        elif now - stretch.waiting_since > patience:
            stretch.save(self._stored)
