"""A whole review: the chances through a game, and its mistakes."""

from pgsim.experiments.review.chances import chances_through
from pgsim.experiments.review.decisions import played_turns
from pgsim.experiments.review.mistakes import find_mistakes
from pgsim.experiments.review.result import Review
from pgsim.game.positions import Position

CHART = 8  # a point of the chart gets the playouts that confirm a mistake, divided by this


def review_game(position: Position, playouts: int, seed: int) -> Review:
    """`playouts` are those that confirm a mistake."""
    turns = played_turns(position)
    chances = chances_through(position, turns, -(-playouts // CHART), seed)
    mistakes = find_mistakes(position, turns, playouts, seed)
    decisions = len({turn.group for turn in turns})
    return Review(position.record, position.setup, position.names, chances, mistakes, decisions, seed)
