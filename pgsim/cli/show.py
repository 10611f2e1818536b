"""pgsim show"""

from dataclasses import replace
from typing import Annotated

import typer

from pgsim.cli.options import ResultsFolder
from pgsim.cli.outputs import Picture, Records, write_picture
from pgsim.errors import InputError
from pgsim.game.player_checks import warn_if_unrepeatable
from pgsim.game.records.files import write_records
from pgsim.game.simulator import Simulator
from pgsim.loading.user_classes import find_moved
from pgsim.loading.values import parse_int
from pgsim.parallel import notice
from pgsim.played_game import PlayedGame
from pgsim.study.labels import one_line
from pgsim.study.running import recheck
from pgsim.study.running.batches import Batch, play_batch
from pgsim.study.store.networks import with_weights
from pgsim.study.store.result_store import ResultStore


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
    stored = ResultStore(folder)
    chosen = stored.cells[parse_int(cell, "--cell", 0, len(stored.cells) - 1)]
    parse_int(game, "--game", 0, stored.wanted(chosen) - 1)
    if any(game in gap for gap in stored.gaps(chosen)):
        raise InputError(f"Game {game} of cell {cell} is not stored. {stored.incomplete_warning}")
    setup = chosen.setup.with_strategies(
        replace(each, python=each.python and find_moved(each.python, stored.folder))
        for each in with_weights(stored.setup_of(chosen, game), stored.folder).strategies
    )
    rules = [replace(r, python=r.python and find_moved(r.python, stored.folder)) for r in setup.house_rules]
    setup = replace(setup, house_rules=tuple(rules))
    batch = Batch(cell, Simulator(setup), stored.study.seed, range(game, game + 1), stored.study.detail)
    if change := recheck.change(stored, play_batch(batch), setup):
        notice(f"{change} Run the study again, into another folder, to see its games.")
        warn_if_unrepeatable([setup], stored.study.seed)
        raise typer.Exit(1)
    played = PlayedGame(batch.simulator.record(stored.study.seed, game), setup.board)
    if records:
        write_records(records, [played.record])
        print(f"Wrote game {game} of cell {cell} to {records}")
    else:
        print(f"Cell {cell}: {one_line(chosen.keys)}" if chosen.keys else f"Cell {cell}")
        played.show()
    if picture:
        write_picture(picture, played.plot())
