"""The heuristic's building turn: how many houses, for income, for the order, and for the end."""

from libc.stdint cimport INT64_MIN, int16_t, int64_t

from pgsim.core.bits cimport clamp, count_of
from pgsim.core.lanes cimport LANES
from pgsim.core.players.endgame cimport CITY_IN_SCORE, rival_finishes, score_of
from pgsim.core.players.mind cimport CENTS, SURVEYED, Choice, Mind, Route, blend, error, lateness
from pgsim.core.players.routes cimport plan_route
from pgsim.core.players.siting cimport choose_first_city, rate_spaces
from pgsim.core.players.tempo cimport Field, price_places, size_up_rivals, tempo_cost
from pgsim.core.players.weights cimport Weights
from pgsim.core.rules.board cimport empty_cities
from pgsim.core.rules.building cimport ends_the_game
from pgsim.core.rules.bureaucracy cimport step2_is_due
from pgsim.core.rules.rack cimport fuelled_capacity
from pgsim.core.state cimport BUILD, Company, Table, capacity_of

cdef enum:
    BLOCKING_HOUSES = 2  # the most that are built only to take spaces from rivals
    SPARE_CAPACITY = 3   # with less, a seat will want a plant next round

# What a seat gives for each, in cents.
cdef struct Rates:
    int city
    int income
    int city_ahead
    int elektro
    int auction_cash  # in Elektro: what it wants to have next round


cdef inline int city_worth(const Mind* mind, const Field* field, int late) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int extra = weights.first_houses * (table.round == 1)
    extra += weights.city_step2 * (table.step == 2) + weights.city_step3 * (table.step == 3)
    extra += weights.city_before_step2 * step2_is_due(table, field.most_cities)
    cdef int catching_up = 10 * weights.city_behind * (field.most_cities - table.company[mind.seat].cities - 2)
    return blend(CENTS * weights.city_early, CENTS * weights.city_late, late) + CENTS * extra + catching_up


cdef inline Rates rates_now(const Mind* mind, const Field* field, int late) noexcept nogil:
    cdef const Weights* weights = mind.weights
    return Rates(
        city_worth(mind, field, late),
        blend(weights.city_income_early, weights.city_income_late, late),
        blend(CENTS * weights.ahead_early, CENTS * weights.ahead_late, late),
        CENTS - weights.tax_spending * mind.table.taxes_due,
        blend(weights.auction_cash_early, weights.auction_cash_late, late),
    )


cdef inline int worth_of_houses(const Mind* mind, const Rates* rates, int houses, int cost, int fuelled) noexcept nogil:
    """In cents, tempo and the end aside."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int cities = company.cities + houses, capacity = capacity_of(company), ahead = max(cities - capacity, 0)
    cdef int income = mind.table.rules.payment[min(cities, fuelled)]
    cdef int worth = rates.income * income + rates.city * houses - rates.elektro * cost
    worth -= ahead * (rates.city_ahead + 5 * mind.weights.ahead_growth * (ahead - 1))
    cdef int lacking = max(rates.auction_cash - (company.money - cost + income), 0)
    cdef bint needs_plant = capacity < min(cities + SPARE_CAPACITY, mind.table.rules.end_cities)
    return worth - mind.weights.auction_cash_weight * lacking * needs_plant


cdef inline int houses_for_growth(const Mind* mind, const Route* route, int most, int fuelled) noexcept nogil:
    """Compares each number of houses up to `most`, in a round that this seat does not end."""
    cdef Field field
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int late = lateness(mind), threat = 0, houses, worth
    cdef int64_t best = INT64_MIN
    size_up_rivals(mind, &field)
    price_places(mind, &field, late)
    cdef Rates rates = rates_now(mind, &field, late)
    if field.may_end:
        threat = rival_finishes(mind, route, clamp(fuelled - company.cities, 0, most)).by_ending
    for houses in range(most + 1):
        cities = company.cities + houses
        worth = worth_of_houses(mind, &rates, houses, route.cost[houses], fuelled)
        if field.may_end:
            worth += CENTS * mind.weights.end_insurance * min(cities, fuelled)
            if threat and score_of(company, fuelled, houses, company.money - route.cost[houses]) > threat:
                worth += CENTS * mind.weights.end_deterrence
        worth += (error(mind, BUILD, houses) >> 1) - tempo_cost(mind, &field, houses)
        best = max(best, <int64_t>worth * 128 + 127 - houses)
    return 127 - (best & 127)


cdef inline int houses_to_end(const Table* table, int seat) noexcept nogil:
    cdef int houses = table.rules.end_cities - table.company[seat].cities
    return min(houses, count_of(empty_cities(table))) if table.rules.beginner else houses


cdef inline int houses_to_win(const Mind* mind, const Route* route, int fuelled, int fewest) noexcept nogil:
    """The fewest houses with which the seat is ahead of every rival's finish, by shutting them out if need be.

    Returns -1 if there is no such number.
    """
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int doubt = error(mind, BUILD, LANES + 1) * (CITY_IN_SCORE // 1024), houses
    for houses in range(fewest, min(route.count, fewest + BLOCKING_HOUSES) + 1):
        score = score_of(company, fuelled, houses, company.money - route.cost[houses])
        best = rival_finishes(mind, route, houses).best
        if score + doubt >= best:
            return houses
        if not mind.table.waiting or best - score > 2 * CITY_IN_SCORE:
            break
    return -1


cdef inline int count_houses(const Mind* mind, const Route* route) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Company* company = &table.company[mind.seat]
    cdef int fuelled = fuelled_capacity(table, company), to_end = houses_to_end(table, mind.seat)
    cdef int useful = clamp(fuelled - company.cities, 0, route.count), houses = max(useful, to_end)
    if ends_the_game(table):
        return max(houses_to_win(mind, route, fuelled, useful), useful) if table.waiting else useful
    if company.money >= mind.weights.patience or 2 * table.round > table.rules.round_limit:
        return min(houses, route.count)
    winning = houses_to_win(mind, route, fuelled, houses)
    return winning if winning >= 0 else houses_for_growth(mind, route, min(route.count, to_end - 1), fuelled)


cdef inline void plan_houses(const Mind* mind, int first, Route* route) noexcept nogil:
    cdef int16_t appeal[LANES]
    cdef const Table* table = mind.table
    if table.most_cities + SURVEYED // 2 >= table.rules.end_cities or not mind.weights.contest_weight:
        plan_route(table, mind.seat, table.fee, table.fee, first, LANES, route)  # only the price counts now
    else:
        rate_spaces(mind, appeal)
        plan_route(table, mind.seat, table.fee, appeal, first, LANES, route)


cdef inline void build_from(const Mind* mind, int first, Choice* choice) noexcept nogil:
    plan_houses(mind, first, &choice.route)
    choice.houses = count_houses(mind, &choice.route) if choice.route.count else 0


cdef inline void choose_houses(const Mind* mind, Choice* choice) noexcept nogil:
    build_from(mind, -1 if mind.table.company[mind.seat].network else choose_first_city(mind), choice)
