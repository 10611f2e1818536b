"""A recorded game as the rows that a study would store for it."""

import numpy as np

from pgsim.game.names import Decision
from pgsim.game.records.files import Record
from pgsim.game.records.replay import follow, start
from pgsim.game.simulator import GAME_ROW, SEAT_ROW, Rows, detail_room
from pgsim.model.setup import Setup


def recorded_rows(record: Record, setup: Setup, number: int) -> Rows | None:
    """The rows of a game that is to have this number, or None if its record stops before the end."""
    match = start(record, setup, partial=True)
    sales, turns = detail_room(setup, 2)  # the core wants room for one more round than it writes
    match.keep_rows(number, sales, turns)
    for _ in follow(match, record, partial=True):
        pass
    if match.decision != Decision.GAME_OVER:
        return None
    game, seats = np.empty(1, GAME_ROW), np.empty(setup.players, SEAT_ROW)
    sold, taken = match.write_rows(game, seats)
    return Rows(setup, number, (game, seats, sales[:sold].copy(), turns[:taken].copy()))
