"""The findings' studies: each is played by `expert` and by `balanced`, and some by trained experts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pgsim

TRAINED, EXPERT, BALANCED = PLAYERS = ("trained", "expert", "balanced")

BALANCED_GAMES = 30_000  # in each cell
TRAINING_GAMES = 10_000
TRAININGS = 4  # of each arm: with fewer, the intervals that allow for a training's luck are very wide

EXPERT_GAMES = {  # in each cell
    "token": 4000,
    "token-by-players": 2000,
    "token-and-culling": 2000,
    "megawatts-culling": 3000,
    "editions": 2500,
    "all-maps": 3000,
    "player-counts": 12_000,
    "two-players": 2000,
    "six-player-end": 2000,
    "beginner": 1000,
    "promos": 2500,
}


@dataclass(frozen=True)
class StudyRun:
    """A study as one kind of player plays it."""

    name: str
    players: str
    study: pgsim.Study

    def folder(self, results: Path) -> Path:
        """Where its games are stored."""
        return results / f"{self.name}-{self.players}"

    def play(self, results: Path) -> None:
        """Play what the folder lacks. Stored games are kept unless the study or the players have changed."""
        pgsim.run(self.study, out=self.folder(results), overwrite=True)


def study_runs() -> Iterator[StudyRun]:
    """Every run, the trainings last."""
    for name, games in EXPERT_GAMES.items():
        yield _run(name, EXPERT, games=games)
        yield _run(name, BALANCED, games=BALANCED_GAMES)
    yield _trained("token", retunings=TRAININGS)
    yield _trained("megawatts-culling", retunings=TRAININGS, across={"players": [4]})
    yield _trained("token-and-culling")


def _trained(name: str, **keys: Any) -> StudyRun:
    return _run(name, TRAINED, games=EXPERT_GAMES[name], retune=TRAINING_GAMES, **keys)


def _run(name: str, players: str, **keys: Any) -> StudyRun:
    study = _token_by_players() if name == "token-by-players" else pgsim.Study(name)
    game = {**study.game, "strategies": EXPERT if players == TRAINED else players}
    return StudyRun(name, players, pgsim.Study(study, game=game, second_opinion=False, **keys))


def _token_by_players() -> pgsim.Study:
    """The first two arms of the study `token`, at every size of table."""
    token = pgsim.Study("token")
    game = {key: value for key, value in token.game.items() if key != "players"}
    arms = [{"name": name, **rules} for name, rules in token.arms.items()][:2]
    return pgsim.Study(token, game=game, arms=arms, across={"players": [2, 3, 4, 5, 6]})
