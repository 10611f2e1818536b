"""A hash that shows whether two engines, or two players, play the same games."""

import hashlib

from pgsim.game.simulator import Rows


def signature(rows: Rows) -> str:
    """A hash of the games' outcomes."""
    figures = [rows.games["rounds"], *(rows.seats[name] for name in ("powered", "cities", "money"))]
    return hashlib.sha256(b"".join(column.astype("<i4").tobytes() for column in figures)).hexdigest()[:16]
