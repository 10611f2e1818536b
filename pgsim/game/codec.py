"""Translates between the game's names and the core's numbers: cards, fuels, cities and moves."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any

from pgsim.errors import IllegalMove
from pgsim.game.names import PASS, PROMOS, SECOND_NETWORK, STEP3, Decision
from pgsim.loading import names
from pgsim.loading.values import short_repr
from pgsim.model.board import zone_cities
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import FLUX, Card, Plant
from pgsim.model.setup import Setup

RawMove = tuple[int, int, int]  # the core's Move: what, bid, tokens

MOST_TOKENS = 127  # in one word of tokens; far more than any rack holds
MOST_BID = 2**30

# The verbs that answer each decision, with the numbers of arguments that each may have.
VERBS: dict[Decision, dict[str, tuple[int, ...]]] = {
    Decision.PLACE_TRUST: {"trust": (1,)},
    Decision.OFFER: {"offer": (2,), "pass": (0,)},
    Decision.BID: {"bid": (1,), "pass": (0,)},
    Decision.SCRAP: {"scrap": (2,)},
    Decision.ATTACH: {"attach": (1,)},
    Decision.BUY: {"buy": (1, 2)},
    Decision.BUILD: {"build": (1, 2), "pass": (0,)},
    Decision.FIRE: {"fire": (2,)},
    Decision.SELL: {"sell": (1,)},
}


def members(bits: int) -> list[int]:
    """The members of a set that the core keeps as bits, ascending."""
    found = []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found


def as_bits(numbers: Iterable[int]) -> int:
    """The reverse of `members`."""
    return sum({1 << number for number in numbers})


def whole_number(value: object) -> int:
    """An amount in a move, held within the core's range."""
    if type(value) is int and -MOST_BID <= value <= MOST_BID:  # the usual case, kept quick for house rules
        return value
    if isinstance(value, bool) or not isinstance(value, int | Integral):
        raise IllegalMove(f"{short_repr(value)} is not a whole number")
    return max(-MOST_BID, min(int(value), MOST_BID))


class Codec:
    """The names of one set-up. Its plants are those of the first zone; `in_zone` has any other's."""

    def __init__(self, setup: Setup, zone: int = 0) -> None:
        rules = setup.rules
        self.setup = setup
        self.fuels = (*rules.hybrid, *(fuel for fuel in rules.fuels if fuel not in rules.hybrid))
        deck = [*setup.plants_in(setup.zones[zone]), *[FLUX] * ("flux" in rules.promos)]
        self.plants = dict(enumerate(sorted(deck, key=lambda plant: (plant.number, plant is FLUX)), 1))
        self.cards: dict[int, Card] = {code: plant.card for code, plant in self.plants.items()}
        self.cards |= dict(enumerate(("step3", *PROMOS), STEP3))
        self.codes = {card: code for code, card in self.cards.items()}
        self.cities = [zone_cities(setup.board, regions) for regions in setup.zones]
        self._by_plants = {setup.plants_in(setup.zones[zone]): self}

    def in_zone(self, zone: int) -> "Codec":
        """The same names, with the plants as they are in that zone. Zones with like plants share one."""
        if not self.setup.rules.regional_plants:
            return self
        plants = self.setup.plants_in(self.setup.zones[zone])
        if plants not in self._by_plants:
            self._by_plants[plants] = Codec(self.setup, zone)
        return self._by_plants[plants]

    def code(self, card: object) -> int:
        """The core's number for a card or a Plant."""
        if isinstance(card, Plant):
            card = card.card
        key = (
            names.find(card, ("step3", "flux", *PROMOS)) if isinstance(card, str) else whole_number(card)
        ) or 0
        if key not in self.codes:
            raise IllegalMove(f"there is no card {short_repr(card)} in this game")
        return self.codes[key]

    def plant(self, card: object) -> Plant:
        """The plant that a card or a number stands for."""
        if (code := self.code(card)) not in self.plants:
            raise IllegalMove(f"{short_repr(card)} is not a plant")
        return self.plants[code]

    def plants_among(self, codes: Iterable[int]) -> tuple[Plant, ...]:
        """The plants among some cards or slots."""
        return tuple([self.plants[code] for code in codes if 0 < code < STEP3])

    def cities_in(self, zone: int, bits: int) -> tuple[str, ...]:
        """The names of a set of cities."""
        return tuple([self.cities[zone][city] for city in members(bits)])

    def city(self, zone: int, name: object) -> int:
        """The core's number for a city."""
        cities = self.cities[zone]
        if (found := names.find(name, cities)) is None:
            raise IllegalMove(f"there is no city {short_repr(name)} in the zone")
        return cities.index(found)

    def site(self, zone: int, name: object, new: object = None) -> int:
        """The core's number for a house in a city, which starts the second network if it is "new"."""
        if new is not None and names.find(new, ("new",)) is None:
            raise IllegalMove(f'only "new" may follow the city, not {short_repr(new)}')
        return self.city(zone, name) + SECOND_NETWORK * (new is not None)

    def sites(self, zone: int, houses: Iterable[object]) -> list[int]:
        """The same for a player's houses: each a city, or a city and "new"."""
        pairs = [
            house if isinstance(house, list | tuple) and len(house) == 2 else [house] for house in houses
        ]
        return [self.site(zone, *pair) for pair in pairs]

    def site_names(self, zone: int, site: int) -> list[str]:
        """The reverse of `site`."""
        return [self.cities[zone][site % SECOND_NETWORK], *["new"] * (site >= SECOND_NETWORK)]

    def mine_set(self, mines: object) -> int:
        """Some mines, as bits."""
        if not isinstance(mines, list | tuple | set | frozenset):
            raise IllegalMove(f"{short_repr(mines)} is not a list of mines")
        chosen = [self.code(self.plant(mine)) for mine in mines]
        if len(set(chosen)) < len(chosen):
            raise IllegalMove("a mine sells twice")
        return as_bits(chosen)

    def fuel(self, name: object) -> int:
        """The core's number for a fuel."""
        if (fuel := names.find(name, self.fuels)) is None:
            raise IllegalMove(f"there is no fuel {short_repr(name)} in this game")
        return self.fuels.index(fuel)

    def pack(self, counts: Sequence[int]) -> int:
        """The word of tokens with these counts of the four fuels, as tokens.pxd lays it out."""
        return sum(count << 8 * byte for byte, count in enumerate((*counts, sum(counts[:2]), sum(counts))))

    def tokens(self, named: object) -> int:
        """The word of tokens for a table of counts by fuel."""
        if not isinstance(named, Mapping):
            raise IllegalMove(f"{short_repr(named)} is not a table of tokens by fuel")
        counts = [0] * len(self.fuels)
        for name, typed in named.items():
            count = whole_number(typed)
            if count < 0:
                raise IllegalMove("a number of tokens cannot be negative")
            counts[self.fuel(name)] += count
        if sum(counts) > MOST_TOKENS:
            raise IllegalMove("no player can hold that many tokens")
        return self.pack(counts)

    def counts(self, tokens: int) -> dict[str, int]:
        """Every fuel's count in a word of tokens, in the rules' order."""
        return {fuel: tokens >> 8 * self.fuels.index(fuel) & 255 for fuel in self.setup.rules.fuels}

    def held(self, tokens: int) -> dict[str, int]:
        """The same, without the fuels of which there are none."""
        return {fuel: count for fuel, count in self.counts(tokens).items() if count}

    @cached_property
    def frozen_held(self) -> Callable[[int], Mapping[str, int]]:
        """`held`, read-only and remembered: a house rule may ask for every seat's in every round."""
        return lru_cache(maxsize=1024)(lambda tokens: FrozenDict(self.held(tokens)))

    def slot(self, slots: Sequence[int], plant: object) -> int:
        """Where a player keeps a plant."""
        if (code := self.code(plant)) not in slots:
            raise IllegalMove(f"plant {self.cards[code]} is not on this player's rack")
        return slots.index(code)

    def check_scrap(self, plant: object, bought: int) -> None:
        """Refuse the plant that waits for a place on the rack."""
        if self.code(plant) == bought:
            raise IllegalMove("the plant just bought may not be scrapped")

    def slot_set(self, slots: Sequence[int], plants: object) -> int:
        """Where a player keeps some plants, as bits."""
        if not isinstance(plants, list | tuple | set | frozenset):
            raise IllegalMove(f"{short_repr(plants)} is not a list of plants")
        chosen = [self.slot(slots, plant) for plant in plants]
        if len(set(chosen)) < len(chosen):
            raise IllegalMove("a plant is fired twice")
        return as_bits(chosen)

    def encode(self, verb: str, arguments: Sequence[Any], zone: int, slots: Sequence[int]) -> RawMove:
        """The core's form of a record's move, by a player whose rack is `slots`."""
        match verb:
            case "trust" | "build":
                return self.site(zone, *arguments), 0, 0
            case "sell":
                return 0, 0, self.mine_set(arguments[0])
            case "offer":
                return self.code(self.plant(arguments[0])), whole_number(arguments[1]), 0
            case "bid":
                return 0, whole_number(arguments[0]), 0
            case "scrap":
                return self.slot(slots, arguments[0]), 0, self.tokens(arguments[1])
            case "attach":
                return self.slot(slots, arguments[0]), 0, 0
            case "buy":
                return _side(*arguments[1:]), 0, self.tokens(arguments[0])
            case "fire":
                return self.slot_set(slots, arguments[0]), 0, self.tokens(arguments[1])
        return PASS, 0, 0

    def decode(self, decision: int, move: RawMove, zone: int, slots: Sequence[int]) -> list[Any]:
        """The reverse of `encode`: the verb and its arguments."""
        what, bid, tokens = move
        if what == PASS:
            return ["pass"]
        match decision:
            case Decision.OFFER:
                return ["offer", self.cards[what], bid]
            case Decision.BID:
                return ["bid", bid]
            case Decision.SCRAP:
                return ["scrap", self.cards[slots[what]], self.held(tokens)]
            case Decision.ATTACH:
                return ["attach", self.cards[slots[what]]]
            case Decision.BUY:
                return ["buy", self.held(tokens), *["north"] * what]
            case Decision.FIRE:
                return ["fire", [self.cards[slots[s]] for s in members(what) if slots[s]], self.held(tokens)]
            case Decision.SELL:
                return ["sell", [self.cards[mine] for mine in members(tokens)]]
        return ["build" if decision == Decision.BUILD else "trust", *self.site_names(zone, what)]


def _side(name: object = "south") -> int:
    side = names.find(name, ("south", "north"))
    if side is None:
        raise IllegalMove(f"there is no fuel market {short_repr(name)}")
    return int(side == "north")
