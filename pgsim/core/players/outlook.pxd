"""What a player expects: the cost of everybody's next houses, the price of fuel, and the end."""

from libc.stdint cimport INT16_MAX, int16_t, uint64_t

from pgsim.core.bits cimport clamp, has
from pgsim.core.lanes cimport LANES
from pgsim.core.players.mind cimport (
    CENTS, SURVEYED, Appraisal, Demand, Mind, Route, Survey, building_step, percent, stamp_of,
)
from pgsim.core.players.routes cimport plan_route
from pgsim.core.rulebook cimport NORTH, SOUTH, FuelMarket, Rules
from pgsim.core.rules.board cimport list_fees
from pgsim.core.rules.shop cimport gets_rebate, places_empty
from pgsim.core.state cimport AUCTION, TRUST_PLANTS, Company, Table, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, NO_FUEL, Tokens, amount, burned_by

cdef enum:
    OUT_OF_REACH = 1 << 24
    FIRST_LINKS = 4  # the route cost assumed between the cities of a network that is not yet begun


cdef inline const Survey* survey_of(const Mind* mind, int seat) noexcept nogil:
    """Made once a round, before anybody builds, so it is a lower bound by the time they do."""
    cdef Survey* survey = &mind.notes.survey[seat]
    if survey.stamp != stamp_of(mind.table):
        make_survey(mind.table, seat, survey)
        survey.packed[0], survey.packed[1] = pack_four(&survey.cost[1]), pack_four(&survey.cost[5])
    return survey


cdef inline void make_survey(const Table* table, int seat, Survey* survey) noexcept nogil:
    cdef Route route
    cdef int16_t later_fee[LANES]
    cdef const int16_t* fee = &table.fee[0]
    survey.stamp = stamp_of(table)
    survey.cost[0] = 0
    if not table.company[seat].network:
        for houses in range(1, SURVEYED + 1):
            survey.cost[houses] = houses * (table.rules.house_costs[0] + FIRST_LINKS) - FIRST_LINKS
        return
    for houses in range(1, SURVEYED + 1):
        survey.cost[houses] = OUT_OF_REACH
    if building_step(table) != table.step:
        list_fees(table, building_step(table), later_fee)
        fee = later_fee
    plan_route(table, seat, fee, fee, -1, SURVEYED, &route)
    for houses in range(1, route.count + 1):
        survey.cost[houses] = route.cost[houses]


cdef inline uint64_t pack_four(const int* cost) noexcept nogil:
    cdef uint64_t packed = 0
    for i in range(4):
        packed |= <uint64_t>min(cost[i], INT16_MAX) << 16 * i
    return packed


cdef inline int affordable(const Survey* survey, int cash) noexcept nogil:
    """Each cost is taken from the cash in 16 bits of its own, whose top bit survives only if the cash suffices.

    That makes `balanced` 1% faster than a binary search does.
    """
    cdef uint64_t ones = 0x0001000100010001ULL, purse = ones * (0x8000 + clamp(cash, -1, INT16_MAX - 1))
    cdef uint64_t paid = ((purse - survey.packed[0]) >> 15 & ones) + ((purse - survey.packed[1]) >> 15 & ones)
    return <int>(paid * ones >> 48)


cdef inline int demand_stamp(const Table* table) noexcept nogil:
    return (table.round * 4 + <int>table.phase) << 8 | table.deck.top & 255


cdef inline const Demand* demand_of(const Mind* mind) noexcept nogil:
    cdef Demand* demand = &mind.notes.demand
    if demand.stamp != demand_stamp(mind.table):
        count_demand(mind.table, demand)
    return demand


cdef inline void count_demand(const Table* table, Demand* demand) noexcept nogil:
    cdef int mixed, fuel
    demand.stamp = demand_stamp(table)
    demand.total = 0
    for seat in range(table.rules.players):
        # Masked far above any real rack, so that six seats fit a byte.
        mixed = burned_by(table.company[seat].rack, HYBRID) & 15
        demand.burned[seat] = (table.company[seat].rack & 0x1F1F1F1FULL) + <Tokens>(mixed + 255 * (mixed >> 1))
        demand.total += demand.burned[seat]
    for fuel in range(FUELS):
        demand.refill[fuel] = net_refill(table, fuel)


cdef inline int net_refill(const Table* table, int fuel) noexcept nogil:
    """What comes back each round, less what the Trust takes."""
    cdef const Rules* rules = table.rules
    if table.uranium_ended and fuel == rules.uranium:
        return 0
    cdef int refill = rules.market[<int>SOUTH].refill[table.step - 1][fuel]
    refill += rules.market[<int>NORTH].refill[table.step - 1][fuel]
    if rules.trust:
        for slot in range(TRUST_PLANTS):
            refill -= amount(rules.plant[table.trust.plant[slot]].load, fuel)
    return refill


cdef inline int price_at(const Mind* mind, int fuel, int empty) noexcept nogil:
    """In cents, the mean of the next two tokens when this many places are empty."""
    cdef const FuelMarket* market = &mind.table.rules.market[<int>SOUTH]
    cdef int missing = clamp(empty + 2 - market.places[fuel], 0, 2) * (fuel != mind.table.rules.stored_fuel)
    return (market.next_two[fuel][clamp(empty, 0, LANES)] + missing * mind.weights.shortage_premium) * (CENTS // 2)


cdef inline void forecast_fuel(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    """Prices each kind of plant's fuel from the table's demand against the refill."""
    cdef const Table* table = mind.table
    cdef const Demand* demand = demand_of(mind)
    cdef int* price = appraisal.price
    cdef int* spare = appraisal.spare
    cdef int drift = min(mind.weights.price_drift, appraisal.horizon), fuel, empty
    for fuel in range(FUELS):
        wanted = amount(demand.total, fuel)
        empty = wanted * mind.weights.rivals_buy_first + 10 * drift * (wanted - demand.refill[fuel])
        empty = places_empty(table, SOUTH, fuel) + percent(empty)
        price[fuel] = price_at(mind, fuel, empty) + mind.weights.same_fuel * amount(demand.burned[mind.seat], fuel)
        spare[fuel] = max(table.rules.market[<int>SOUTH].places[fuel] - max(empty, 0), 0)
    if table.rules.stored_fuel >= 0:
        spare[table.rules.stored_fuel] += amount(table.supply, table.rules.stored_fuel)
    if gets_rebate(table, mind.seat):
        price[table.rules.rebated_fuel] -= CENTS
    price[<int>HYBRID] = min(price[0], price[1])
    spare[<int>HYBRID] = spare[0] + spare[1]
    price[<int>ANY_FUEL] = min(price[<int>HYBRID], price[2], price[3])
    spare[<int>ANY_FUEL] = spare[<int>HYBRID] + spare[2] + spare[3]
    price[<int>NO_FUEL] = spare[<int>NO_FUEL] = 0


cdef inline bint end_in_sight(const Mind* mind, int own_reserve, int reserve, int for_plant) noexcept nogil:
    """Whether somebody can pay for the end, once those who have still to buy fuel have spent a reserve.

    Whoever has too little capacity for the end spends `for_plant` besides.
    """
    cdef const Company* company
    cdef const Table* table = mind.table
    cdef int end = table.rules.end_cities, spent
    if table.most_cities + SURVEYED < end:
        return False
    for seat in range(table.rules.players):
        company = &table.company[seat]
        if company.cities + SURVEYED < end:
            continue
        spent = (own_reserve if seat == mind.seat else reserve) + for_plant * (capacity_of(company) < end)
        spent *= table.phase == AUCTION or has(table.waiting, seat)
        if survey_of(mind, seat).cost[max(end - company.cities, 0)] <= company.money - spent:
            return True
    return False
