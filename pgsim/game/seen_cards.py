"""The cards that a partial record lists: those drawn from the deck as dealt, and after each shuffle."""

from enum import IntEnum
from typing import Any

from pgsim.errors import InputError
from pgsim.game.match import Match
from pgsim.game.records.files import Record
from pgsim.loading import names
from pgsim.model.plant import Card
from pgsim.model.setup import Setup

BACKS = ("plug", "socket")


class Pile(IntEnum):
    """The deck from one shuffle to the next, in the order of a game."""

    DEALT = 0
    STEP2_FIRST = 1
    STEP2_SECOND = 2
    STEP3 = 3


_KEYS = {Pile.DEALT: "deck", Pile.STEP3: "reshuffled"}
_ADVICE = {
    Pile.DEALT: "'deck' does not list; list every card drawn so far",
    Pile.STEP2_FIRST: "'step2_shuffles' does not list; its first list is for those drawn after one shuffle",
    Pile.STEP2_SECOND: "'step2_shuffles' does not list; its second list is for those drawn after two",
    Pile.STEP3: "'reshuffled' does not list; list those drawn in Step 3",
}


def listed(record: Record, pile: Pile) -> list[Any]:
    """What the record lists of a pile. What is no list is left for the reader of the deal to refuse."""
    if pile in _KEYS:
        cards = record.get(_KEYS[pile])
    else:
        decks = record.get("step2_shuffles")
        cards = decks[pile - 1] if isinstance(decks, list) and len(decks) >= pile else None
    return cards if isinstance(cards, list) else []


def with_listed(record: Record, pile: Pile, cards: list[Card]) -> Record:
    """The record with another list for a pile."""
    if pile in _KEYS:
        return {**record, _KEYS[pile]: cards}
    decks = list(record.get("step2_shuffles", []))
    decks += [[]] * (pile - len(decks))
    decks[pile - 1] = cards
    return {**record, "step2_shuffles": decks}


def without_back(record: Record) -> tuple[Record, str | None]:
    """A list of cards may end with the back of the next one."""
    for pile in reversed(Pile):
        cards = listed(record, pile)
        if cards and (back := names.find(cards[-1], BACKS)):
            return with_listed(record, pile, cards[:-1]), back
    return record, None


def with_cards_under_step3(record: Record, setup: Setup) -> Record:
    """A card that is first seen after a shuffle was dealt under the Step 3 card, where any are."""
    deck, market = listed(record, Pile.DEALT), record.get("market")
    if not setup.rules.cards_under_step3 or not isinstance(market, list):
        return record
    under: list[Card] = []
    for card in (card for pile in Pile for card in listed(record, pile)):
        if card not in (*market, *deck, *setup.rules.step2_cards, *under, "step3"):
            under.append(card)
    if not under:
        return record
    return with_listed(record, Pile.DEALT, [*deck, *["step3"] * ("step3" not in deck), *under])


class Guesses:
    """Follows a game from its deal. `cards` are those of the present `pile` whose place is a guess."""

    def __init__(self, match: Match, record: Record) -> None:
        self._match, self._record = match, record
        deck, seen = match.hidden_deck(), len(listed(record, Pile.DEALT))
        pairs = zip(deck[seen:], match.view(0).deck[seen:], strict=True)
        self._begin(Pile.DEALT, deck, [card for card, known in pairs if known is None])
        match.take_events()

    def check(self, place: str) -> None:
        """Refuse the record if the game has drawn a guess since the last call."""
        for occurrence in self._match.take_events():
            if occurrence.card in self.cards:
                raise InputError(f"{place} draws a card that {_ADVICE[self.pile]}")
            if shuffled := self._shuffle_at(occurrence.event.name):
                pile, deck = shuffled
                self._begin(pile, deck, deck[len(listed(self._record, pile)) :])

    def with_next(self, card: Card) -> Record:
        """The record with this card in place of the first guess."""
        return with_listed(self._record, self.pile, [*self._deck[: self._deck.index(self.cards[0])], card])

    def _begin(self, pile: Pile, deck: list[Card], guessed: list[Card]) -> None:
        self.pile, self._deck, self.cards = pile, deck, guessed

    def _shuffle_at(self, event: str) -> tuple[Pile, list[Card]] | None:
        if event == "step3_drawn":
            return Pile.STEP3, self._match.reshuffled() or []
        if event == "step2_by_card":
            return Pile.STEP2_FIRST, self._match.step2_shuffles()[0]
        if event == "step2_card_buried" and len(decks := self._match.step2_shuffles()) == 2:
            return Pile.STEP2_SECOND, decks[1]
        return None
