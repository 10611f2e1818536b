"""Turns the core's packed rows into named columns."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pgsim.model.events import COUNTED_EVENTS
from pgsim.model.setup import Setup

Columns = dict[str, NDArray[Any]]


def row_type(buffer_format: str) -> np.dtype[np.void]:
    """The numpy type of a packed struct. numpy itself cannot read Cython's way of writing an array field."""
    fields = re.findall(r"(?:\((\d+)\))?([A-Za-z]):(\w+):", buffer_format)
    return np.dtype([(name, code, (int(size),) if size else ()) for size, code, name in fields])


def _unpacked(rows: NDArray[Any], *skipped: str) -> Columns:
    """The core keeps nothing but flags in single bytes."""
    fields = {name: rows[name] for name in rows.dtype.names or () if name not in skipped}
    return {
        name: field.astype(bool if field.dtype == np.uint8 else field.dtype) for name, field in fields.items()
    }


def games(rows: NDArray[Any], first: int, setup: Setup) -> Columns:
    """The games table."""
    game = np.arange(first, first + len(rows), dtype=np.int64)
    fired = {
        f"fired_{each.name}": rows["events"][:, index].copy() for index, each in enumerate(COUNTED_EVENTS)
    }
    for index, rule in enumerate(setup.house_rules):
        fired[acts_column(rule.name)] = rows["house_rule_acts"][:, index].copy()
    return {
        "game": game,
        "deal": game // setup.rotations,
        **_unpacked(rows, "events", "house_rule_acts"),
        **fired,
    }


def acts_column(house_rule: str) -> str:
    """The column of the games table that counts a house rule's acts."""
    return f"fired_rule_{house_rule}"


def seats(rows: NDArray[Any], first: int, setup: Setup) -> Columns:
    """The seats table."""
    count = len(rows) // setup.players
    game = np.arange(first, first + count, dtype=np.int64)
    seat = np.arange(setup.players, dtype=np.int16)
    rotation = (game % setup.rotations).astype(np.int16)
    return {
        "game": game.repeat(setup.players),
        "seat": np.tile(seat, count),
        "strategy": ((seat - rotation[:, None]) % setup.players).ravel(),
        **_unpacked(rows, "final_plants"),
        "final_plants": rows["final_plants"][:, : setup.rules.plant_limit].copy(),
    }


def auctions(rows: NDArray[Any]) -> Columns:
    """The auctions table."""
    return _unpacked(rows)


def rounds(rows: NDArray[Any], core_fuels: Sequence[str], setup: Setup) -> Columns:
    """The rounds table."""
    return _unpacked(rows, "price", "left") | {
        f"{figure}_{fuel}": rows[figure][:, core_fuels.index(fuel)].copy()
        for figure in ("price", "left")
        for fuel in setup.rules.fuels
    }
