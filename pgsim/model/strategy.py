"""How a seat plays: a kind of player, its parameters, and perhaps a class that the user wrote."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pgsim.model.kinds import KINDS, PlayerKind
from pgsim.model.network import Network
from pgsim.model.user_class import UserClass


@dataclass(frozen=True)
class Parameter:
    """One number that shapes how the heuristic or the search plays."""

    name: str
    group: str
    meaning: str
    unit: str
    low: int
    high: int
    tuned: bool = True

    @property
    def middle(self) -> int:
        """The middle of its range."""
        return (self.low + self.high) // 2


@dataclass(frozen=True)
class Strategy:
    """How one seat plays, for one player count."""

    name: str
    kind: str
    parameters: Mapping[str, int]
    python: UserClass | None = None  # overrides some decisions; the others follow kind and parameters
    network: Network | None = None  # for a kind that has one; None there is the blank one

    @property
    def traits(self) -> PlayerKind:
        """What there is to know of its kind."""
        return KINDS[self.kind]

    def plays_like(self, other: "Strategy") -> bool:
        """Whether the two differ in name at most."""
        return replace(self, name=other.name) == other

    def describe(self) -> dict[str, Any]:
        """The strategy as JSON data."""
        python = self.python and self.python.describe()
        described = {"name": self.name, "kind": self.kind, "parameters": dict(self.parameters)}
        network = {"network": self.network.digest, "network_file": self.network.file} if self.network else {}
        return described | {"python": python} | network
