"""What the heuristic works out once and keeps. All of it comes from the table alone."""

from libc.stdint cimport uint64_t

from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport MAX_SEATS, STEP3
from pgsim.core.rules.shop cimport Shop
from pgsim.core.state cimport Table
from pgsim.core.tokens cimport FUELS, PLANT_KINDS, Tokens

cdef enum:
    HOUSES_AHEAD = 8  # whose costs are forecast
    NO_SURPLUS = -(1 << 23)

# What a seat's next houses would cost, cheapest first.
cdef struct HouseCosts:
    int stamp
    int cost[HOUSES_AHEAD + 1]  # of the first n together; out of reach where the seat cannot pay
    uint64_t packed[2]      # the same from the first house on, in 16 bits each

# What a seat makes of the plant market, worked out once an auction phase.
cdef struct Appraisal:
    int stamp
    int drawn                     # the top of the deck when it was last asked for: it moves with each sale
    int late                      # the leader's progress, 0 to 256
    int horizon                   # rounds that count, in tenths
    int price[PLANT_KINDS]        # expected for a token, in cents
    int spare[PLANT_KINDS]        # tokens expected to be on sale
    int bonus[PLANT_KINDS]        # in cents, for a plant of that kind, less the worth of the rack as it is
    Tokens homeless               # the stock that the other slots have no room for
    uint64_t upgrades             # the plants that are worth a thought
    int shortage_fear             # in cents a token
    int slot                      # the one that a new plant would take
    int other_capacity            # that of the other slots
    int other_weakest             # the cities that the weakest of those powers
    int cities[4]                 # expected now, next round, later and at the end
    int weight[4]                 # of capacity for each of those
    int keeper_size               # in tenths of a city
    int keeper_premium
    int base_need                 # in tenths of a city: the capacity from which one more plant reaches the end
    int base_premium
    int stopgap_charge
    int running_weight            # in 128ths
    int without                   # in the last round, the worth of the finish with the rack as it is
    int elektro                   # what one of a price weighs, in cents
    int free_cash
    int waiting                   # the surplus that passing is worth
    uint64_t foreseen             # in round 1: the plants that the table is expected to own
    uint64_t least_likely         # and the one of them that is least sure
    bint last_round
    Shop shop[2]                  # in the last round: the markets after those who buy first
    uint64_t appraised            # the plants that have a surplus below
    int discounted                # as it was for those
    int surplus[<int>STEP3]       # at the minimum bid, in cents

# The table's hunger for each fuel, as it stood when somebody first asked since the last draw.
cdef struct Demand:
    int stamp
    Tokens burned[MAX_SEATS]  # by each rack, with hybrids split between their two fuels
    Tokens total
    int refill[FUELS]         # less what the Trust takes

# How late a seat took the game to be when it first asked in this round.
cdef struct Clock:
    int round
    int late

cdef struct HeuristicMemory:
    Clock clock[MAX_SEATS]
    HouseCosts house_costs[MAX_SEATS]
    Appraisal appraisal[MAX_SEATS]
    Demand demand


cdef inline HeuristicMemory* memory_of(const Agent* agent) noexcept nogil:
    return <HeuristicMemory*>agent.memory


cdef inline int stamp_of(const Table* table) noexcept nogil:
    """Differs for each round and Step, and so tells whether what is kept still holds."""
    return table.round * 4 + table.building_step


cdef inline void clear_heuristic_memory(HeuristicMemory* memory) noexcept nogil:
    memory.demand.stamp = 0
    for seat in range(MAX_SEATS):
        memory.house_costs[seat].stamp = memory.appraisal[seat].stamp = 0
        memory.clock[seat].round = -1
