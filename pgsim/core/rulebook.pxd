"""What stays the same through a game: the rules as switches and tables, and the zone."""

from libc.stdint cimport int16_t, uint8_t, uint64_t

from pgsim.core.lanes cimport LANES
from pgsim.core.tokens cimport FUELS, Tokens

cdef enum:
    MAX_SEATS = 6
    MAX_RACK = 6      # the highest plant limit
    MAX_STACKED = 8   # the longest list of cards that the set-up places
    MAX_NUMBER = 300
    MAX_POWER = 20
    NEIGHBOURHOOD = 15  # in route cost
    MAX_HOUSE_RULES = 8
    MAX_SPACES = 6    # in a city
    MAX_PLACES = 64   # of one fuel in a market
    NO_ROUTE = 411    # the cost kept for it: more than any route, and with a house still under 512
    PRICE_ROW = 320   # a row of running totals, for one fuel's prices as they may stand
    ROW_END = 128     # where the market ends in such a row. Beyond it is the storage
    REBATED = 4       # after the four fuels: the one with a rebate
    SOLD_OUT = 1000000  # the price of a token that is not there

# Plants are cards 1 to 62 in order of rank, so the market is a set whose lowest bit is its lowest plant.
cdef enum Card:
    NO_CARD = 0
    STEP3 = 63
    TRANSFORMER
    THEME_PARK
    SUPPLY_CONTRACT
    WAREHOUSE
    TAXES
    SHORTAGE
    SURPLUS
    CARDS

# What the rules tell of themselves. Python has the words for each, in this order.
cdef enum RuleEvent:
    DISCOUNT_SOLD
    DISCOUNT_UNSOLD
    DISCOUNT_UNDERCUT
    CULLING
    UNSOLD_REMOVAL
    STEP2_IN_BUREAUCRACY
    CITIES_BREAK_TIES
    NUCLEAR_PHASE_OUT
    COAL_STORAGE
    TRUST
    FIFTH_ECO_ON_SALE
    SMALLEST_LEAVES_EACH_ROUND
    GARBAGE_REBATE
    NORTH_PURCHASE
    PROMO_DRAWN
    FIRST_PASS_REMOVAL
    PLANNED_REMOVAL
    STEP1_BAN
    STEP2_BY_CARD
    GLUT
    URANIUM_SOLD
    OUTAGE
    SECOND_NETWORK_BEGUN
    FULL_ZONE
    STEP2_BY_ROUND
    END_BY_ROUND
    PLACE_INCOME
    COUNTED_EVENTS  # those above have a column in the results; those below are only told
    PLANT_ENTERS = COUNTED_EVENTS
    PLANT_BURIED
    FLUX_REMOVAL
    STEP2_REMOVAL
    STEP3_REMOVAL
    STEP3_UPDATE
    STEP3_DRAWN
    STEP_BEGINS
    TAXES_BURIED
    TAX_PAID
    STEP3_DRAWN_UNSHUFFLED
    BANNED_BURIED
    STEP2_CARD_BURIED
    GLUT_SLIDE
    PAID_FOR_END
    PAID_FOR_PLACE

cdef enum OrderBy:
    BY_CITIES
    BY_MONEY
    BY_CAPACITY
    FIXED_ORDER

# When a house rule in Python may act. The order is that of MOMENTS in Python.
cdef enum Moment:
    AT_SETUP
    BEFORE_AUCTION
    BEFORE_FUEL
    BEFORE_BUILDING
    BEFORE_BUREAUCRACY
    AFTER_ROUND
    MOMENTS

cdef enum Side:
    SOUTH  # the only market, on most boards
    NORTH

cdef struct Plant:
    Tokens load        # what it burns and powers
    Tokens room        # what it holds
    int16_t number     # its minimum bid
    int16_t culled_at  # this many cities make it too small
    int16_t label      # its name in results, and its key in a shuffle
    uint8_t kind       # a fuel, HYBRID, ANY_FUEL or NO_FUEL
    uint8_t burns
    uint8_t powers
    uint8_t yields     # the cities printed on a mine
    uint8_t tier       # an arranged deck has the lower tiers on top

cdef struct MarketInStep:
    int refill[FUELS]
    int beyond_cap[FUELS]                # the places that are too dear to be bought from
    int next_two[FUELS][MAX_PLACES + 1]  # by empty places: two tokens, at the dearest price if sold out
    int price_row[FUELS + 1]             # each fuel's, then REBATED. In a glut, one row on for each place slid

cdef struct FuelMarket:
    int places[FUELS]
    int price[FUELS][MAX_PLACES + 1]  # as printed, cheapest first
    Tokens start
    MarketInStep in_step[3]
    bint level                        # the hybrid fuels always have the same prices, and neither is stored

cdef struct Stack:
    int count
    int cards[MAX_STACKED]  # top first

cdef struct Rules:
    int players
    Plant plant[CARDS]
    int payment[LANES + 1]      # by cities powered
    int start_money[MAX_SEATS]  # by first order
    int houses
    int house_costs[3]
    int plant_limit
    int step2_cities
    int end_cities
    int round_limit
    bint beginner
    bint cities_break_ties
    bint order_after_auction
    OrderBy order_by
    int step2_by_round          # 0 for none, like the next
    int end_by_round

    # Building
    bint start_cities           # networks start in the cities named, which need not be empty
    int second_network          # its fee; -1 for none
    bint start_rules            # either of those two
    bint full_zone
    bint other_ends             # something but `end_cities` may end the game

    # The set-up
    uint64_t box                # the plants that are dealt or removed
    uint64_t plugs              # those with a plug on the back; none with a fixed market
    uint64_t removable
    uint64_t opening            # the plants that always open in the market
    int market_size
    bint plug_on_top            # one is set aside for that
    int plugs_on_top
    Stack top_cards             # under those plug cards
    uint64_t sorted_cards       # known to lie under the top cards, in order
    bint arranged               # the unknown cards are not simply shuffled: the next five say how
    bint spare_plugs_on_top
    bint step3_shuffled_in
    uint64_t near_top
    int below_near_top          # the unseen plants that are not in their pile
    int cards_under_step3
    int removed_plugs
    int removed_others

    # The plant market
    bint discount_token
    int discount_minimum
    int discount_share
    bint discount_removal
    bint culling
    bint unsold_removal
    int unsold_count
    int plants_on_sale          # before Step 3
    bint first_pass_removes
    int planned_market
    int planned_draws
    uint64_t banned             # in Step 1
    uint64_t banned_for_good    # those of them that leave the game
    bint tidies_market          # culling or a ban
    bint step2_by_card
    int step2_buries
    bint step2_in_bureaucracy
    bint step2_replaced
    bint smallest_leaves_each_round
    Stack step2_cards
    uint64_t priced_within[MAX_NUMBER + 1]  # by cash: the plants whose number it covers
    uint64_t powering[MAX_POWER + 1]        # by cities: the plants that power at least as many
    uint64_t never_buried
    uint64_t sold_in_fifth_place

    # Fuel
    FuelMarket market[2]
    int sides
    bint plain_fuel             # one market, no flux generator, and each city pays no more than the last
    Tokens tokens
    int fuel_order[FUELS]       # the order that settles ties
    int uranium
    int stored_fuel             # on sale from the supply once sold out; -1 for none
    int rebated_fuel
    uint64_t nuclear_plants
    int phase_out_plant         # NO_CARD for no phase-out
    bint one_token_turns
    int step3_surcharge
    int storage_runs
    bint cramped                # some plant burns more than it holds
    int glut                    # fuels, by bit
    bint uranium_mines
    uint64_t mines
    bint plain_refill           # neither a glut nor mines

    # Pay
    int outage_penalty
    bint must_power
    bint pays_places
    int place_income[MAX_SEATS]

    # The Trust and the promo cards
    bint trust
    int trust_houses
    int flux                    # its card, or NO_CARD
    int promos                  # those in the deck, bit 0 for TRANSFORMER
    int promo_minimum
    bint espionage

    int house_rules[<int>MOMENTS]  # those that have a turn at each, by bit
    bint has_house_rules

cdef struct Zone:
    int16_t route[LANES][LANES]  # cheapest routes as keys, CLOSED from a city to itself
    int16_t fee[3][MAX_SPACES + 1][LANES]  # by Step and houses there: the next space as a key, negative for none
    uint8_t spaces[3][LANES]     # by Step, those that are open
    int most_spaces
    uint64_t links[LANES]        # direct neighbours
    uint64_t part[LANES]         # the cities that links join to each
    uint64_t starts[3]           # by Step, the cities in which a network may start
    uint64_t trust_starts
    int rules                    # which of the set-up's, as regional plants give each zone its own
    int16_t centrality[LANES]    # by how much the other cities are within NEIGHBOURHOOD, in all
    int16_t board_city[LANES]    # each city's index on the whole board
    int cities
    bint wide                    # more than 32 cities
    bint has_fuel_rules          # either of the next two, or a player may be bound to one market
    uint64_t rebate_city
    bint nuclear_ban             # whether uranium needs one of `nuclear_cities`
    uint64_t nuclear_cities

# All that a game is dealt from.
cdef struct Setup:
    Rules* rules
    Zone* zones
    int zone_count
    const int* price_rows  # end to end. The first is sold out throughout
