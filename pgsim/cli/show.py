"""pgsim show"""

from typing import TYPE_CHECKING, Annotated

import typer

from pgsim.cli.options import ResultsFolder
from pgsim.cli.outputs import Picture, Records
from pgsim.cli.telling import draw_game, print_game
from pgsim.errors import InputError

if TYPE_CHECKING:
    from pgsim.study.plan import Cell
    from pgsim.study.store import Stored


def command(
    folder: ResultsFolder,
    cell: Annotated[int, typer.Option(metavar="N", help="The cell, as the tables number it.")] = 0,
    game: Annotated[int, typer.Option(metavar="N", help="The game, as the tables number it.")] = 0,
    records: Records = None,
    picture: Picture = None,
) -> None:
    """Tell any game of a stored study, played again from its seed.

    It is refused, with exit status 1, if the game no longer ends as its stored rows do.

    Example:
      pgsim show results/discount-token --cell 1 --game 42
    """
    from pgsim.core.simulator import Simulator
    from pgsim.files.values import whole
    from pgsim.parallel import notice
    from pgsim.records.files import write_records
    from pgsim.study.sections import one_line
    from pgsim.study.store import Stored

    stored = Stored(folder)
    chosen = stored.cells[whole(cell, "--cell", 0, len(stored.cells) - 1)]
    whole(game, "--game", 0, stored.wanted(chosen) - 1)
    if any(game in gap for gap in stored.gaps(chosen)):
        raise InputError(f"Game {game} of cell {cell} is not stored. {stored.warning}")
    if changed := _changed_columns(stored, chosen, game):
        notice(
            f"Game {game} of cell {cell} no longer ends as it is stored: {', '.join(changed)} would differ. "
            f"It was played by pgsim {stored.version}; the engine or a player has changed since. "
            "Run the study again to see its games."
        )
        raise typer.Exit(1)
    record = Simulator(chosen.setup).record(stored.study.seed, game)
    if records:
        write_records(records, [record])
        print(f"Wrote game {game} of cell {cell} to {records}")
    else:
        print(f"Cell {cell}: {one_line(chosen.keys)}" if chosen.keys else f"Cell {cell}")
        print_game(record)
    if picture:
        draw_game(picture, record, chosen.setup.board)


def _changed_columns(stored: "Stored", cell: "Cell", game: int) -> list[str]:
    """The columns in which the game, played now, differs from its stored rows."""
    import polars as pl

    from pgsim.core.simulator import Simulator
    from pgsim.study.columns import compact, readable

    rows = Simulator(cell.setup).play(stored.study.seed, game, 1)
    changed = []
    for table in ("games", "seats"):
        now = readable(compact(cell.index, [getattr(rows, table)]).lazy(), cell.setup).collect()
        then = stored.scan(table, cell.index, game + 1).filter(pl.col("game") == game).collect()
        changed += [name for name in now.columns if name in then and not now[name].equals(then[name])]
    return changed
