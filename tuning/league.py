"""Long self-play for the presets: gradient ascent on the win share, in a league with challengers.

Every seat plays with all its parameters a little off, and the wins say which way is up. Each parameter's
offset is scaled until it costs as much as any other's, so that the faint ones converge too: CMA-ES at
this noise leaves them where they began. A challenger keeps improving a reply to the champion, and the
champion is moved to hold that reply down, which self-play alone does not do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pgsim.game.trials import Trial, play_trials
from pgsim.loading.setup import Setup
from pgsim.loading.strategy import Strategy
from pgsim.parallel import map_unordered
from pgsim.training.arena import Vector, seat_scores
from pgsim.training.space import ranges_of, values_of, with_values

GAMES_A_STEP = 20_000
TASKS = 2  # in a step
GAMES_A_TABLE = 16
OFFSET_COST = 0.0002  # in win share, of one parameter's offset. Larger ones would favour cautious play
SPREADS = (0.04, 0.08)  # of a parameter's range: the first, and the most
LEAST_SPREAD = 0.35  # the parameters are whole numbers
SPREAD_RATE = 0.006
ANCHOR = 0.02  # the pull towards the start, so that a parameter that hardly matters does not wander
SAMPLES = 40_000  # seats of games: the rates are for a step that has this many


@dataclass(frozen=True)
class Cloud:
    """Strategies around a point, which is in the parameters that may move."""

    start: Strategy
    names: tuple[str, ...]
    point: Vector
    spread: Vector

    def nudged(self, offsets: Vector) -> list[Strategy]:
        """The strategy for each row of offsets, which are in spreads."""
        rows = (self.point + self.spread * offsets).clip(*ranges_of(self.names))
        return [with_values(self.start, self.names, row) for row in rows]


def _lesson(offsets: Vector, scores: Vector) -> Vector:
    """By parameter, in units of SAMPLES: the slope of the score, the cost of an offset, and the evidence."""
    gains = (scores - scores.mean())[:, None]
    terms = [gains * offsets, gains * (1 - offsets**2) / 2, np.ones_like(offsets)]
    return np.sum(terms, axis=1) * GAMES_A_TABLE / SAMPLES


class Climber:
    """A strategy on the move."""

    def __init__(self, start: Strategy, names: Sequence[str]) -> None:
        self.start, self.names = start, tuple(names)
        self._low, self._high = ranges_of(names)
        self.origin = values_of(start, names)
        self.point, self.spread = self.origin, self._spread(SPREADS[0])
        self.path: list[Vector] = []

    def _spread(self, share: float) -> Vector:
        return np.maximum(share * (self._high - self._low), LEAST_SPREAD)

    @property
    def cloud(self) -> Cloud:
        """Where it is now."""
        return Cloud(self.start, self.names, self.point, self.spread)

    def step(self, lesson: Vector, rate: float) -> None:
        """Goes `rate` of the way to where the slope would vanish, if each offset cost what it should."""
        slope, cost, evidence = lesson
        way = self.spread * slope / (2 * OFFSET_COST) + evidence * ANCHOR * (self.origin - self.point)
        self.point = (self.point + rate * way).clip(self._low, self._high)
        excess = (cost / OFFSET_COST - evidence).clip(-30, 30)
        widest = self._spread(SPREADS[1])
        self.spread = (self.spread * np.exp(-SPREAD_RATE * excess)).clip(LEAST_SPREAD, widest)
        self.path.append(self.point)

    def settled(self, share: float = 0.5) -> Strategy:
        """The mean of the last part of its path, which averages the noise out."""
        mean = np.mean(self.path[-max(int(share * len(self.path)), 1) :], axis=0)
        return with_values(self.start, self.names, mean)


@dataclass(frozen=True)
class Fixture:
    """A kind of table: the champion in every seat, or in all but a challenger's."""

    setup: Setup
    weight: float = 1.0  # its share of the games
    challenger: Climber | None = None


@dataclass(frozen=True)
class _Meeting:
    setup: Setup
    games: float
    champion: Cloud
    challenger: Cloud | None


def climb(
    champion: Climber, fixtures: Sequence[Fixture], games: int, seed: int, rates: tuple[float, float]
) -> Iterator[int]:
    """Yields the games of each step once it is made. The champion's rate falls from the first to the last."""
    each = GAMES_A_STEP / TASKS / sum(fixture.weight for fixture in fixtures)
    for step, rate in enumerate(np.geomspace(*rates, max(games // GAMES_A_STEP, 1))):
        meetings = [
            _Meeting(f.setup, each * f.weight, champion.cloud, f.challenger and f.challenger.cloud)
            for f in fixtures
        ]
        tasks = [((seed, step, task), meetings) for task in range(TASKS)]
        done = dict(map_unordered(_meet_all, tasks, processes=True))
        lessons = [done[key] for key in sorted(done)]
        champion.step(sum(own for task in lessons for own, _ in task), rate)
        for at, fixture in enumerate(fixtures):
            if fixture.challenger:
                fixture.challenger.step(sum(task[at][1] for task in lessons), rates[0])
        yield GAMES_A_STEP


def _meet_all(task: tuple[tuple[int, ...], list[_Meeting]]) -> tuple[tuple[int, ...], list[tuple]]:
    key, meetings = task
    random = np.random.default_rng(key)
    return key, [_meet(meeting, random) for meeting in meetings]


def _meet(meeting: _Meeting, random: np.random.Generator) -> tuple[Vector, Vector | None]:
    """The champion's lesson and the challenger's. Against a challenger, the champion's seats move as one."""
    champion, challenger, players = meeting.champion, meeting.challenger, meeting.setup.players
    tables, seed = max(round(meeting.games / GAMES_A_TABLE), 2), int(random.integers(1 << 62))
    offsets = random.standard_normal((tables * (1 if challenger else players), len(champion.names)))
    if challenger is None:
        return _lesson(offsets, _play(meeting.setup, champion.nudged(offsets), seed).ravel()), None
    tried = random.standard_normal((tables, len(challenger.names)))
    pairs = zip(challenger.nudged(tried), champion.nudged(offsets), strict=True)
    seats = [seat for one, rest in pairs for seat in [one] + [rest] * (players - 1)]
    scores = _play(meeting.setup, seats, seed)[:, 0]
    return _lesson(offsets, -scores), _lesson(tried, scores)


def _play(setup: Setup, seats: list[Strategy], seed: int) -> Vector:
    """The mean scores, by table and seat. Each table has deals of its own."""
    starts = enumerate(range(0, len(seats), setup.players))
    trials = [Trial(seats[at : at + setup.players], table * GAMES_A_TABLE) for table, at in starts]
    return seat_scores(play_trials(setup, trials, seed, GAMES_A_TABLE))
