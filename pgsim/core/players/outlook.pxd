"""What a player expects: the cost of everybody's next houses, the price of fuel, and the end."""

from libc.stdint cimport int16_t

from pgsim.core.bits cimport clamp, has
from pgsim.core.players.errands cimport Route, plan_route
from pgsim.core.players.mind cimport CENTS, SURVEYED, Appraisal, Mind, Survey, stamp_of
from pgsim.core.rulebook cimport NORTH, SOUTH, FuelMarket, Rules
from pgsim.core.rules.shop cimport gets_rebate, places_empty
from pgsim.core.state cimport Company, Table, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, NO_FUEL, Tokens, amount, burned_by

cdef enum:
    OUT_OF_REACH = 30000
    FIRST_LINKS = 4  # the route cost assumed between the cities of a network that is not yet begun


cdef inline const Survey* survey_of(const Mind* mind, int seat) noexcept nogil:
    """Made once a round, before anybody builds, so it is a lower bound by the time they do."""
    cdef Survey* survey = &mind.notes.survey[seat]
    if survey.stamp != stamp_of(mind.table):
        make_survey(mind.table, seat, survey)
    return survey


cdef inline void make_survey(const Table* table, int seat, Survey* survey) noexcept nogil:
    cdef Route route
    survey.stamp = stamp_of(table)
    survey.cost[0] = 0
    if not table.company[seat].network:
        for houses in range(1, SURVEYED + 1):
            survey.cost[houses] = houses * (table.rules.house_costs[0] + FIRST_LINKS) - FIRST_LINKS
        return
    for houses in range(1, SURVEYED + 1):
        survey.cost[houses] = OUT_OF_REACH
    plan_route(table, seat, table.fee, -1, SURVEYED, &route)
    for houses in range(1, route.count + 1):
        survey.cost[houses] = route.cost[houses]


cdef inline int affordable(const Survey* survey, int cash) noexcept nogil:
    cdef int16_t budget = clamp(cash, -1, OUT_OF_REACH - 1), count = 0
    for houses in range(1, SURVEYED + 1):
        count += survey.cost[houses] <= budget
    return count


cdef inline Tokens racks_of(const Table* table, int seats) noexcept nogil:
    """What these seats' plants burn together, by fuel, with hybrids split between their two."""
    cdef Tokens fuels = 0
    cdef int mixed = 0
    for seat in range(table.rules.players):
        rack = table.company[seat].rack * has(seats, seat)
        # Capped at 31 a seat, far above any real rack, so that six seats fit a byte.
        fuels += rack & 0x1F1F1F1FULL
        mixed += burned_by(rack, HYBRID)
    mixed = min(mixed, 100)
    return fuels + <Tokens>(mixed - mixed // 2) + (<Tokens>(mixed // 2) << 8)


cdef inline int net_refill(const Table* table, int fuel) noexcept nogil:
    """What comes back each round, less what the Trust takes."""
    cdef const Rules* rules = table.rules
    if table.uranium_ended and fuel == rules.uranium:
        return 0
    cdef int refill = rules.market[<int>SOUTH].refill[table.step - 1][fuel]
    refill += rules.market[<int>NORTH].refill[table.step - 1][fuel]
    if rules.trust:
        for card in table.trust.plant:
            refill -= amount(rules.plant[card].load, fuel)
    return refill


cdef inline int price_at(const Mind* mind, int fuel, int empty) noexcept nogil:
    """In cents, the mean of the next two tokens when `empty` hundredths of a place are empty."""
    cdef const FuelMarket* market = &mind.table.rules.market[<int>SOUTH]
    cdef const int* total = market.total[fuel]
    cdef int places = market.places[fuel], place = clamp(empty // 100, 0, places)
    cdef int cap = total[places] - total[max(places - 1, 0)] + mind.weights.shortage_premium
    return (min(total[place + 1] - total[place], cap) + min(total[place + 2] - total[place + 1], cap)) * (CENTS // 2)


cdef inline void forecast_fuel(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    """Prices each kind of plant's fuel from the table's demand against the refill."""
    cdef const Table* table = mind.table
    cdef Tokens demand = racks_of(table, (1 << table.rules.players) - 1)
    cdef int* price = appraisal.price
    cdef int* spare = appraisal.spare
    cdef int drift = min(mind.weights.price_drift, appraisal.horizon), fuel, empty
    for fuel in range(FUELS):
        wanted = amount(demand, fuel)
        empty = 100 * places_empty(table, SOUTH, fuel) + wanted * mind.weights.rivals_buy_first
        empty += 10 * drift * (wanted - net_refill(table, fuel))
        price[fuel] = price_at(mind, fuel, empty)
        spare[fuel] = max(table.rules.market[<int>SOUTH].places[fuel] - max(empty, 0) // 100, 0)
    if table.rules.stored_fuel >= 0:
        spare[table.rules.stored_fuel] += amount(table.supply, table.rules.stored_fuel)
    if gets_rebate(table, mind.seat):
        price[table.rules.rebated_fuel] -= CENTS
    price[<int>HYBRID] = min(price[0], price[1])
    spare[<int>HYBRID] = spare[0] + spare[1]
    price[<int>ANY_FUEL] = min(price[<int>HYBRID], price[2], price[3])
    spare[<int>ANY_FUEL] = spare[<int>HYBRID] + spare[2] + spare[3]
    price[<int>NO_FUEL] = spare[<int>NO_FUEL] = 0


cdef inline bint end_in_sight(const Mind* mind, int reserve, int spenders, int slack) noexcept nogil:
    """Whether somebody near the best capacity can pay for the end, if `spenders` first spend the reserve."""
    cdef const Company* company
    cdef const Table* table = mind.table
    cdef int strongest = 0
    if table.most_cities + SURVEYED < table.rules.end_cities:
        return False
    for seat in range(table.rules.players):
        strongest = max(strongest, capacity_of(&table.company[seat]))
    for seat in range(table.rules.players):
        company = &table.company[seat]
        houses = affordable(survey_of(mind, seat), company.money - reserve * has(spenders, seat))
        if company.cities + houses >= table.rules.end_cities and capacity_of(company) + slack >= strongest:
            return True
    return False
