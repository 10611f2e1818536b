"""Every rule, defined once: its type, the values that it takes, and what it means."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Annotated as Rule
from typing import Any, NamedTuple

from pgsim.model import forms, limits
from pgsim.model.forms import SWITCH, Form, by_players, cards, choice, integer, numbers, optional, subset
from pgsim.model.frozen import FrozenDict
from pgsim.model.plant import FUELS, PLANT_KINDS, Plant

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
_MARKET = by_players(integer(0, limits.MAX_MARKET_SIZE))
_ROUND = integer(0, limits.MAX_ROUNDS)
_EMPTY: Mapping[Any, Any] = FrozenDict()

Prices = Mapping[str, tuple[int, ...]]
Refill = Mapping[str, tuple[int, int, int]]
Spaces = tuple[tuple[int, ...], ...]  # for each Step, the costs of a city's spaces that open in it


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
        tuple[int, ...],
        numbers(3, 3, 0, limits.MAX_HOUSE_COST),
        "Cost of a city's first, second and third house",
    ]
    plant_limit: Rule[int, by_players(integer(1, 6)), "Most plants that a player may keep"]
    payment: Rule[
        tuple[int, ...],
        numbers(1, limits.MAX_ZONE_CITIES + 1, 0, 1000, first=0),
        "Income for 0, 1, 2, ... cities powered; the last entry also pays for more",
    ]
    place_income: Rule[
        tuple[int, ...],
        numbers(0, limits.MAX_PLAYERS, -1000, 1000),
        "Elektro paid each round by place in the order, first player first",
    ] = ()
    outage_penalty: Rule[
        int, integer(0, 100), "Pay lost for each city in a round with over two houses built a player"
    ] = 0
    must_power: Rule[bool, SWITCH, "A player has to power as many cities as possible"] = False
    order_by: Rule[
        str,
        choice("cities", "money", "capacity", "fixed"),
        "What ranks the players; fixed keeps the first order",
    ] = "cities"
    order_after_auction: Rule[
        bool, SWITCH, "The order is worked out after each auction phase, not before"
    ] = False

    # Building
    city_spaces: Rule[
        Mapping[str, Spaces], forms.CITY_SPACES, "Cities with their own spaces, in place of house_costs"
    ] = _EMPTY
    start_cities: Rule[
        tuple[str, ...] | None, optional(forms.CITIES), "The only cities in which a network may start"
    ] = None
    second_network: Rule[
        int | None, optional(integer(0, 100)), "The fee for which a player may start one more network"
    ] = None
    route_cap: Rule[
        int | None,
        optional(integer(0, limits.MAX_ROUTE_COST)),
        "The most that a route costs, also to a city that no link reaches",
    ] = None

    # Steps and the end
    step2_cities: Rule[int, by_players(_CITIES), "Cities that one player needs for Step 2 to begin"]
    end_cities: Rule[int, by_players(_CITIES), "Cities that one player needs for the game to end"]
    step2_by_card: Rule[bool, SWITCH, "Step 2 begins when the Step 3 card is first drawn, not by cities"] = (
        False
    )
    step2_by_round: Rule[int, _ROUND, "Step 2 begins in this round at the latest; 0 for no such round"] = 0
    end_by_round: Rule[int, _ROUND, "The game ends in this round at the latest; 0 for no such round"] = 0
    full_zone: Rule[bool, SWITCH, "A zone with no space left begins Step 2, or ends the game"] = False
    step2_replaced: Rule[bool, SWITCH, "The plant that leaves as Step 2 begins is replaced"]
    step2_in_bureaucracy: Rule[
        bool, SWITCH, "If Step 2's replacement is the Step 3 card, Step 3 waits for the next round"
    ]
    cities_break_ties: Rule[bool, SWITCH, "A tie on cities powered and on money goes to the most cities"]
    round_limit: Rule[int, integer(1, limits.MAX_ROUNDS), "Rounds after which a game stops as unfinished"]

    # Dealing the plants
    plants_out: Rule[
        tuple[int, ...], by_players(cards(limits.MAX_PLANT_NUMBER)), "Plants that are left in the box"
    ]
    regional_plants: Rule[
        Mapping[str, tuple[Plant, ...]],
        forms.REGIONAL_PLANTS,
        "Plants that replace those of their numbers when the region is in the zone",
    ] = _EMPTY
    opening_market: Rule[
        str,
        choice("fixed", "random", "sorted"),
        "The first market is the lowest plants, random plug cards, or the lowest over a sorted deck",
    ]
    market_size: Rule[
        int, by_players(integer(1, limits.MAX_MARKET_SIZE)), "Plants in the market before Step 3"
    ]
    top_cards: Rule[tuple[int, ...], _PLACED, "Fixed opening: the top of the deck, top card first"]
    near_top: Rule[tuple[int, ...], _PLACED, "Fixed opening: plants shuffled with the next three cards"] = ()
    removed_fixed: Rule[int, _REMOVED, "Fixed opening: plants removed unseen"]
    highest_plug: Rule[int, _PLANT, "Random opening: plants up to this are plug cards, the rest socket cards"]
    opening_includes: Rule[
        tuple[int, ...], cards(limits.MAX_MARKET_SIZE), "Random opening: plug cards that are always in it"
    ]
    plug_on_top: Rule[bool, SWITCH, "Random opening: one more plug card goes on top of the deck"]
    spare_plugs_on_top: Rule[bool, SWITCH, "Random opening: all spare plug cards go on top, not one"] = False
    under_top_card: Rule[tuple[int, ...], _PLACED, "Random opening: the plants just below that card"]
    removed_plugs: Rule[int, _REMOVED, "Random opening: plug cards removed unseen"]
    removed_sockets: Rule[int, _REMOVED, "Random opening: socket cards removed unseen"]
    never_removed: Rule[tuple[str, ...], subset(PLANT_KINDS), "Kinds of plant that are never removed unseen"]
    step2_cards: Rule[tuple[int, ...], _PLACED, "Plants held back, and put on the deck as Step 2 begins"]
    cards_under_step3: Rule[int, integer(0, limits.MAX_PLANTS), "Plants that start under the Step 3 card"] = 0

    # The plant market
    plants_on_sale: Rule[int, integer(1, limits.MAX_MARKET_SIZE), "Plants on sale before Step 3"] = 4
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
    unsold_count: Rule[int, integer(1, 8), "How many plants unsold_removal takes"] = 1
    first_pass_removes: Rule[bool, SWITCH, "The lowest plant leaves at a round's first pass"] = False
    fifth_eco_on_sale: Rule[
        bool, SWITCH, "An eco plant in the first place that is not on sale is on sale too"
    ]
    smallest_leaves_each_round: Rule[
        bool, SWITCH, "In Steps 1 and 2 the market update first replaces the lowest plant"
    ]
    never_buried: Rule[tuple[str, ...], subset(PLANT_KINDS), "Kinds of plant that never go under the deck"]
    step2_buries: Rule[int, integer(0, 8), "Plants that Step 2's market update puts under the deck"] = 1
    step1_banned: Rule[
        tuple[str, ...], subset(PLANT_KINDS), "Kinds of plant that are not sold in Step 1"
    ] = ()
    planned_market: Rule[
        int,
        _MARKET,
        "Before Step 3 the market is all on sale, and brought to this size once a round; 0 for off",
    ] = 0
    planned_draws: Rule[int, _MARKET, "The fewest cards that a planned market draws in a round"] = 0

    # Fuel
    tokens: Rule[Mapping[str, int], forms.TOKENS, "How many tokens of each fuel exist"]
    prices: Rule[Prices, forms.PRICES, "The price of each place in the fuel market, cheapest first"]
    start_fuel: Rule[Mapping[str, int], forms.TOKENS, "Tokens on sale at the start, on the dearest places"]
    refill: Rule[Refill, forms.REFILL, "Tokens added to the fuel market each round in Steps 1, 2 and 3"]
    hybrid: Rule[tuple[str, ...], forms.HYBRID, "The fuels that a hybrid plant burns"]
    storage_runs: Rule[int, integer(1, 4), "A plant holds this many times the tokens printed on it"] = 2
    extra_burn: Rule[
        Mapping[str, int], forms.EXTRA_BURN, "Tokens that a kind of plant burns beyond those printed"
    ] = _EMPTY
    one_token_turns: Rule[bool, SWITCH, "Players take turns to buy one token at a time"] = False
    price_caps: Rule[
        tuple[int, int, int] | None,
        optional(numbers(3, 3, 0, limits.MAX_PRICE)),
        "The highest price at which fuel is sold in Steps 1, 2 and 3",
    ] = None
    step3_surcharge: Rule[int, integer(0, limits.MAX_PRICE), "What each token costs extra in Step 3"] = 0
    glut: Rule[
        tuple[str, ...], subset(FUELS), "Fuels that get cheaper when the supply cannot refill them"
    ] = ()
    uranium_mines: Rule[bool, SWITCH, "Uranium plants are mines, which earn money and power no city"] = False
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
