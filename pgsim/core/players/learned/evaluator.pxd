"""Each seat's chance of winning, by the network, or by the score once the game is over."""

from libc.stdint cimport int16_t, int32_t, int64_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport count_of, has
from pgsim.core.players.learned.forecast cimport Forecast, make_forecast
from pgsim.core.players.learned.house_plans cimport HousePlans, update_house_plans
from pgsim.core.players.learned.network cimport LOGIT_BITS, Network, SeatSums, Sums
from pgsim.core.players.learned.seat_inputs cimport (
    SeatInputs, describe_house_costs, describe_plants, describe_seat, describe_second_network,
)
from pgsim.core.players.learned.table_inputs cimport (
    ONE, TableInputs, describe_board, describe_course, describe_deck, describe_fuel, describe_house_rules,
    describe_map_course, describe_map_rules, describe_market, describe_rules,
)
from pgsim.core.rulebook cimport MAX_RACK, MAX_SEATS
from pgsim.core.rules.building cimport ends_the_game
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.state cimport BUILDING, Company, Table

cdef enum:
    CHANCE_BITS = 28
    SURE_WIN = 1 << CHANCE_BITS  # chances are out of this
    LOGIT_ONE = 4096             # LOGIT_BITS

# For a run of much the same tables: it works out again only what differs from the last.
cdef struct Evaluator:
    Sums sums
    TableInputs table
    SeatInputs seat[MAX_SEATS]
    HousePlans plans
    uint64_t plants[MAX_SEATS]  # those that the inputs are for
    Network network


cdef inline void start_evaluator(Evaluator* evaluator, Network network, const Table* table, int seat) noexcept nogil:
    """For this seat, and tables that have the deck of this one."""
    cdef int players = table.rules.players
    memset(&evaluator.sums, 0, sizeof(Sums) - (MAX_SEATS - players) * sizeof(SeatSums))
    memset(&evaluator.table, 0, sizeof(TableInputs))
    memset(evaluator.seat, 0, players * sizeof(SeatInputs))
    memset(evaluator.plants, 255, sizeof(evaluator.plants))
    evaluator.seat[seat].own_seat = ONE
    evaluator.network, evaluator.plans.step = network, 0
    describe_rules(table, &evaluator.table)
    describe_map_rules(table, &evaluator.table)
    describe_house_rules(table.rules, &evaluator.table)
    describe_deck(table, &evaluator.table)


cdef inline uint64_t plants_in_one_word(const Company* company) noexcept nogil:
    cdef uint64_t word = company.boosted
    for slot in range(MAX_RACK):
        word = word << 8 | company.plant[slot]
    return word


cdef inline void describe_what_was_bought(Evaluator* evaluator, const Table* table) noexcept nogil:
    """The inputs that only a house or a plant can change."""
    if update_house_plans(table, &evaluator.plans):
        describe_board(table, &evaluator.table)
        for seat in range(table.rules.players):
            describe_house_costs(&evaluator.plans, seat, &evaluator.seat[seat])
            describe_second_network(table, &table.company[seat], &evaluator.seat[seat])
    for seat in range(table.rules.players):
        if evaluator.plants[seat] != plants_in_one_word(&table.company[seat]):
            evaluator.plants[seat] = plants_in_one_word(&table.company[seat])
            describe_plants(table, &table.company[seat], &evaluator.seat[seat])


cdef inline void describe_table(Evaluator* evaluator, const Table* table) noexcept nogil:
    cdef Forecast forecast
    describe_what_was_bought(evaluator, table)
    make_forecast(table, &evaluator.plans, &forecast)
    describe_course(table, &forecast, &evaluator.table)
    describe_map_course(table, &forecast, &evaluator.table)
    describe_fuel(&forecast, &evaluator.table)
    describe_market(table, &forecast, &evaluator.table)
    for seat in range(table.rules.players):
        describe_seat(table, seat, &evaluator.plans, &forecast, &evaluator.seat[seat])


cdef inline int64_t exp_of_minus(int64_t logit) noexcept nogil:
    """Out of SURE_WIN, as a power of two whose fraction is a cubic. It errs by about 0.02%."""
    cdef int64_t exponent = min(logit * 94548 >> LOGIT_BITS, 27 << 16), part = exponent & 65535
    cdef int64_t power = 65536 - (part * (45324 - (part * (15149 - (part * 2593 >> 16)) >> 16)) >> 16)
    return power << (CHANCE_BITS - 16) >> (exponent >> 16)


cdef inline void softmax(const int32_t* logits, int players, int* chances) noexcept nogil:
    cdef int64_t total = 0
    cdef int top = logits[0], seat
    for seat in range(1, players):
        top = max(top, logits[seat])
    for seat in range(players):
        chances[seat] = exp_of_minus(top - logits[seat])
        total += chances[seat]
    cdef int64_t share = (<int64_t>1 << 2 * CHANCE_BITS) // total
    for seat in range(players):
        chances[seat] = chances[seat] * share >> CHANCE_BITS


cdef inline void final_chances(const Table* table, int* chances) noexcept nogil:
    """Four fifths for the win and one for the score, so that a seat that has lost still plays for something."""
    cdef Outcome outcome
    cdef int32_t logits[MAX_SEATS]
    score_game(table, &outcome)
    for seat in range(table.rules.players):
        logits[seat] = LOGIT_ONE * outcome.powered[seat] + LOGIT_ONE // 50 * min(table.company[seat].money, 40)
    softmax(logits, table.rules.players, chances)
    for seat in range(table.rules.players):
        chances[seat] = (chances[seat] + 4 * SURE_WIN // count_of(outcome.winners) * has(outcome.winners, seat)) // 5


cdef inline bint is_decided(const Table* table) noexcept nogil:
    return table.phase == BUILDING and not table.waiting and ends_the_game(table)


cdef inline void evaluate(Evaluator* evaluator, const Table* table, int* chances) noexcept nogil:
    cdef int32_t logits[MAX_SEATS]
    if is_decided(table):
        final_chances(table, chances)
        return
    describe_table(evaluator, table)
    evaluator.network.forward(
        evaluator.network.weights, &evaluator.sums, <int16_t*>&evaluator.table, <int16_t*>evaluator.seat,
        table.rules.players, logits,
    )
    softmax(logits, table.rules.players, chances)


cdef inline int shift_odds(int chance, int hundredths) noexcept nogil:
    """The chance whose log-odds are about so many hundredths higher."""
    return chance + (<int64_t>chance * (SURE_WIN - chance) >> CHANCE_BITS) * hundredths // 100
