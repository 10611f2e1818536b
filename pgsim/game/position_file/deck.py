"""A position's deck: what the file says of it, and samples of the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from pgsim.errors import InputError
from pgsim.game.codec import Codec, as_bits, members
from pgsim.game.names import PROMOS, STEP3
from pgsim.game.packing.cards import card_fields
from pgsim.game.position_file.fields import UNKNOWN_CARD, Fields, Raw
from pgsim.game.position_file.holdings import Places
from pgsim.game.position_file.usual_decks import GAMES, KnownDeck, UsualDecks, usual_decks
from pgsim.game.seen_cards import BACKS
from pgsim.loading import names
from pgsim.loading.values import as_list, split_numbers
from pgsim.words import count

DECK_RING = 128
UNKNOWN_BACK = -1


@dataclass(frozen=True)
class Deck:
    """What a file says, with None for what it leaves out. `pool` has the cards that it places nowhere."""

    codec: Codec
    stage: Raw
    on_top: list[int]
    top_card: int  # as the spy knows it, or 0
    top_is_plug: int
    cards_left: int | None
    buried: list[int] | None
    shuffled: list[int] | None
    gone: list[int] | None
    pool: list[int]

    @property
    def is_shuffled(self) -> bool:
        """Whether the Step 3 card has had the deck shuffled."""
        planned = self.codec.setup.rules.planned_market
        return bool(self.stage["step2_shuffles"] or (self.stage["step3_drawn"] and not planned))

    @property
    def has_step3_card(self) -> bool:
        """Whether that is in the deck."""
        is_out = self.stage["step3_drawn"] or STEP3 in members(self.stage["market"])
        return not (is_out or self.codec.setup.rules.beginner)

    def sampled(self) -> list[str]:
        """What is not known, in words."""
        missing = {
            "how many cards are left in the deck": self.cards_left is None
            and None in (self.gone, self.buried),
            "which cards are in it": self.is_shuffled and self.shuffled is None,
            "which plants are buried": self.buried is None,
            "which have left the game": self.gone is None and not self.is_shuffled,
        }
        return [words for words, is_missing in missing.items() if is_missing and self.pool]


def read_deck(file: Fields, stage: Raw, places: Places) -> Deck:
    """`places` has the cards that the rest of the file accounts for."""
    lists = {
        key: file.get(key, file.cards) if key in file else None for key in ("buried", "shuffled", "gone")
    }
    if stage["step3_drawn"] and not file.codec.setup.rules.planned_market and "shuffled" not in file:
        lists |= {"shuffled": lists["buried"], "buried": []}
    on_top = file.get("on_top", lambda typed: _known_places(file, typed), [])
    top, is_plug = file.get("top_card", lambda typed: _top_card(file, typed), (0, UNKNOWN_BACK))
    places = [*places, *((card, f"in `{key}`") for key, cards in lists.items() for card in cards or ())]
    places += [(card, "on top of the deck") for card in filter(None, on_top)]
    pool = _unplaced(file.codec, stage, places)
    if top and top not in [
        *pool,
        *(lists["shuffled"] or ()),
        *on_top[:1],
        *(lists["buried"] or ())[:1],
        STEP3,
    ]:
        raise InputError(f"top_card: {file.codec.cards[top]} is elsewhere")
    if "on_top" not in file and stage["round"] == 1:
        on_top = _as_stacked(file.codec, pool)
        pool = [card for card in pool if card not in on_top]
    cards_left = file.number("cards_left", len(on_top), STEP3 + len(PROMOS)) if "cards_left" in file else None
    return Deck(file.codec, stage, on_top, top, is_plug, cards_left, pool=pool, **lists)


def _known_places(file: Fields, typed: object) -> list[int]:
    return [0 if each == UNKNOWN_CARD else file.card(each) for each in as_list(split_numbers(typed))][:STEP3]


def _top_card(file: Fields, typed: object) -> tuple[int, int]:
    back = names.find(typed, BACKS)
    return (0, int(back == "plug")) if back else (file.card(typed), UNKNOWN_BACK)


def _unplaced(codec: Codec, stage: Raw, places: Places) -> list[int]:
    rules, found = codec.setup.rules, dict[int, str]()
    held_back = () if stage["step"] > 1 or stage["ban_lifted"] else rules.step2_cards
    box = [code for code, card in codec.cards.items() if card not in held_back]
    box = [code for code in box if code < STEP3 or codec.cards[code] in rules.promos]
    for card, place in places:
        name = f"{'plant ' * (card < STEP3)}{codec.cards[card]}"
        if card in found:
            raise InputError(
                f"{name} is both {found[card]} and {place}".replace(f"both {place} and", "twice")
            )
        if card not in box and (card, place) != (STEP3, "in the market"):
            raise InputError(f"{name} cannot be {place} at this point of a game by these rules")
        found[card] = place
    return [card for card in box if card not in found]


def _as_stacked(codec: Codec, pool: Sequence[int]) -> list[int]:
    """In round 1, the cards that the set-up has put on top, and that have not been drawn."""
    fields = card_fields(codec)
    stacked = fields["top_cards"]["cards"][: fields["top_cards"]["count"]]
    plugs_left = (
        len(set(pool).difference(stacked).intersection(members(fields["plugs"]))) - fields["removed_plugs"]
    )
    is_untouched = len(pool) + codec.setup.rules.market_size >= len(members(fields["box"]))
    above = plugs_left if fields["spare_plugs_on_top"] else fields["plugs_on_top"] * is_untouched
    left = [card for card in stacked if card in pool]
    return [0] * max(above, 0) + left if left else []


class DeckSampler:
    """Gives decks that fit a file. A card that it leaves out goes where it usually is by then."""

    def __init__(self, deck: Deck) -> None:
        self._deck, self._rules = deck, card_fields(deck.codec)
        self._plugs = set(members(self._rules["plugs"]))
        is_under = deck.has_step3_card and not deck.is_shuffled
        self._under = self._rules["cards_under_step3"] * is_under

    @cached_property
    def _usual(self) -> UsualDecks:
        stage = self._deck.stage
        return usual_decks(self._deck.codec.setup, stage["round"], stage["step"], bool(stage["step3_drawn"]))

    def sample(self, random: Random) -> tuple[Raw, int]:
        """The core's DeckPosition, and the plants that have been seen to leave the game."""
        deck, pool = self._deck, random.sample(self._deck.pool, len(self._deck.pool))
        sure = list(deck.shuffled or ())
        top = self._reserve_top(pool, sure)
        removed = self._remove(pool)
        to_come, to_bury = self._counts(random, len(pool), len(sure) + len(top))
        buried = (
            deck.buried if deck.buried is not None else self._take(random, pool, to_bury, self._if_buried)
        )
        drawn = top + self._take(random, pool, to_come, self._if_to_come)
        is_open = not deck.is_shuffled
        gone = [*(deck.gone or ()), *pool, *(() if is_open else removed)]
        unseen = sure + drawn + removed * is_open
        return self._laid_out(unseen, len(sure + drawn), buried), as_bits(
            card for card in gone if card < STEP3
        )

    def _reserve_top(self, pool: list[int], sure: Sequence[int]) -> list[int]:
        """Take a card that fits what is known of the top one, so that the deck has one."""
        deck = self._deck
        if deck.on_top[:1] not in ([], [0]) or deck.cards_left == 0 or deck.top_card == STEP3:
            return []
        if not deck.top_card and (deck.top_is_plug == UNKNOWN_BACK or not self._plugs):
            return []

        def fits(card: int) -> bool:
            return card == deck.top_card if deck.top_card else (card in self._plugs) == deck.top_is_plug

        if any(map(fits, sure)):
            return []
        kept_last = sorted(filter(fits, pool), key=members(self._rules["removable"]).__contains__)
        if not kept_last:
            raise InputError("top_card: no such card can be left in the deck")
        pool.remove(kept_last[0])
        return kept_last[:1]

    def _remove(self, pool: list[int]) -> list[int]:
        """Take those that the set-up removed unseen. After a shuffle the file may list them as gone."""
        removable, removed = members(self._rules["removable"]), []
        for is_plug, key, kind in (True, "removed_plugs", "plug card"), (False, "removed_others", "plant"):
            found = [card for card in pool if card in removable and (card in self._plugs) == is_plug]
            if len(found) < self._rules[key] and not self._deck.is_shuffled:
                raise InputError(
                    f"the set-up removes {count(self._rules[key], kind)} unseen, but the file leaves only "
                    f"{len(found)} that it can have removed"
                )
            removed += found[: self._rules[key]]
        pool[:] = [card for card in pool if card not in removed]
        return removed

    def _counts(self, random: Random, pool: int, in_deck: int) -> tuple[int, int]:
        """How many of the pool are still to come, beside those `in_deck` already, and how many are buried."""
        deck = self._deck
        if deck.cards_left is None and deck.is_shuffled and deck.shuffled is not None:
            return 0, 0
        usual = random.choice(self._usual.decks) if deck.sampled() else KnownDeck([], 0, [])
        to_bury = min(len(usual.buried), pool) if deck.buried is None else 0
        fixed = sum(map(bool, deck.on_top)) + in_deck - self._under
        if deck.cards_left is None:
            usually = pool if deck.gone is not None and not deck.is_shuffled else usual.cards_left - fixed
            least = len(deck.on_top) - fixed
            to_come = min(max(min(usually, pool - to_bury), least, 0), pool)
            return to_come, min(to_bury, pool - to_come)
        to_come = deck.cards_left - fixed
        is_all_known = None not in (deck.gone, deck.buried) and not deck.is_shuffled
        if not 0 <= to_come <= pool or (is_all_known and to_come < pool):
            most = f"{pool + fixed}" if is_all_known else f"{max(fixed, 0)} to {pool + fixed}"
            raise InputError(f"cards_left is {deck.cards_left}, but the file's other cards leave {most}")
        is_rest_buried = deck.gone is not None and not deck.is_shuffled
        return to_come, pool - to_come if is_rest_buried else min(to_bury, pool - to_come)

    def _if_buried(self, card: int) -> float:
        return (self._usual.buried[card] + 0.5) * (card < STEP3) or 1e-9

    def _if_to_come(self, card: int) -> float:
        """A sorted deck is drawn from the top, whatever other games did."""
        if self._rules["step3_shuffled_in"] and not self._deck.is_shuffled and card < STEP3:
            return float(100 ** (self._rules["plant"][card]["tier"] - STEP3 + 4))
        if self._deck.gone is not None:
            return 1
        usual = self._usual
        return (usual.to_come[card] + 0.5) / (GAMES - usual.to_come[card] - usual.buried[card] + 0.5)

    def _take(
        self, random: Random, pool: list[int], number: int, weight: Callable[[int], float]
    ) -> list[int]:
        """Take so many cards from the pool, each by its weight."""
        if 0 < number < len(pool):
            pool.sort(key=lambda card: random.expovariate(1) / weight(card))
        taken, pool[:] = pool[:number], pool[number:]
        return taken

    def _laid_out(self, unseen: Sequence[int], unknown: int, buried: Sequence[int]) -> dict[str, Any]:
        deck, rules = self._deck, self._rules
        is_shuffled_in = deck.has_step3_card and rules["step3_shuffled_in"] and not deck.is_shuffled
        above = unknown - self._under - deck.on_top.count(0)
        if above < 0:
            raise InputError("the file leaves too few cards for the deck")
        step3 = [0 if is_shuffled_in else STEP3] * deck.has_step3_card
        known = [*deck.on_top, *[0] * above, *step3, *[0] * self._under, *buried]
        plants = as_bits(card for card in unseen if card < STEP3)
        return {
            "size": len(known),
            "known": [*known, *[0] * DECK_RING][:DECK_RING],
            "unseen": plants | is_shuffled_in << STEP3,
            "maybe_removed": 0 if deck.is_shuffled else rules["removable"],
            "unseen_promos": as_bits(card - STEP3 - 1 for card in unseen if card > STEP3),
            "arranged": rules["arranged"] and not deck.is_shuffled,
            "top_is_plug": deck.top_is_plug if self._plugs else 0,
            "spied": deck.top_card,
        }
