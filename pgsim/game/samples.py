"""Games as training data for the learned player."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pgsim.game.networks import SEAT_ROOM, TABLE_ROOM

INPUT_ONE = 256  # inputs are whole numbers of 256ths


@dataclass(frozen=True)
class Samples:
    """Tables of one player count, as the network's inputs, each with the chances that it should give."""

    tables: NDArray[np.int16]  # by sample and input
    seats: NDArray[np.int16]  # by sample, seat and input
    targets: NDArray[np.float32]  # by sample and seat

    @classmethod
    def empty(cls, count: int, players: int) -> "Samples":
        """Room for so many."""
        tables, seats = (
            np.empty((count, TABLE_ROOM), np.int16),
            np.empty((count, players, SEAT_ROOM), np.int16),
        )
        return cls(tables, seats, np.empty((count, players), np.float32))

    @property
    def players(self) -> int:
        """How many seats each has."""
        return int(self.targets.shape[1])

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Samples":
        return Samples(self.tables[rows], self.seats[rows], self.targets[rows])

    def __setitem__(self, rows: slice | NDArray[np.intp], other: "Samples") -> None:
        self.tables[rows], self.seats[rows], self.targets[rows] = other.tables, other.seats, other.targets


@dataclass(frozen=True)
class Sampling:
    """How games become samples."""

    keep: int  # the percentage of a game's tables that are kept
    gifts: int  # the percentage of rounds after which some seat gains or loses cash by chance
    trace_decay: float  # TD's λ: at 1 a target is the game's result, at 0 the chances at the next table
