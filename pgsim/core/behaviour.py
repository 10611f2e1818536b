"""Hashes that show whether two engines, or two players, play the same games."""

import hashlib
from functools import cache

from pgsim.core.names import PROMOS
from pgsim.core.simulator import Rows, Simulator
from pgsim.model.setup import resolve_setup
from pgsim.model.strategy import parameters


@cache
def behaviour() -> str:
    """A hash of some fixed games, so that results of engines that play differently are never mixed."""
    middling = {name: each.middle for name, each in parameters().items() if each.tuned}
    table = ["robot", {"name": "middling", **middling}]
    searcher = {"name": "searcher", "kind": "search", "search_budget": 10, **middling}
    every_promo = ["flux", "espionage", *PROMOS]
    games: list[tuple[dict[str, object], int]] = [
        ({"players": 4, "strategies": table * 2, "zone": ["cyan", "green", "red", "yellow"]}, 200),
        ({"players": 2, "strategies": table, "map": "korea", "promos": every_promo, "regions": 5}, 200),
        ({"players": 2, "strategies": [searcher, table[1]], "edition": "original", "regions": 6}, 2),
    ]
    digest = hashlib.sha256()
    for settings, count in games:
        digest.update(signature(Simulator(resolve_setup(settings)).play(1, 0, count)).encode())
    return digest.hexdigest()[:16]


def signature(rows: Rows) -> str:
    """A hash of the games' outcomes."""
    figures = [rows.games["rounds"], *(rows.seats[name] for name in ("powered", "cities", "money"))]
    return hashlib.sha256(b"".join(column.astype("<i4").tobytes() for column in figures)).hexdigest()[:16]
