"""`pgsim.play`, and the game that it returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pgsim.game.player_checks import warn_if_unrepeatable, warn_of_misspelt_methods
from pgsim.game.records.files import Record
from pgsim.game.simulator import Simulator
from pgsim.game.story import tell
from pgsim.loading.setup import Game, as_setup
from pgsim.loading.values import parse_int, parse_seed
from pgsim.model.board import Board
from pgsim.model.limits import MAX_GAMES
from pgsim.model.setup import Setup
from pgsim.report import terminal
from pgsim.report.game import game_document

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class PlayedGame:
    """One whole game. `record` is its deal, moves and result as JSON data, which `what_if` takes."""

    record: Record
    _board: Board

    def show(self) -> None:
        """Print the game, round by round."""
        terminal.show(game_document(tell(self.record)))

    def plot(self) -> "Figure":
        """The picture of the game: its course, and the final networks."""
        from pgsim.report.charts.picture import picture

        return picture(tell(self.record), self._board)

    def __repr__(self) -> str:
        story = tell(self.record)
        return f"{story.title}. {story.outcome}"

    def _repr_html_(self) -> str:
        from pgsim.report.html import as_notebook_cell

        return as_notebook_cell(game_document(tell(self.record)))


def play(game: Game = None, *, seed: int = 1, number: int = 0) -> PlayedGame:
    """Play the game that a study with this `seed` gives this `number`. `game` has the keys of its [game]."""
    first = parse_int(number, "number", 0, MAX_GAMES)
    [played] = play_games(as_setup(game), parse_seed(seed), range(first, first + 1))
    return played


def play_games(setup: Setup, seed: int, numbers: range) -> Iterator[PlayedGame]:
    """These games of a seed, one after another. Python players are checked once for them all."""
    simulator = Simulator(setup)
    warn_of_misspelt_methods(setup.strategies)
    for number in numbers:
        yield PlayedGame(simulator.record(seed, number), setup.board)
    warn_if_unrepeatable([setup], seed)
