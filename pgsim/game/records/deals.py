"""Reads a record's deal: the first order, the market, and the deck after each shuffle."""

from pgsim.errors import IllegalMove
from pgsim.game.codec import Codec
from pgsim.game.match import Deal
from pgsim.game.packing import packed
from pgsim.game.records.dealing import Dealing, require
from pgsim.game.records.files import Record
from pgsim.loading.zones import named_zone
from pgsim.model.board import Zone
from pgsim.model.plant import Card
from pgsim.model.setup import Setup


def read_deal(record: Record, setup: Setup, partial: bool = False) -> Deal:
    """The deal of a record. With `partial`, its deck may stop after the cards that have been seen."""
    codec, seats = packed(setup)[1], list(range(setup.players))
    order, robots = _seats(record, "order"), _seats(record, "robots")
    require(sorted(order) == seats, "'order' must list every seat once")
    require(set(robots) <= set(seats), "'robots' must list seats")
    market, deck, reshuffled = (
        _cards(record.get(key, []), key, codec) for key in ("market", "deck", "reshuffled")
    )
    require(len(set(reshuffled)) == len(reshuffled), "a card is in 'reshuffled' twice")
    dealing = Dealing(setup, _zone(record, setup))
    if partial:
        deck = dealing.completed(market, deck)
    dealing.check(market, deck)
    return Deal(order, market, deck, reshuffled, robots, _step2_shuffles(record, setup, codec))


def _zone(record: Record, setup: Setup) -> Zone:
    return named_zone(setup.board, record["regions"]) if "regions" in record else setup.zones[0]


def _seats(record: Record, key: str) -> list[int]:
    seats = record.get(key, [])
    require(isinstance(seats, list) and all(type(seat) is int for seat in seats), f"'{key}' must list seats")
    return list(seats)


def _cards(cards: object, key: str, codec: Codec) -> list[Card]:
    if not isinstance(cards, list):
        raise IllegalMove(f"'{key}' must be a list of cards")
    return [codec.cards[codec.code(card)] for card in cards]


def _step2_shuffles(record: Record, setup: Setup, codec: Codec) -> list[list[Card]]:
    typed = record.get("step2_shuffles", [])
    require(
        isinstance(typed, list) and len(typed) <= 2 and all(isinstance(deck, list) for deck in typed),
        "'step2_shuffles' must be a list of one or two decks",
    )
    require(setup.rules.step2_by_card or not typed, "'step2_shuffles' belongs to a game with step2_by_card")
    decks = [_cards(deck, "step2_shuffles", codec) for deck in typed]
    for deck in decks:
        require(len(set(deck)) == len(deck), "a card is in a deck of 'step2_shuffles' twice")
        require("step3" not in deck, "the decks of 'step2_shuffles' are without the Step 3 card")
    return decks
