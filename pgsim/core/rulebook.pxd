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
    PRICE_STEPS = 256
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

cdef enum Side:
    SOUTH  # the only market, on most boards
    NORTH

cdef struct Plant:
    Tokens load        # what it burns and powers
    int16_t number     # its minimum bid
    int16_t culled_at  # this many cities make it too small
    int16_t label      # its name in results, and its key in a shuffle
    uint8_t kind       # a fuel, HYBRID, ANY_FUEL or NO_FUEL
    uint8_t burns
    uint8_t powers

cdef struct FuelMarket:
    int places[FUELS]
    Tokens start
    int refill[3][FUELS]                # by Step
    int total[FUELS][PRICE_STEPS]       # what the n cheapest places cost together; past the last, storage
    int total_rebated[PRICE_STEPS]      # the same for the fuel with a rebate
    int next_two[FUELS][PRICE_STEPS]   # by empty places: two tokens, at the dearest price if sold out
    bint level                          # the hybrid fuels have the same prices, and neither is stored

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

    # The set-up
    uint64_t box                # the plants that are dealt or removed
    uint64_t plugs              # those with a plug on the back; none with a fixed market
    uint64_t removable
    uint64_t opening            # the plants that always open in the market
    int market_size
    bint plug_on_top
    Stack top_cards             # under the plug card, if there is one
    int removed_plugs
    int removed_others

    # The plant market
    bint discount_token
    int discount_minimum
    int discount_share
    bint discount_removal
    bint culling
    bint unsold_removal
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

    # The Trust and the promo cards
    bint trust
    int trust_houses
    int flux                    # its card, or NO_CARD
    int promos                  # those in the deck, bit 0 for TRANSFORMER
    int promo_minimum
    bint espionage

cdef struct Zone:
    int16_t route[LANES][LANES]  # cheapest routes as keys, CLOSED from a city to itself
    uint64_t links[LANES]        # direct neighbours
    int16_t centrality[LANES]    # by how much the other cities are within NEIGHBOURHOOD, in all
    int16_t board_city[LANES]    # each city's index on the whole board
    int cities
    bint wide                    # more than 32 cities
    bint has_fuel_rules          # either of the next two
    uint64_t rebate_city
    bint nuclear_ban             # whether uranium needs one of `nuclear_cities`
    uint64_t nuclear_cities
