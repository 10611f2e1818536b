"""The opening of a study's answer."""

from collections.abc import Sequence
from typing import NamedTuple

from pgsim.study.plan import Cell


class Lead(NamedTuple):
    """A few sentences, and what they are about, so that the chart, the table and the checks can follow."""

    sentences: Sequence[str]
    changed: Sequence[str]  # the metrics that are shown to change, the most important first
    cell: Cell | None = None  # the arm that is told first

    def metrics(self, how_many: int) -> list[str]:
        """The metrics to show: those that change, and the usual ones if there is room."""
        return list(dict.fromkeys([*self.changed, "rounds", "winner_powered"]))[:how_many]
