"""What one seat may know of a game, read-only. No hidden card is in it, or reachable from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pgsim.core.engine import TableSnapshot
from pgsim.errors import IllegalMove
from pgsim.game.codec import Codec, members
from pgsim.game.names import PHASES, PROMOS, SECOND_NETWORK, Decision
from pgsim.game.packing import cards
from pgsim.game.view_text import describe_view
from pgsim.model.board import Board
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import Card, Plant
from pgsim.model.rules import Rules

House = str | tuple[str, str]  # a city, or a city and "new" for the start of the second network


@dataclass(frozen=True, repr=False)
class Company:
    """What one seat has. All of it is public. Names are slow to look up, so each waits until it is read."""

    seat: int
    _raw: Mapping[str, Any] = field(hash=False)
    _zone: int
    _codec: Codec = field(compare=False)

    def __repr__(self) -> str:
        plants = [plant.card for plant in self.plants]
        return f"<Company of seat {self.seat}: {self.money} Elektro, {self.cities} cities, plants {plants}>"

    @property
    def money(self) -> int:
        """Its Elektro."""
        return int(self._raw["money"])

    @property
    def cities(self) -> int:
        """How many cities it has, the theme park included."""
        return int(self._raw["cities"])

    @property
    def network(self) -> tuple[str, ...]:
        """Its cities on the board."""
        return self._codec.cities_in(self._zone, self._raw["network"])

    @property
    def has_second_network(self) -> bool:
        """Whether it has started its second network."""
        return bool(self._raw["started_twice"])

    @property
    def plants(self) -> tuple[Plant, ...]:
        """Its plants, ascending. Mines are not among them."""
        return self._codec.plants_among(self._raw["slots"])

    @property
    def mines(self) -> tuple[Plant, ...]:
        """Its uranium mines, ascending."""
        return self._codec.plants_among(members(self._raw["mines"]))

    @property
    def plants_and_mines(self) -> tuple[Plant, ...]:
        """Both together, ascending."""
        return self._codec.plants_among(sorted([*self._raw["slots"], *members(self._raw["mines"])]))

    @property
    def stock(self) -> Mapping[str, int]:
        """Its tokens, by fuel. Fuels with none are left out."""
        return self._codec.frozen_held(self._raw["stock"])

    @property
    def capacity(self) -> int:
        """The cities that its plants could power."""
        return int(self._raw["capacity"])

    @property
    def fuelled(self) -> int:
        """The most that its stock lets them power."""
        return int(self._raw["fuelled"])

    @property
    def powered(self) -> int:
        """The cities that it was paid for at its last firing."""
        return int(self._raw["powered"])

    @property
    def burned(self) -> Mapping[str, int]:
        """The tokens that it burned then, by fuel. Fuels with none are left out."""
        return self._codec.frozen_held(self._raw["burned"])

    @property
    def promos(self) -> tuple[str, ...]:
        """The promo cards that it has bought."""
        return tuple(PROMOS[promo] for promo in members(self._raw["promos"]))

    @property
    def boosted(self) -> Plant | None:
        """The plant with the transformer."""
        return self._codec.plants.get(self._raw["boosted"])


@dataclass(frozen=True)
class Auction:
    """The bidding that is under way."""

    card: Card
    price: int  # the standing bid
    leader: int | None
    bidders: tuple[int, ...]  # the seats that have not dropped out


class View:
    """A game as one seat sees it. It is a snapshot: it does not change as the game goes on."""

    _snapshot: TableSnapshot
    _codec: Codec

    def __init__(self, snapshot: TableSnapshot, codec: Codec) -> None:
        vars(self).update(_snapshot=snapshot)
        regional = codec.setup.rules.regional_plants
        vars(self).update(_codec=codec.in_zone(self._facts["zone"]) if regional else codec)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a view is read-only")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __repr__(self) -> str:
        return f"<View of seat {self.seat} in round {self.round}, {self.phase}>"

    def __str__(self) -> str:
        return describe_view(self, self._facts["decision"], self._facts["actor"])

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return self._snapshot.facts()

    @property
    def rules(self) -> Rules:
        """Every rule, by the name that a study file gives it."""
        return self._codec.setup.rules

    @property
    def board(self) -> Board:
        """The whole board: `regions` and `links`."""
        return self._codec.setup.board

    @property
    def zone(self) -> tuple[str, ...]:
        """The regions in play."""
        zone: int = self._facts["zone"]
        return self._codec.setup.zones[zone]

    @property
    def seat(self) -> int:
        """The seat that looks."""
        return int(self._facts["seat"])

    @property
    def round(self) -> int:
        """The round, from 1."""
        return int(self._facts["round"])

    @property
    def step(self) -> int:
        """The Step, 1 to 3."""
        return int(self._facts["step"])

    @property
    def phase(self) -> str:
        """One of auction, fuel, building and bureaucracy."""
        return PHASES[int(self._facts["phase"])]

    @property
    def order(self) -> tuple[int, ...]:
        """The seats in player order."""
        return tuple(self._facts["order"])

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seats still in the auction, or still to buy or fire; in building, those after the builder."""
        return tuple(members(self._facts["waiting"]))

    @property
    def me(self) -> Company:
        """This seat's company."""
        return self._company(self.seat)

    @cached_property
    def companies(self) -> tuple[Company, ...]:
        """Every company, by seat."""
        return tuple(map(self._company, range(self._codec.setup.players)))

    @property
    def rivals(self) -> tuple[Company, ...]:
        """The other companies."""
        return tuple(company for company in self.companies if company.seat != self.seat)

    @property
    def market(self) -> tuple[Plant, ...]:
        """The plants of the market, ascending, the future ones included."""
        return self._codec.plants_among(members(self._facts["market"]))

    @property
    def on_sale(self) -> tuple[Plant, ...]:
        """The plants that can be offered."""
        return self._codec.plants_among(members(self._facts["on_sale"]))

    @property
    def affordable(self) -> tuple[Plant, ...]:
        """The plants on sale that this seat may bid on and can pay for."""
        allowed = [plant for plant in self.on_sale if self._snapshot.may_bid(self._codec.code(plant))]
        return tuple(plant for plant in allowed if self.minimum_bid(plant) <= self.me.money)

    @property
    def discounted(self) -> Plant | None:
        """The plant under the discount token."""
        return self._codec.plants.get(self._facts["discounted"])

    def minimum_bid(self, plant: Plant | int) -> int:
        """A plant's number, or less under the discount token."""
        return self._snapshot.minimum_bid(self._codec.code(self._codec.plant(plant)))

    def burns(self, plant: Plant | int) -> int:
        """The tokens that firing a plant takes: those printed on it, and any `extra_burn`."""
        return cards.burns(self.rules, self._codec.plant(plant))

    @property
    def auction(self) -> Auction | None:
        """The bidding under way, if any."""
        if self._facts["decision"] != Decision.BID:
            return None
        lot = self._snapshot.lot()
        leader = lot["leader"] if lot["leader"] >= 0 else None
        return Auction(self._codec.cards[lot["card"]], lot["price"], leader, tuple(members(lot["bidders"])))

    @property
    def fuel(self) -> Mapping[str, int]:
        """The tokens on sale, by fuel; where there are two markets, in the south."""
        return FrozenDict(self._codec.counts(self._facts["fuel"][0]))

    @property
    def north_fuel(self) -> Mapping[str, int] | None:
        """The tokens on sale in the north, where there are two markets."""
        counts, north = self._codec.counts(self._facts["fuel"][1]), self.rules.north
        return FrozenDict({fuel: counts[fuel] for fuel in north.start_fuel}) if north else None

    @property
    def supply(self) -> Mapping[str, int]:
        """The tokens that are neither on sale nor held."""
        return FrozenDict(self._codec.counts(self._facts["supply"]))

    def fuel_cost(self, tokens: Mapping[str, int], north: bool = False) -> int | None:
        """What these tokens would cost this seat. None if they are not on sale to it, or would not fit."""
        return self._snapshot.fuel_cost(self._codec.tokens(tokens), north)

    def fuel_price(self, fuel: str, north: bool = False) -> int | None:
        """The price printed under a fuel's cheapest token, whoever may buy it. None if there is no token."""
        return self._snapshot.token_price(self._codec.fuel(fuel), north) or None

    @property
    def mine_price(self) -> int:
        """What a mine would earn now for each city printed on it; 0 where there are no mines."""
        return self._snapshot.mine_price() if self.rules.uranium_mines else 0

    def house_costs(self, after: Iterable[House] = ()) -> dict[str, int]:
        """The cost of each city that is open to this seat, once it has built in those of `after`."""
        return self._site_costs(after, second=False)

    def second_network_costs(self, after: Iterable[House] = ()) -> dict[str, int]:
        """The same for the cities in which it could start its second network, with the fee."""
        return self._site_costs(after, second=True)

    @property
    def houses_built(self) -> int:
        """How many houses the players have built in this round, which may cause an outage."""
        return int(self._facts["houses_built"])

    @property
    def deck(self) -> tuple[Card | None, ...]:
        """The deck, top first: the cards that this seat knows, and None for the others."""
        known = self._snapshot.deck()["known"]
        if self._facts["spied"]:
            known[0] = self._facts["spied"]
        return tuple(map(self._codec.cards.get, known))

    @property
    def top_is_plug(self) -> bool:
        """Whether the back of the top card shows a plug."""
        return bool(self._snapshot.deck()["top_is_plug"])

    @property
    def unseen(self) -> tuple[Plant, ...]:
        """The plants that are in an unknown place of the deck, or were removed at the set-up."""
        return self._codec.plants_among(members(self._snapshot.deck()["unseen"]))

    @property
    def step2_card_drawn(self) -> bool:
        """With `step2_by_card`, whether the Step 3 card has been drawn for Step 2."""
        return bool(self._facts["step2_card_drawn"])

    @property
    def spy(self) -> int | None:
        """The seat that holds espionage."""
        return self._facts["spy"] if self._facts["spy"] >= 0 else None

    @property
    def taxes_due(self) -> bool:
        """Whether taxes will be paid before the next firing."""
        return bool(self._facts["taxes_due"])

    @property
    def uranium_ended(self) -> bool:
        """Whether the nuclear phase-out has begun."""
        return bool(self._facts["uranium_ended"])

    @property
    def trust_plants(self) -> tuple[Plant, ...]:
        """The Trust's plants."""
        return self._codec.plants_among(self._snapshot.trust()["plants"])

    @property
    def trust_network(self) -> tuple[str, ...]:
        """The Trust's cities."""
        return self._codec.cities_in(self._facts["zone"], self._snapshot.trust()["network"])

    @property
    def trust_sites(self) -> tuple[str, ...]:
        """Where one of the Trust's starting houses may go."""
        return self._codec.cities_in(self._facts["zone"], self._snapshot.trust_sites())

    def _site_costs(self, after: Iterable[House], second: bool) -> dict[str, int]:
        zone = self._facts["zone"]
        built = self._codec.sites(zone, after)
        if objection := self._snapshot.objection_to_houses(built):
            raise IllegalMove(objection)
        return {
            self._codec.cities[zone][site % SECOND_NETWORK]: cost
            for site, cost in self._snapshot.house_costs(built).items()
            if (site >= SECOND_NETWORK) == second
        }

    def _company(self, seat: int) -> Company:
        return Company(seat, self._snapshot.company(seat), self._facts["zone"], self._codec)
