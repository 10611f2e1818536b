"""The learned player's weights, with the names of the inputs that they are for."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

FIRST_UNITS, SECOND_UNITS = 128, 64
WEIGHT_ONE = 4096  # weights are whole numbers of 4096ths

Layers = Mapping[str, NDArray[np.int16]]


def layer_shapes(seat_inputs: int, table_inputs: int) -> dict[str, tuple[int, ...]]:
    """By input, then by unit. core/players/learned/network.h shows what each layer does."""
    return {
        "seat": (seat_inputs, FIRST_UNITS),
        "table": (table_inputs, FIRST_UNITS),
        "own": (FIRST_UNITS, SECOND_UNITS),
        "pooled": (2 * FIRST_UNITS, SECOND_UNITS),
        "first_bias": (FIRST_UNITS,),
        "second_bias": (SECOND_UNITS,),
        "output": (SECOND_UNITS,),
    }


@dataclass(frozen=True, eq=False)
class Network:
    """Data alone. `weights` has the layers end to end, as little-endian 16-bit integers."""

    seat_inputs: tuple[str, ...] = field(repr=False)
    table_inputs: tuple[str, ...] = field(repr=False)
    weights: bytes = field(repr=False)
    file: str | None = None  # the user's file that it was read from

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @classmethod
    def of(cls, seat_inputs: Sequence[str], table_inputs: Sequence[str], layers: Layers) -> "Network":
        """The network with these layers."""
        names = layer_shapes(len(seat_inputs), len(table_inputs))
        weights = b"".join(layers[name].astype("<i2").tobytes() for name in names)
        return cls(tuple(seat_inputs), tuple(table_inputs), weights)

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Those of its layers."""
        return layer_shapes(len(self.seat_inputs), len(self.table_inputs))

    def layers(self) -> Layers:
        """The weights by layer, read-only."""
        ends = np.cumsum([prod(shape) for shape in self.shapes.values()])
        parts = np.split(np.frombuffer(self.weights, "<i2"), ends[:-1])
        return {name: part.reshape(self.shapes[name]) for name, part in zip(self.shapes, parts, strict=True)}

    @cached_property
    def digest(self) -> str:
        """A hash of all of it."""
        names = repr((self.seat_inputs, self.table_inputs)).encode()
        return hashlib.sha256(names + self.weights).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class NetworkReference(Network):
    """A network as a description of a set-up names it. It equals that network, but has no weights."""

    named: str = ""

    @property
    def digest(self) -> str:
        """That of the network which it stands for."""
        return self.named

    def layers(self) -> Layers:
        """Refused: the weights must be read first."""
        raise LookupError(f"the weights of network {self.named} have not been read")
