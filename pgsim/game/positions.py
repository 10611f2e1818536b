"""A position of a recorded game, whose record may list only the cards that its table has seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pgsim.errors import IllegalMove, InputError
from pgsim.game.match import Match
from pgsim.game.names import Decision
from pgsim.game.records.files import Record
from pgsim.game.records.normalize import KEYS
from pgsim.game.records.replay import follow, start
from pgsim.game.seen_cards import Guesses, Pile, with_cards_under_step3, without_back
from pgsim.loading import names
from pgsim.loading.values import short_repr
from pgsim.model.plant import Card
from pgsim.model.setup import Setup
from pgsim.notices import warn
from pgsim.words import count, joined, printable

_ORIGIN = ("seed", "game", "strategies")
_STATE = ("round", "step", "phase", "money", "plants", "cities", "fuel", "stock")


def check_keys(record: Record) -> None:
    """Say which keys have no effect. A position that is stated in place of any moves is refused."""
    unread = [key for key in record if key not in (*KEYS, *_ORIGIN)]
    keys = joined(map(short_repr, unread))
    if not record.get("rounds") and any(names.find(key, _STATE) for key in unread):
        raise InputError(
            f"a record cannot state a position, so {keys} would be ignored; "
            "list the moves that lead to it in 'rounds'"
        )
    if unread:
        warn(f"The position follows from the record's deal, rules and moves alone. Ignored: {keys}.")


@dataclass(frozen=True)
class Position:
    """The moment before a move, both counted from 1; or, with no `round`, where the record stops.

    The turns of house rules are passed over, as they are no choice of a player.
    """

    record: Record
    setup: Setup
    round: int | None
    move: int

    assumed = ()  # a record leaves nothing out

    @property
    def names(self) -> tuple[str, ...]:
        """By seat, as the record gives them or else by number."""
        given = self.record.get("names")
        given = given if isinstance(given, list) and len(given) == self.setup.players else []
        return tuple(map(printable, given)) or tuple(f"Seat {seat}" for seat in range(self.setup.players))

    def reach(self) -> tuple[Match, Any]:
        """The game at this moment, and the move that the record makes next, if any."""
        match, move, _ = self._follow()
        return match, move

    def players_moves(self) -> Iterator[tuple[Match, int, int, Any]]:
        """Follow the whole record. Before each player's move: (game, round, number, move)."""
        match, guesses, record = self._start()
        for round, number, move, is_players in self._moves(match, guesses, record):
            if is_players:
                yield match, round, number, move

    def after_each_move(self) -> Iterator[tuple[Match, int, int]]:
        """Follow the whole record: (game, round, number) after each player's move, from (1, 0), the start.

        The game has gone on to the next turn of a player, or to where the record stops.
        """
        (match, guesses, record), last = self._start(), (1, 0)
        for round, number, _, is_players in self._moves(match, guesses, record):
            if is_players:
                yield match, *last
                last = round, number
        yield match, *last

    def _start(self) -> tuple[Match, Guesses, Record]:
        record = with_cards_under_step3(without_back(self.record)[0], self.setup)
        match = start(record, self.setup, partial=True)
        return match, Guesses(match, record), record

    def _moves(self, match: Match, guesses: Guesses, record: Record) -> Iterator[tuple[int, int, Any, bool]]:
        """As `follow` gives them, and whether each is outside any house rule's turn."""
        place, in_turn = "the set-up", False
        for round, number, move in follow(match, record, partial=True):
            guesses.check(place)
            yield round, number, move, not in_turn and match.decision != Decision.HOUSE_RULE
            if match.decision == Decision.HOUSE_RULE:
                in_turn = self._keep_rule_in_step(match, move, in_turn)
            place = f"round {round}, move {number}"
        guesses.check(place)
        if in_turn and match.decision != Decision.GAME_OVER:
            raise InputError(f"the record stops in the middle of the house rule {match.house_rule[0]}'s turn")

    def _follow(self) -> tuple[Match, Any, Guesses]:
        (match, guesses, record), reached = self._start(), False
        for round, number, move, is_players in self._moves(match, guesses, record):
            reached |= (round, number) == (self.round, self.move)
            if reached and is_players:
                return match, move, guesses
        self._check_is_the_end(match, reached)
        return match, None, guesses

    def _keep_rule_in_step(self, match: Match, move: Any, in_turn: bool) -> bool:
        """The record has a rule's acts, but only its code has its state. Returns whether its turn goes on."""
        if not in_turn:
            match.rehearse_house_rule(_house_rule_key(self.record))
        return not (isinstance(move, list) and move[1:2] == ["pass"])

    def _check_is_the_end(self, match: Match, reached: bool) -> None:
        moves = [len(entry["moves"]) for entry in self.record["rounds"]]
        between = match.decision == Decision.ROUND_OVER
        end = (len(moves) + 1, 1) if between else (len(moves), moves[-1] + 1)
        if self.round is not None and not reached and (self.round, self.move) != end:
            has = count(len(moves), "round")
            if self.round <= len(moves):
                has = f"{count(moves[self.round - 1], 'move')} in that round"
            raise InputError(f"there is no move {self.move} in round {self.round}: the record has {has}")
        if match.decision == Decision.GAME_OVER:
            raise InputError(f"the game is over where the record ends; choose a round from 1 to {len(moves)}")

    def readings(self) -> list[tuple[Match, float]]:
        """The game as it may be, with weights.

        A redeal keeps what the table sees of the top card. Where the record does not give that card, each
        one that it could be gets a game of its own.
        """
        match, _, guesses = self._follow()
        _, back = without_back(self.record)
        candidates = _next_cards(match, guesses, self.setup)
        readings = []
        for card, weight in candidates.items():
            if back is None or (back == "plug") == _is_plug(card, self.setup):
                try:
                    other = Position(guesses.with_next(card), self.setup, self.round, self.move)
                    readings.append((other.reach()[0], weight))
                except IllegalMove:  # the set-up could not have put this card there
                    continue
        if candidates and not readings:
            raise InputError(f"the next card of the deck cannot be a {back}")
        return readings or [(match, 1.0)]


def _house_rule_key(record: Record) -> int:
    try:
        return int(str(record.get("house_rule_key", 0)), 16) % 2**64
    except ValueError:
        raise InputError("'house_rule_key' is damaged") from None


def _next_cards(match: Match, guesses: Guesses, setup: Setup) -> dict[Card, float]:
    """Each card's weight to be the top one: none if that is known."""
    if not guesses.cards or match.hidden_deck()[:1] != guesses.cards[:1]:
        return {}
    if guesses.pile == Pile.DEALT:
        return dict(_weights(match, guesses.cards, setup))
    return dict.fromkeys(guesses.cards, 1.0)


def _weights(match: Match, guessed: list[Card], setup: Setup) -> Iterator[tuple[Card, float]]:
    """Each unseen card's chance of being in the deck, and not among those removed at the set-up."""
    protected = setup.rules.never_removed
    removable = [p.number for p in match.view(0).unseen if p.card != "flux" and p.fuel not in protected]
    yield from ((card, 1.0) for card in guessed if card not in removable)
    for plug in (True, False):
        kind = [card for card in removable if _is_plug(card, setup) == plug]
        if in_deck := len(set(kind) & set(guessed)):
            yield from ((card, in_deck / len(kind)) for card in kind)


def _is_plug(card: Card, setup: Setup) -> bool:
    return (
        setup.rules.opening_market == "random" and isinstance(card, int) and card <= setup.rules.highest_plug
    )
