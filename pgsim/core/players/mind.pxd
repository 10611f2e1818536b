"""A player at the table: what it is shown, what it remembers, and the form of its answers."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from pgsim.core.lanes cimport LANES
from pgsim.core.players.weights cimport Weights
from pgsim.core.rng cimport below, keyed
from pgsim.core.rulebook cimport MAX_SEATS, STEP3
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.shop cimport Shop
from pgsim.core.state cimport AUCTION, Decision, Table
from pgsim.core.tokens cimport FUELS, PLANT_KINDS, Tokens

cdef enum:
    SURVEYED = 8   # houses that a survey looks ahead
    HALFWAY = 128  # of lateness: before it, fuel is taken not to run out
    NO_SURPLUS = -(1 << 23)
    END_CASH = 13  # what a leader holds near the end, for each city of the threshold
    CENTS = 100    # judgements are in hundredths of an Elektro

cdef struct Route:
    int count
    uint8_t cities[LANES]
    int cost[LANES + 1]  # of the first n houses together

# A whole turn's answer.
cdef struct Choice:
    Move move    # for BID, `move.bid` is the seat's limit
    int houses   # for BUILD: how many of the route
    Route route

# What a seat's next houses would cost, cheapest first.
cdef struct Survey:
    int stamp
    int cost[SURVEYED + 1]  # of the first n together; out of reach where the seat cannot pay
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

# The robot's counterpart.
cdef struct Needs:
    int stamp
    int lowest  # the cities that its lowest plant powers
    int soon    # capacity that it lacks for the next cities
    int ever    # and for the end
    int per_city
    int fuel_saved
    int cash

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

# Everything here is worked out from the table alone.
cdef struct Notes:
    Clock clock[MAX_SEATS]
    Survey survey[MAX_SEATS]
    Appraisal appraisal[MAX_SEATS]
    Needs needs[MAX_SEATS]
    Demand demand
    int robot_stamp
    const int* robot_prices[PLANT_KINDS]

# Answers for a seat in place of its compiled rules of thumb. False gives the game up.
ctypedef bint (*Adviser)(const Mind* mind, Decision decision, Choice* choice) noexcept nogil

cdef struct Mind:
    const Table* table
    const Weights* weights  # NULL for the robot
    Notes* notes
    int seat
    int spied               # the top card, while this seat holds espionage
    uint64_t key            # its own random stream
    int advised             # the decisions that go to the adviser, by bit
    Adviser adviser
    void* owner             # the adviser's own


cdef inline int building_step(const Table* table) noexcept nogil:
    """The Step in which this round's houses go up."""
    return 3 if table.step3_drawn and table.phase == AUCTION else table.step


cdef inline int stamp_of(const Table* table) noexcept nogil:
    return table.round * 4 + building_step(table)


cdef inline void forget(Notes* notes) noexcept nogil:
    notes.robot_stamp = notes.demand.stamp = 0
    for seat in range(MAX_SEATS):
        notes.survey[seat].stamp = notes.appraisal[seat].stamp = notes.needs[seat].stamp = 0
        notes.clock[seat].round = -1


cdef inline int percent(int64_t hundredths) noexcept nogil:
    """Divides by 100, rounding down, in half the instructions of a signed division."""
    return <int>((hundredths * 5243) >> 19)


cdef inline int lateness(const Mind* mind) noexcept nogil:
    cdef Clock* clock = &mind.notes.clock[mind.seat]
    if clock.round != mind.table.round:
        clock[0] = Clock(mind.table.round, progress_of_leader(mind))
    return clock.late


cdef inline int progress_of_leader(const Mind* mind) noexcept nogil:
    """From 0 to 256. Cash counts, as it will soon be cities."""
    cdef const Table* table = mind.table
    cdef int per_elektro = mind.weights.clock_cash, lead = 0
    for seat in range(table.rules.players):
        lead = max(lead, 1000 * table.company[seat].cities + per_elektro * min(table.company[seat].money, 1000))
    return min(lead * 256 // (table.rules.end_cities * (1000 + END_CASH * per_elektro)), 256)


cdef inline int blend(int early, int late, int lateness) noexcept nogil:
    return (early * (256 - lateness) + late * lateness) >> 8


cdef inline int curve(int early, int mid, int late, int lateness) noexcept nogil:
    if lateness < HALFWAY:
        return blend(early, mid, 2 * lateness)
    return blend(mid, late, 2 * (lateness - HALFWAY))


cdef inline int error(const Mind* mind, Decision decision, int option) noexcept nogil:
    """The seeded mistake, in cents, in judging one option in this round."""
    cdef int noise = mind.weights.noise * CENTS
    if not noise:
        return 0
    return below(keyed(mind.key, mind.table.round << 12 | decision << 8 | option), 2 * noise + 1) - noise
