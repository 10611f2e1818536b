"""The values of a position file, each read into the core's numbers, and a note of those that it lacks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from pgsim.errors import IllegalMove, InputError
from pgsim.game.codec import Codec
from pgsim.game.names import STEP3
from pgsim.loading import names
from pgsim.loading.readers import name_list
from pgsim.loading.values import as_list, as_table, error_context, flag, parse_int, split_numbers
from pgsim.model.limits import MAX_PLANT_NUMBER, MAX_TOKENS

Value = TypeVar("Value")
Raw = dict[str, Any]  # a Position of core/rules/position.pxd, or a part of one

FORMAT = 1
# fmt: off
KEYS = (
    "format", "board", "players", "the_trust", "round", "step", "phase", "order", "done", "turn",
    "market", "discounted", "auction", "scrapping", "plant_sold", "first_pass_made", "discount_unsold",
    "fuel", "north_fuel", "slid", "north_slid", "uranium_ended", "houses_built", "taxes_due", "spy",
    "cards_left", "top_card", "on_top", "buried", "shuffled", "gone", "step2_card_drawn", "step3_card_drawn",
)
PLAYER_KEYS = (
    "name", "money", "plants", "stock", "cities", "promos", "transformer", "has_second_network", "bought_in",
    "powered",
)
# fmt: on
TRUST_KEYS = ("plants", "cities", "stock", "waits")
AUCTION_KEYS = ("plant", "bid", "leader", "bidders", "turn", "then")
UNKNOWN_CARD = "?"


class Fields:
    """One table of the file. `assumed` gathers, for all of them, what was worked out in place of a key."""

    def __init__(
        self, typed: Mapping[str, Any], codec: Codec, seats: Sequence[str], assumed: list[str]
    ) -> None:
        self._typed, self.codec, self.names, self.assumed = typed, codec, seats, assumed

    def __contains__(self, key: str) -> bool:
        return key in self._typed

    def inner(self, typed: object, allowed: Iterable[str]) -> "Fields":
        """A table within this one."""
        return Fields(names.match_keys(as_table(typed, "it"), allowed), self.codec, self.names, self.assumed)

    def without(self, *keys: str) -> "Fields":
        """For a trial reading, which tells the user nothing."""
        return Fields({k: v for k, v in self._typed.items() if k not in keys}, self.codec, self.names, [])

    def get(self, key: str, read: Callable[[Any], Value], default: object = None, note: str = "") -> Value:
        """A key's value. Without a default the key is needed. `note` tells the user of the default."""
        if key in self._typed:
            with _at(key):
                return read(self._typed[key])
        if default is None:
            raise InputError(f"{key} is missing")
        if note:
            self.assumed.append(f"{key}: {note}")
        return cast(Value, default)

    def number(self, key: str, low: int, high: int, default: int | None = None, note: str = "") -> int:
        """A whole number."""
        return self.get(key, lambda typed: parse_int(typed, "it", low, high), default, note)

    def switch(self, key: str, default: bool = False, note: str = "") -> bool:
        """True or false."""
        return self.get(key, lambda typed: flag(typed, "it"), default, note)

    def card(self, typed: object) -> int:
        """A plant, the Step 3 card or a promo card."""
        if isinstance(typed, str) and typed.strip()[:1].isalpha():
            return self.codec.code(typed)
        return self.codec.code(parse_int(typed, "a plant", 1, MAX_PLANT_NUMBER))

    def cards(self, typed: object) -> list[int]:
        """Some cards, in the order given."""
        return [self.card(each) for each in as_list(split_numbers(typed))]

    def plants(self, typed: object) -> list[int]:
        """Some cards, which must be plants."""
        return [self.codec.code(self.codec.plant(self.codec.cards[card])) for card in self.cards(typed)]

    def plant(self, typed: object) -> int:
        """One plant, or 0 for false."""
        if names.is_off(typed):
            return 0
        if (card := self.card(typed)) >= STEP3:
            raise InputError(f"{self.codec.cards[card]} is not a plant")
        return card

    def cities(self, typed: object) -> list[int]:
        """Some cities of the zone, each once."""
        board, zone = self.codec.setup.board, self.codec.cities[0]
        found = [names.match(city, board.cities, "city") for city in name_list(typed)]
        for city in found:
            if city not in zone or found.count(city) > 1:
                raise InputError(f"{city} is {'listed twice' if city in zone else 'outside the zone'}")
        return list(map(zone.index, found))

    def counts(self, typed: object) -> dict[str, int]:
        """A number for some fuels."""
        given = names.match_keys(as_table(typed, "it"), self.codec.setup.rules.fuels, "fuel")
        return {fuel: parse_int(count, fuel, 0, MAX_TOKENS) for fuel, count in given.items()}

    def tokens(self, typed: object) -> int:
        """The same as the core's word of tokens."""
        return self.codec.tokens(self.counts(typed))

    def seat(self, typed: object) -> int:
        """A player, by name or by seat."""
        if type(typed) is int and not names.find(str(typed), self.names):
            return parse_int(typed, "a seat", 0, len(self.names) - 1)
        return self.names.index(names.match(str(typed), self.names, "player"))

    def seats(self, typed: object) -> list[int]:
        """Some players, each once."""
        found = [self.seat(each) for each in (name_list(typed) if isinstance(typed, str) else as_list(typed))]
        if twice := [seat for seat in found if found.count(seat) > 1]:
            raise InputError(f"{self.names[twice[0]]} is listed twice")
        return found


@contextmanager
def _at(key: str) -> Iterator[None]:
    with error_context(key):
        try:
            yield
        except IllegalMove as fault:
            raise InputError(str(fault)) from None
