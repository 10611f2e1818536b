"""The set-up's rules for the cards: a deal is checked by them, and completed where only some were seen."""

from collections import Counter
from collections.abc import Sequence

from pgsim.errors import IllegalMove
from pgsim.model import opening
from pgsim.model.board import Zone
from pgsim.model.plant import Card
from pgsim.model.setup import Setup


def require(holds: object, rule: str) -> None:
    """Refuse a record that breaks this rule."""
    if not holds:
        raise IllegalMove(rule)


class Dealing:
    """How the cards of a set-up are dealt in one zone."""

    def __init__(self, setup: Setup, zone: Zone) -> None:
        self.rules = rules = setup.rules
        plants = setup.plants_in(zone)
        self.box = set(opening.box(rules, plants))
        self.lowest = opening.lowest_market(rules, plants)
        self.stacked = opening.stacked(rules)
        self.near = opening.near_top(rules, plants)
        self.protected = {p.number for p in plants if p.fuel in rules.never_removed} & self.box | self.near
        self.is_random, self.is_sorted = rules.opening_market == "random", rules.opening_market == "sorted"
        self.plugs = {number for number in self.box if self.is_random and number <= rules.highest_plug}
        self.promos = [promo for promo in rules.promos if promo != "espionage"]
        self.step3 = ["step3"] * (not rules.beginner)

    def check(self, market: Sequence[Card], deck: Sequence[Card]) -> None:
        """Refuse a market and a deck that the set-up cannot have dealt."""
        self._check_step3(deck)
        self._check_cards(Counter([*market, *deck]))
        if self.is_sorted:
            piles = [_pile(card) for card in deck if card not in self.promos]
            require(
                piles == sorted(piles), "the deck is sorted up to 30, then come 31 to 35 with the Step 3 card"
            )
        start = self._plugs_on_top(market)
        require(
            tuple(deck[start:][: len(self.stacked)]) == self.stacked,
            f"the set-up puts {list(self.stacked)} at the top of the deck",
        )
        self._check_market(market)
        on_top = "the spare plug cards start" if self.rules.spare_plugs_on_top else "a plug card starts"
        require(set(deck[:start]) <= self.plugs, f"{on_top} on top of the deck")
        below = [card for card in deck[len(self.stacked) :] if card in self.box]
        require(
            self.near <= set(below[: len(self.near) + opening.NEAR_TOP_OTHERS]),
            f"the set-up shuffles {sorted(self.near)} with the top {opening.NEAR_TOP_OTHERS} other plants",
        )

    def completed(self, market: Sequence[Card], seen: Sequence[Card]) -> list[Card]:
        """Any deck that starts with the cards seen and fits the rules. Whoever plays on must redeal it."""
        used = {*market, *seen, *self.stacked}
        rest: list[Card] = []
        for _, plants, removed in self._removal():
            unseen = plants - used
            kept = unseen - set(sorted(unseen - self.protected)[:removed])
            rest += sorted(kept, key=lambda number: (number not in self.near, number))
        start = self._plugs_on_top(market)
        top = [*seen, *rest[: max(start - len(seen), 0)]]
        top += self.stacked[max(len(top) - start, 0) :]
        rest = [card for card in rest if card not in top]
        last = [card for card in (*self.promos, *self.step3) if card not in used]
        if self.is_sorted:
            above = sum(_pile(card) <= _pile("step3") for card in rest)
        else:
            above = max(len(rest) - self.rules.cards_under_step3, 0)
        return [*top, *rest[:above], *last, *rest[above:]]

    def _removal(self) -> list[tuple[str, set[int], int]]:
        """Each class of plants, with how many of them leave unseen."""
        rules = self.rules
        if not self.is_random:
            return [("plants", self.box, 0 if self.is_sorted else rules.removed_fixed)]
        sockets = self.box - self.plugs
        return [
            ("plug cards", self.plugs, rules.removed_plugs),
            ("socket cards", sockets, rules.removed_sockets),
        ]

    def _plugs_on_top(self, market: Sequence[Card]) -> int:
        if self.is_random and self.rules.spare_plugs_on_top:
            return max(len(self.plugs - {*market, *self.stacked}) - self.rules.removed_plugs, 0)
        return self.is_random and self.rules.plug_on_top

    def _check_step3(self, deck: Sequence[Card]) -> None:
        if self.rules.beginner:
            return
        wanted = self.rules.cards_under_step3
        place = f"with {wanted} plants under it" if wanted else "at the bottom of the deck"
        rule = "the Step 3 card starts " + ("in the deck" if self.is_sorted else place)
        require("step3" in deck, rule)
        under = deck[deck.index("step3") + 1 :]
        require(self.is_sorted or len(under) == wanted, rule)
        require(not set(under) & set(self.promos), "promo cards start above the Step 3 card")

    def _check_cards(self, dealt: Counter[Card]) -> None:
        require(all(count == 1 for count in dealt.values()), "a card is dealt twice")
        require(
            set(dealt) - self.box == {*self.promos, *self.step3}, "the deck's cards differ from the rules'"
        )
        require(self.protected <= set(dealt), "a plant that is never removed is missing")
        for name, plants, removed in self._removal():
            require(len(plants - set(dealt)) == removed, f"the set-up removes {removed} {name}")

    def _check_market(self, market: Sequence[Card]) -> None:
        rules = self.rules
        require(len(market) == rules.market_size, f"the market opens with {rules.market_size} plants")
        if not self.is_random:
            require(set(market) == set(self.lowest), f"the market opens with {self.lowest}")
            return
        require(set(market) <= self.plugs, "the market opens with plug cards")
        require(
            set(rules.opening_includes) <= set(market),
            f"the market opens with {list(rules.opening_includes)}",
        )


def _pile(card: Card) -> int:
    """A card's rank in a sorted deck. Those of one rank are shuffled together."""
    if isinstance(card, str) or card in opening.STEP3_PILE:
        return opening.STEP3_PILE.start
    return min(card, opening.STEP3_PILE.stop)
