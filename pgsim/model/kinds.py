"""The kinds of compiled player. A new one is a folder in core/players, and a line here."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class PlayerKind:
    """What the rest of pgsim needs to know of a kind of player."""

    compiled: str  # its class in the engine
    seconds: float  # of CPU for a game at a table of it, roughly and on the slow side
    has_parameters: bool = True  # those of data/parameters.toml
    has_network: bool = False
    adapts_by: Literal["tuning", "training"] | None = "tuning"  # to other rules
    adapts_as: str | None = None  # the quicker kind that is adapted in its place
    takes_promos: bool = True


KINDS = {
    "robot": PlayerKind("RobotPlayer", 0.00005, has_parameters=False, adapts_by=None, takes_promos=False),
    "heuristic": PlayerKind("HeuristicPlayer", 0.0001),
    "search": PlayerKind("SearchPlayer", 1.0, adapts_as="heuristic"),
    "learned": PlayerKind("LearnedPlayer", 0.005, has_network=True, adapts_by="training"),
    "master": PlayerKind("MasterPlayer", 4.0, has_network=True, adapts_by="training", adapts_as="learned"),
}
PYTHON_SECONDS = 0.005  # what players written in Python add to a game
HOUSE_RULE_SECONDS = 0.0005  # and a house rule
