"""What a metric is: a ratio of two sums over games, with the words and the unit to report it in."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from pgsim.model.setup import Setup
from pgsim.study.metrics.games import Array, Games
from pgsim.study.metrics.possible import COUNT, Range

SHARE = "share"


def _always(setup: Setup) -> bool:
    return True


@dataclass(frozen=True)
class Metric:
    """The sum of `value` over the games that count, divided by the sum of `per`."""

    name: str
    label: str  # for a table's row or a chart's title
    meaning: str
    unit: str
    smallest_effect: float  # of interest, in `unit`, unless the study sets another
    change: str  # a difference in words: {} is its size, and [up|down] its direction
    value: Callable[[Games], Array]
    per: Callable[[Games], Array] = attrgetter("finished")  # 0 for a game that does not count
    applies: Callable[[Setup], bool] = _always  # false where it has no value
    varies: Callable[[Setup], bool] = _always  # false where the rules fix its value
    has_par: bool = False  # it goes with 1 / players, so other player counts are not compared with it
    family: str = ""  # a name that stands for it and its like in a study's settings
    limits: Callable[[Setup], Range] = lambda _: COUNT  # what the rules allow

    @property
    def is_share(self) -> bool:
        """Whether it lies between 0 and 1."""
        return self.unit == SHARE

    def possible(self, setup: Setup) -> Range:
        """The least and the most that it can be."""
        lowest, highest = self.limits(setup)
        return lowest, min(highest, 1) if self.is_share else highest

    def measure(self, games: Games) -> tuple[Array, Array]:
        """What each game adds above and below the line."""
        per = self.per(games)
        return self.value(games) * (per > 0), per
