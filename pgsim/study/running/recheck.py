"""Play stored games again, to learn whether this pgsim and these players still play them as they were."""

from collections.abc import Iterator, Sequence
from itertools import product, starmap

import polars as pl

from pgsim.game.player_checks import name_python_code
from pgsim.game.simulator import Simulator
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.study.plan import Cell
from pgsim.study.running.batches import Batch, Played, Retunings, play_batches
from pgsim.study.store.columns import compact
from pgsim.study.store.parts import overlap
from pgsim.study.store.result_store import ResultStore
from pgsim.version import __version__


def first_change(stored: ResultStore, setups: Sequence[Retunings], most: int = MAX_GAMES) -> str | None:
    """Play up to `most` games of each cell again. If one differs from its rows, say how and why."""
    study = stored.study
    samples = (
        Batch(cell.index, Simulator(*retunings), study.seed, games, study.detail)
        for cell, retunings in zip(stored.cells, setups, strict=True)
        for games in _sampled_games(stored, cell, most)
    )
    firsts = [retunings[0] for retunings in setups]
    with play_batches(samples, firsts) as results:
        return next(filter(None, (change(stored, played, firsts[played.cell]) for played in results)), None)


def _sampled_games(stored: ResultStore, cell: Cell, most: int) -> Iterator[range]:
    """A cell's first games and its last, which another version may have played; and where detail ends."""
    parts = [part.games for part in stored.parts[cell.index]]
    study, setup = stored.study, cell.setup
    each_retuning = study.retunings * setup.rotations * (study.retunings > 1)
    size, detail = max(min(setup.sample_games, most), each_retuning), study.detail
    start, end = (parts[0].start, parts[-1].stop) if parts else (0, 0)
    spans = [range(start, start + size // 2), range(max(end - size // 2, start + size // 2), end)]
    return filter(None, starmap(overlap, product([*spans, range(detail - 1, detail + 1)], parts)))


def change(stored: ResultStore, sample: Played, setup: Setup) -> str | None:
    """How and why games just played differ from the stored ones, in the files and columns that are there."""
    cell = stored.cells[sample.cell]
    for table, columns in sample.tables.items():
        if not stored.intact(cell, [table], sample.games):
            continue
        now = compact(cell.index, [columns]).drop(stored.lacking_columns(table, cell, sample.games))
        then = stored.rows(table, cell, sample.games).select(now.columns).collect()
        now = now.cast(then.schema)
        if not now.equals(then):
            return f"{_first_difference(table, cell, now, then)} {_cause(stored, setup)}"
    return None


def _first_difference(table: str, cell: Cell, now: pl.DataFrame, then: pl.DataFrame) -> str:
    game = pl.concat([now, then]).group_by(pl.all()).len().filter(pl.col("len") % 2 == 1)["game"].min()
    now, then = now.filter(game=game), then.filter(game=game)
    names = [name for name in now.columns if not now[name].equals(then[name])]
    what = f"{', '.join(names[:4])} in {table}" if now.height == then.height else f"its rows in {table}"
    return f"Game {game!r} of cell {cell.index} no longer ends as it is stored: {what} would differ."


def _cause(stored: ResultStore, setup: Setup) -> str:
    versions = f"pgsim {stored.version} played it, and this is {__version__}"
    if not setup.runs_python:
        return f"pgsim has changed since: {versions}."
    return (
        f"Either the {name_python_code(setup)} is not repeatable, or it or something that it reads has "
        f"changed, or pgsim has ({versions})."
    )
