"""A recorded game told round by round. Every figure is the engine's, as it follows the moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pgsim.game.chapters import Chapter, Teller
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.game.phrases import describe_mines, describe_tokens, describe_turn, describe_win, seat_names
from pgsim.game.records.files import Record
from pgsim.game.records.turns import Turns
from pgsim.game.view import View
from pgsim.loading.setup import setup_from_record
from pgsim.model.setup import Setup

__all__ = ["UNNAMED", "Chapter", "Story", "describe_mines", "describe_outcome", "describe_tokens", "tell"]

UNNAMED = "unnamed"


@dataclass(frozen=True)
class Story:
    """A game in words. `powered` and `winners` are by seat; nobody wins an unfinished game."""

    title: str
    strategies: Sequence[str]  # or the players' names, in a game that pgsim did not play
    chapters: list[Chapter]
    powered: list[int]
    winners: list[int]
    starts: Mapping[int, Sequence[str]]  # by seat, the cities in which its networks began
    outcome: str

    @property
    def end(self) -> View:
        """The last position."""
        return self.chapters[-1].end


def tell(record: Record) -> Story:
    """The story of any record. It may stop at any move, and list only the cards seen."""
    setup = setup_from_record(record)
    turns, names = Turns(record, setup), seat_names(setup.players)
    teller = Teller(names)
    for turn in turns:
        teller.follow(turn)
    teller.finish(turn)
    result = turns.match.result()
    winners = result["winners"] if turn.next == Decision.GAME_OVER else []
    return Story(
        _title(record, setup),
        _players(record, setup),
        teller.chapters,
        result["powered"],
        winners,
        teller.starts,
        describe_outcome(turns.match, names),
    )


def describe_outcome(match: Match, names: Sequence[str]) -> str:
    """Who won and how, or where the record stops."""
    if match.decision == Decision.GAME_OVER:
        result = match.result()
        return describe_win(match.view(0), result["powered"], result["winners"], names)
    if match.decision == Decision.ROUND_OVER:
        return f"The game is stopped after round {match.round}, unfinished."
    return f"The record stops in round {match.round}. {describe_turn(match.decision, names[match.actor])}"


def _title(record: Record, setup: Setup) -> str:
    origin = ": game {game} of seed {seed}".format_map(record) if {"game", "seed"} <= record.keys() else ""
    return f"{record['edition']} on {record['map']}, {setup.players} players{origin}"


def _players(record: Record, setup: Setup) -> list[str]:
    for key in ("strategies", "names"):
        if isinstance(listed := record.get(key), list) and len(listed) == setup.players:
            return list(map(str, listed))
    return [UNNAMED] * setup.players
