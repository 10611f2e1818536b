"""A record's deal: checked against the set-up rules, and completed where a table saw only some cards."""

from collections import Counter
from collections.abc import Sequence

from pgsim.errors import IllegalMove
from pgsim.game.codec import Codec
from pgsim.game.match import Deal
from pgsim.game.packing import packed
from pgsim.game.records.files import Record
from pgsim.model.plant import Card
from pgsim.model.setup import Setup


def read_deal(record: Record, setup: Setup, partial: bool = False) -> Deal:
    """The deal of a record. With `partial`, its deck may stop after the cards that have been seen."""
    codec, seats = packed(setup)[1], list(range(setup.players))
    order, robots = _seats(record, "order"), _seats(record, "robots")
    _require(sorted(order) == seats, "'order' must list every seat once")
    _require(set(robots) <= set(seats), "'robots' must list seats")
    market, deck, reshuffled = (_cards(record, key, codec) for key in ("market", "deck", "reshuffled"))
    _require(len(set(reshuffled)) == len(reshuffled), "a card is in 'reshuffled' twice")
    if partial:
        deck = _completed(setup, market, deck)
    _check_cards(setup, market, deck)
    return Deal(order, market, deck, reshuffled, robots)


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise IllegalMove(rule)


def _seats(record: Record, key: str) -> list[int]:
    seats = record.get(key, [])
    _require(isinstance(seats, list) and all(type(seat) is int for seat in seats), f"'{key}' must list seats")
    return list(seats)


def _cards(record: Record, key: str, codec: Codec) -> list[Card]:
    cards = record.get(key, [])
    _require(isinstance(cards, list), f"'{key}' must be a list of cards")
    return [codec.cards[codec.code(card)] for card in cards]


def _box(setup: Setup) -> list[int]:
    return [plant.number for plant in setup.plants if plant.number not in setup.rules.step2_cards]


def _extras(setup: Setup) -> list[Card]:
    """The cards of the deck that are not in the box of plants, the Step 3 card last."""
    return [
        *(promo for promo in setup.rules.promos if promo != "espionage"),
        *["step3"] * (not setup.rules.beginner),
    ]


def _removal(setup: Setup) -> list[tuple[str, set[int], int]]:
    """Each class of plants, with how many of them leave unseen."""
    rules, box = setup.rules, set(_box(setup))
    if rules.opening_market == "fixed":
        return [("plants", box, rules.removed_fixed)]
    plugs = {number for number in box if number <= rules.highest_plug}
    return [("plug cards", plugs, rules.removed_plugs), ("socket cards", box - plugs, rules.removed_sockets)]


def _protected(setup: Setup) -> set[int]:
    return {plant.number for plant in setup.plants if plant.fuel in setup.rules.never_removed}


def _stacked(setup: Setup) -> tuple[int, tuple[int, ...]]:
    """The place in the deck from which the set-up fixes some cards, and those cards."""
    rules = setup.rules
    return (
        (0, rules.top_cards) if rules.opening_market == "fixed" else (rules.plug_on_top, rules.under_top_card)
    )


def _check_cards(setup: Setup, market: Sequence[Card], deck: Sequence[Card]) -> None:
    rules, dealt = setup.rules, Counter([*market, *deck])
    _require(rules.beginner or deck[-1:] == ["step3"], "the Step 3 card starts at the bottom of the deck")
    _require(all(count == 1 for count in dealt.values()), "a card is dealt twice")
    _require(set(dealt) - set(_box(setup)) == set(_extras(setup)), "the deck's cards differ from the rules'")
    _require(
        not _protected(setup) & set(_box(setup)) - set(dealt), "a plant that is never removed is missing"
    )
    for name, plants, removed in _removal(setup):
        _require(len(plants - set(dealt)) == removed, f"the set-up removes {removed} {name}")
    start, stacked = _stacked(setup)
    _require(
        tuple(deck[start:][: len(stacked)]) == stacked,
        f"the set-up puts {list(stacked)} at the top of the deck",
    )
    _require(len(market) == rules.market_size, f"the market opens with {rules.market_size} plants")
    if rules.opening_market == "fixed":
        lowest = [number for number in _box(setup) if number not in stacked][: rules.market_size]
        _require(set(market) == set(lowest), f"the market opens with {lowest}")
        return
    plugs = _removal(setup)[0][1]
    _require(set(market) <= plugs, "the market opens with plug cards")
    _require(
        set(rules.opening_includes) <= set(market), f"the market opens with {list(rules.opening_includes)}"
    )
    _require(set(deck[:start]) <= plugs, "a plug card starts on top of the deck")


def _completed(setup: Setup, market: Sequence[Card], seen: Sequence[Card]) -> list[Card]:
    """Any deck that starts with the cards seen and fits the rules. Whoever plays on must redeal it."""
    if seen[-1:] == ["step3"]:
        return list(seen)
    start, stacked = _stacked(setup)
    used, protected = {*market, *seen, *stacked}, _protected(setup)
    rest: list[Card] = []
    for _, plants, removed in _removal(setup):
        unseen = plants - used
        rest += sorted(unseen - set(sorted(unseen - protected)[:removed]))
    rest += [card for card in _extras(setup) if card not in used]
    top = [*seen, *rest[: max(start - len(seen), 0)]]
    return [*top, *stacked[len(top) - start :], *(card for card in rest if card not in top)]
