"""A record as a series of turns, each with the position before and after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pgsim.game.match import Match, Occurrence
from pgsim.game.names import Decision
from pgsim.game.records.files import Record
from pgsim.game.records.normalize import normalize_record
from pgsim.game.records.replay import follow, start
from pgsim.game.seen_cards import Guesses, with_cards_under_step3, without_back
from pgsim.game.view import View
from pgsim.model.setup import Setup


@dataclass(frozen=True)
class Turn:
    """A move and what followed from it. Number 0 is the opening of a round, which has no move."""

    round: int
    number: int
    decision: Decision  # that the move answers
    move: Sequence[Any]
    before: View
    after: View  # both as the seat that moves sees it
    events: Sequence[Occurrence]
    next: Decision

    @property
    def paid(self) -> int:
        """What the move cost its seat; less than 0 for an income."""
        seat = self.before.seat
        for_place = sum(e.amount for e in self.events if e.event.name == "paid_for_place" and e.seat == seat)
        return self.before.me.money - self.after.me.money + for_place

    @property
    def city(self) -> str:
        """Where the move puts a house, as the board spells it."""
        if self.decision == Decision.PLACE_TRUST:
            return next(city for city in self.after.trust_network if city not in self.before.trust_network)
        return next(city for city in self.after.me.network if city not in self.before.me.network)


class Turns:
    """Iterates once over a record, which may stop at any move and list only the cards seen.

    A record that breaks the rules is refused at once. `match` is the game just after the latest turn.
    """

    def __init__(self, record: Record, setup: Setup) -> None:
        record = with_cards_under_step3(without_back(normalize_record(dict(record)))[0], setup)
        self.match = start(record, setup, partial=True)
        _check(self.match.copy(), record)
        self._rounds: list[list[Any]] = [entry["moves"] for entry in record["rounds"]] or [[]]

    def __iter__(self) -> Iterator[Turn]:
        self.match.take_events()
        for moves in self._rounds:
            for number, move in enumerate([(), *moves]):
                yield self._take(number, move)

    def _take(self, number: int, move: Sequence[Any]) -> Turn:
        match = self.match
        before, decision = match.view(None if number else 0), match.decision
        if decision == Decision.HOUSE_RULE:
            move = [match.house_rule[0], *move[1:]]  # as the rule spells its name
        if number:
            match.apply(move)
        else:
            match.begin_round()
        after = match.view(before.seat)
        return Turn(match.round, number, decision, move, before, after, match.take_events(), match.decision)


def _check(match: Match, record: Record) -> None:
    """Beside the rules, no card may be drawn that the record does not list: it would be told as a fact."""
    guesses, place = Guesses(match, record), "the set-up"
    for round, number, _ in follow(match, record, partial=True):
        guesses.check(place)
        place = f"round {round}, move {number}"
    guesses.check(place)
