"""What is played for the findings: each shipped study in full, with other players, and retuned."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pgsim

STUDIES = (
    "discount-token",
    "megawatts-culling",
    "token-and-culling",
    "editions",
    "maps",
    "player-counts",
    "two-players",
    "six-player-end",
    "beginner",
    "promos",
    "strategies",
)
FULL, POPULATIONS, RETUNED = "full", "populations", "retuned"

OTHER_PLAYERS = {
    "mixed": ["builder", "staller", "hoarder", "tycoon", "bargainer", "balanced"],
    "novice": "novice",
    "robot": "robot",
}
OTHER_GAMES = 6_000  # a cell: enough for the sign of an effect on length, but not on a win share
TUNING_GAMES = {"discount-token": 1_000_000, "megawatts-culling": 300_000, "token-and-culling": 150_000}
RETUNED_GAMES = 20_000


@dataclass(frozen=True)
class Run:
    """One way of playing a shipped study."""

    name: str
    way: str
    study: pgsim.Study

    def folder(self, results: Path) -> Path:
        """A full run is where `pgsim run` puts it, so that neither plays the other's games again."""
        return results / (self.name if self.way == FULL else f"{self.name}-{self.way}")


def runs() -> Iterator[Run]:
    """Every run, the dearest last."""
    for name in STUDIES:
        study = pgsim.Study(name, second_opinion=False)
        yield Run(name, FULL, study)
        if "strategies" not in study.compare:
            yield Run(
                name, POPULATIONS, pgsim.Study(name, games=OTHER_GAMES, detail=0, populations=OTHER_PLAYERS)
            )
    for name, games in TUNING_GAMES.items():
        four = {"across": {"players": [4]}} if pgsim.Study(name).across else {}
        study = pgsim.Study(name, games=RETUNED_GAMES, detail=0, retune=games, second_opinion=False, **four)
        yield Run(name, RETUNED, study)
