"""A record's moves, gathered into the decisions that a review judges."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pgsim.game.match import Match
from pgsim.game.mix import Move
from pgsim.game.names import Decision
from pgsim.game.positions import Position

Place = tuple[int, int]  # a round, and a move's number in it


@dataclass
class PlayedTurn:
    """One seat's moves, from `first` to `last`. Turns of one `group` count as one decision."""

    seat: int
    first: Place
    last: Place
    group: tuple[object, ...]
    moves: list[Move] = field(default_factory=list)
    is_whole: bool = True


def played_turns(position: Position) -> list[PlayedTurn]:
    """In order. At an auction these are the offer, and each bidder's winning bid or pass."""
    turns: dict[tuple[object, ...], PlayedTurn] = {}
    auction: object = None
    for match, round, number, move in position.players_moves():
        seat, decision, place = match.actor, match.decision, (round, number)
        if decision == Decision.OFFER:
            auction = place
        if decision in (Decision.BUY, Decision.BUILD):
            key = (round, decision, seat)
            turn = turns.setdefault(key, PlayedTurn(seat, place, place, key))
            turn.moves, turn.last = [*turn.moves, move], place
            turn.is_whole = _ends_turn(match, move)
        elif lot := match.view().auction:
            group = (auction if isinstance(lot.card, int) or lot.card == "flux" else lot.card, seat)
            turns[(*group, "bid")] = PlayedTurn(seat, place, place, group, [move])
        else:
            turns[place, seat] = PlayedTurn(seat, place, place, (place, seat), [move])
    return sorted((turn for turn in turns.values() if turn.is_whole), key=lambda turn: turn.first)


def _ends_turn(match: Match, move: Move) -> bool:
    if match.decision == Decision.BUILD:
        return bool(move[1:2] == ["pass"])
    return not (match.view().rules.one_token_turns and move[2:3] != [{}])


def games_before(position: Position, turns: list[PlayedTurn]) -> Iterator[tuple[PlayedTurn, Match]]:
    """Each of some turns, with the game just before it. That moves on with the next."""
    wanted = {turn.first: turn for turn in turns}
    for match, round, number, _ in position.players_moves():
        if turn := wanted.pop((round, number), None):
            yield turn, match
        if not wanted:
            return
