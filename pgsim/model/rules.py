"""Every rule, defined once: its type, the values that it takes, and what it means."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Annotated as Rule
from typing import NamedTuple

from pgsim.model import forms, limits
from pgsim.model.forms import SWITCH, Form, by_players, cards, choice, integer, numbers, optional, subset
from pgsim.model.plant import PLANT_KINDS

PROMOS = (
    "flux",
    "transformer",
    "taxes",
    "theme-park",
    "supply-contract",
    "espionage",
    "warehouse",
    "shortage",
    "surplus",
)
TRUST_START_HOUSES = 6

_CITIES = integer(1, limits.MAX_ZONE_CITIES)
_PLANT = integer(1, limits.MAX_PLANT_NUMBER)
_PRICE = integer(1, limits.MAX_PRICE)
_PLACED = cards(limits.MAX_PLACED_CARDS)
_REMOVED = by_players(integer(0, limits.MAX_PLANTS))

Prices = Mapping[str, tuple[int, ...]]
Refill = Mapping[str, tuple[int, int, int]]


@dataclass(frozen=True)
class FuelMarket:
    """A second fuel market, which need not sell every fuel."""

    prices: Prices
    start_fuel: Mapping[str, int]
    refill: Refill


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The rules of a game for one player count. `pgsim list rules` says what each means.

    A rule with a default here needs none in the editions. It must leave older games as they were.
    """

    fuels: tuple[str, ...]  # the edition's four, in the order that breaks ties between them

    # Players and the board
    start_money: Rule[int, integer(0, limits.MAX_MONEY), "Elektro that each player starts with"]
    start_bonus: Rule[
        tuple[int, ...],
        numbers(0, limits.MAX_PLAYERS, -limits.MAX_MONEY, limits.MAX_MONEY),
        "Elektro added to start_money by place in the first order, first player first",
    ]
    regions: Rule[int, by_players(integer(1, limits.MAX_REGIONS)), "How many regions make the zone"]
    houses: Rule[int, _CITIES, "Houses that each player has"]
    house_costs: Rule[
        tuple[int, ...], numbers(3, 3, 0, 100), "Cost of a city's first, second and third house"
    ]
    plant_limit: Rule[int, by_players(integer(1, 6)), "Most plants that a player may keep"]
    payment: Rule[
        tuple[int, ...],
        numbers(1, limits.MAX_ZONE_CITIES + 1, 0, 1000, first=0),
        "Income for 0, 1, 2, ... cities powered; the last entry also pays for more",
    ]

    # Steps and the end
    step2_cities: Rule[int, by_players(_CITIES), "Cities that one player needs for Step 2 to begin"]
    end_cities: Rule[int, by_players(_CITIES), "Cities that one player needs for the game to end"]
    step2_replaced: Rule[bool, SWITCH, "The plant that leaves as Step 2 begins is replaced"]
    step2_in_bureaucracy: Rule[
        bool, SWITCH, "If Step 2's replacement is the Step 3 card, Step 3 waits for the next round"
    ]
    cities_break_ties: Rule[bool, SWITCH, "A tie on cities powered and on money goes to the most cities"]
    round_limit: Rule[int, integer(1, limits.MAX_ROUNDS), "Rounds after which a game stops as unfinished"]

    # Dealing the plants
    plants_out: Rule[tuple[int, ...], cards(limits.MAX_PLANT_NUMBER), "Plants that are left in the box"]
    opening_market: Rule[
        str, choice("fixed", "random"), "The first market is the lowest plants, or random plug cards"
    ]
    market_size: Rule[int, integer(4, limits.MAX_MARKET_SIZE), "Plants in the market before Step 3"]
    top_cards: Rule[tuple[int, ...], _PLACED, "Fixed opening: the top of the deck, top card first"]
    removed_fixed: Rule[int, _REMOVED, "Fixed opening: plants removed unseen"]
    highest_plug: Rule[int, _PLANT, "Random opening: plants up to this are plug cards, the rest socket cards"]
    opening_includes: Rule[
        tuple[int, ...], cards(limits.MAX_MARKET_SIZE), "Random opening: plug cards that are always in it"
    ]
    plug_on_top: Rule[bool, SWITCH, "Random opening: one more plug card goes on top of the deck"]
    under_top_card: Rule[tuple[int, ...], _PLACED, "Random opening: the plants just below that card"]
    removed_plugs: Rule[int, _REMOVED, "Random opening: plug cards removed unseen"]
    removed_sockets: Rule[int, _REMOVED, "Random opening: socket cards removed unseen"]
    never_removed: Rule[tuple[str, ...], subset(PLANT_KINDS), "Kinds of plant that are never removed unseen"]
    step2_cards: Rule[tuple[int, ...], _PLACED, "Plants held back, and put on the deck as Step 2 begins"]

    # The plant market
    discount_token: Rule[
        bool, SWITCH, "Each round bids on the lowest plant start at 1, and it leaves the game if unsold"
    ]
    discount_minimum: Rule[int, _PLANT, "The lowest bid for the discounted plant, up to its number"] = 1
    discount_share: Rule[
        int, integer(0, 100), "The discounted plant's lowest bid, in percent of its number"
    ] = 0
    discount_removal: Rule[bool, SWITCH, "The token removes its plant if unsold, and lower ones drawn"] = True
    culling: Rule[bool, SWITCH, "A plant numbered no higher than the most cities of any player leaves"]
    unsold_removal: Rule[bool, SWITCH, "In a round with no sale the lowest plant leaves"]
    fifth_eco_on_sale: Rule[bool, SWITCH, "An eco plant in the market's fifth place is on sale too"]
    smallest_leaves_each_round: Rule[
        bool, SWITCH, "In Steps 1 and 2 the market update first replaces the lowest plant"
    ]
    never_buried: Rule[tuple[str, ...], subset(PLANT_KINDS), "Kinds of plant that never go under the deck"]

    # Fuel
    tokens: Rule[Mapping[str, int], forms.TOKENS, "How many tokens of each fuel exist"]
    prices: Rule[Prices, forms.PRICES, "The price of each place in the fuel market, cheapest first"]
    start_fuel: Rule[Mapping[str, int], forms.TOKENS, "Tokens on sale at the start, on the dearest places"]
    refill: Rule[Refill, forms.REFILL, "Tokens added to the fuel market each round in Steps 1, 2 and 3"]
    hybrid: Rule[tuple[str, ...], forms.HYBRID, "The fuels that a hybrid plant burns"]
    north: Rule[
        FuelMarket | None, optional(forms.MARKET), "A second fuel market; a player buys in one each round"
    ]
    coal_storage: Rule[bool, SWITCH, "When the market has no coal, coal is sold from the supply"]
    coal_storage_price: Rule[int, _PRICE, "The price of coal from the supply"]
    nuclear_phase_out: Rule[bool, SWITCH, "Uranium is not refilled once phase_out_plant has been bought"]
    phase_out_plant: Rule[int, _PLANT, "The plant whose sale starts the nuclear phase-out"]
    nuclear_regions: Rule[
        tuple[str, ...] | None,
        optional(forms.REGIONS),
        "Only a player with a city in one of these may buy uranium or bid on its plants",
    ]
    garbage_rebate_city: Rule[
        str | None, optional(forms.CITY), "A player in this city pays 1 less for each garbage token"
    ]

    # Variants
    trust: Rule[bool, SWITCH, "With two players, the Trust takes plants, fuel and city spaces"]
    trust_houses: Rule[int, integer(TRUST_START_HOUSES, limits.MAX_ZONE_CITIES), "Houses that the Trust has"]
    beginner: Rule[bool, SWITCH, "The short game, played in Step 1 alone, to beginner_cities"]
    beginner_cities: Rule[int, _CITIES, "Cities that end the beginner game; nobody may have more"]
    promos: Rule[tuple[str, ...], subset(PROMOS), "The promo cards in play"]
    promo_minimum: Rule[int, _PRICE, "The lowest bid for a promo card that is auctioned"]


class Definition(NamedTuple):
    """The values that a rule takes, and its meaning in one line."""

    form: Form
    meaning: str


DEFINITIONS: Mapping[str, Definition] = {
    **{key: Definition(*hint.__metadata__) for key, hint in Rules.__annotations__.items() if key != "fuels"},
    # These two end up in Setup.plants.
    "plants": Definition(forms.DECK, "The deck of plants"),
    "plant_changes": Definition(forms.PLANT_CHANGES, "Plants that are changed or added"),
}
DEFAULTS = {rule.name: rule.default for rule in fields(Rules) if rule.default is not MISSING}
