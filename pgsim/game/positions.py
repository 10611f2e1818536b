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
from pgsim.loading import names
from pgsim.loading.values import short_repr
from pgsim.model.plant import Card
from pgsim.model.setup import Setup
from pgsim.notices import warn
from pgsim.words import count, joined

BACKS = ("plug", "socket")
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
    """The moment before a move, both counted from 1; or, with no `round`, where the record stops."""

    record: Record
    setup: Setup
    round: int | None
    move: int

    def reach(self) -> tuple[Match, Any]:
        """The game at this moment, and the move that the record makes next, if any."""
        record, _ = _without_back(self.record)
        match = start(record, self.setup, partial=True)
        guessed = _guessed(match, record)
        place = "the set-up"
        for round, number, move in follow(match, record, partial=True):
            _check_drawn(match, record, guessed, place)
            if (round, number) == (self.round, self.move):
                return match, move
            place = f"round {round}, move {number}"
        _check_drawn(match, record, guessed, place)
        self._check_is_the_end(match)
        return match, None

    def _check_is_the_end(self, match: Match) -> None:
        moves = [len(entry["moves"]) for entry in self.record["rounds"]]
        between = match.decision == Decision.ROUND_OVER
        end = (len(moves) + 1, 1) if between else (len(moves), moves[-1] + 1)
        if self.round is not None and (self.round, self.move) != end:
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
        match, _ = self.reach()
        record, back = _without_back(self.record)
        key, candidates = _next_cards(match, record, self.setup)
        readings = []
        for card, weight in candidates.items():
            if back is None or (back == "plug") == _is_plug(card, self.setup):
                listed = _listed(record, key, self.setup)
                try:
                    other = Position({**record, key: [*listed, card]}, self.setup, self.round, self.move)
                    readings.append((other.reach()[0], weight))
                except IllegalMove:  # the set-up could not have put this card there
                    continue
        if candidates and not readings:
            raise InputError(f"the next card of the deck cannot be a {back}")
        return readings or [(match, 1.0)]


def _without_back(record: Record) -> tuple[Record, str | None]:
    """A list of cards may end with the back of the next one."""
    for key in ("reshuffled", "deck"):
        cards = record.get(key)
        if isinstance(cards, list) and cards and (back := names.find(cards[-1], BACKS)):
            return {**record, key: cards[:-1]}, back
    return record, None


def _guessed(match: Match, record: Record) -> list[Card]:
    """The cards of a new game's deck that neither the record nor the rules put where they are."""
    listed = len(record.get("deck", []))
    pairs = zip(match.hidden_deck()[listed:], match.view(0).deck[listed:], strict=True)
    return [card for card, known in pairs if known is None]


def _unlisted(match: Match, record: Record) -> list[Card]:
    """The same for the deck that the Step 3 card had shuffled."""
    return (match.reshuffled() or [])[len(record.get("reshuffled", [])) :]


def _check_drawn(match: Match, record: Record, guessed: list[Card], place: str) -> None:
    deck = match.hidden_deck()
    if guessed and (guessed[0] not in deck or match.reshuffled() is not None or _is_buried(deck, guessed)):
        raise InputError(f"{place} draws a card that 'deck' does not list; list every card drawn so far")
    if not set(_unlisted(match, record)) <= set(deck):
        raise InputError(f"{place} draws a card that 'reshuffled' does not list; list those drawn in Step 3")


def _is_buried(deck: list[Card], guessed: list[Card]) -> bool:
    return bool({"step3", *guessed} & set(deck[: deck.index(guessed[0])]))


def _listed(record: Record, key: str, setup: Setup) -> list[Card]:
    """The cards above the first that is guessed."""
    if key == "reshuffled":
        return list(record.get(key, []))
    match = start(record, setup, partial=True)
    deck = match.hidden_deck()
    return deck[: deck.index(_guessed(match, record)[0])]


def _next_cards(match: Match, record: Record, setup: Setup) -> tuple[str, dict[Card, float]]:
    """The record's list that lacks the top card, and each card's weight to be it: none if it is known."""
    top = match.hidden_deck()[:1]
    if unlisted := _unlisted(match, record):
        return "reshuffled", dict.fromkeys(unlisted if top == unlisted[:1] else [], 1.0)
    guessed = _guessed(start(record, setup, partial=True), record)
    return "deck", dict(_weights(match, guessed, setup)) if guessed and top == guessed[:1] else {}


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
        setup.rules.opening_market != "fixed" and isinstance(card, int) and card <= setup.rules.highest_plug
    )
