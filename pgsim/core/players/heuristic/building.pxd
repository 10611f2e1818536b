"""The heuristic's building turn: how many houses, for income, for the order, and for the end."""

from libc.stdint cimport INT32_MIN, int16_t

from pgsim.core.bits cimport clamp
from pgsim.core.lanes cimport LANES
from pgsim.core.players.common.arithmetic cimport CENTS
from pgsim.core.players.common.routes cimport plan_route
from pgsim.core.players.heuristic.endgame cimport CITY_IN_SCORE, rival_finishes, score_of
from pgsim.core.players.heuristic.lateness cimport blend, lateness
from pgsim.core.players.heuristic.memory cimport HOUSES_AHEAD
from pgsim.core.players.heuristic.parameters cimport Parameters, noise_on, params_of
from pgsim.core.players.heuristic.siting cimport choose_first_city, rate_spaces
from pgsim.core.players.heuristic.tempo cimport RivalForecast, forecast_rivals, price_places, tempo_cost
from pgsim.core.players.interface cimport Agent, Choice, Route
from pgsim.core.rules.board cimport free_spaces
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


cdef inline int city_worth(const Agent* agent, const RivalForecast* forecast, int late) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    cdef int extra = params.first_houses * (table.round == 1)
    extra += params.city_step2 * (table.step == 2) + params.city_step3 * (table.step == 3)
    extra += params.city_before_step2 * step2_is_due(table, forecast.most_cities)
    cdef int catching_up = 10 * params.city_behind * (forecast.most_cities - table.company[agent.seat].cities - 2)
    return blend(CENTS * params.city_early, CENTS * params.city_late, late) + CENTS * extra + catching_up


cdef inline Rates rates_now(const Agent* agent, const RivalForecast* forecast, int late) noexcept nogil:
    cdef const Parameters* params = params_of(agent)
    return Rates(
        city_worth(agent, forecast, late),
        blend(params.city_income_early, params.city_income_late, late),
        blend(CENTS * params.ahead_early, CENTS * params.ahead_late, late),
        CENTS - params.tax_spending * agent.table.taxes_due,
        blend(params.auction_cash_early, params.auction_cash_late, late),
    )


cdef inline int worth_of_houses(
    const Agent* agent, const Rates* rates, int houses, int cost, int fuelled
) noexcept nogil:
    """In cents, tempo and the end aside."""
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int cities = company.cities + houses, capacity = capacity_of(company), ahead = max(cities - capacity, 0)
    cdef int income = agent.table.rules.payment[min(cities, fuelled)]
    cdef int worth = rates.income * income + rates.city * houses - rates.elektro * cost
    worth -= ahead * (rates.city_ahead + 5 * params_of(agent).ahead_growth * (ahead - 1))
    cdef int lacking = max(rates.auction_cash - (company.money - cost + income), 0)
    cdef bint needs_plant = capacity < min(cities + SPARE_CAPACITY, agent.table.rules.end_cities)
    return worth - params_of(agent).auction_cash_weight * lacking * needs_plant


cdef inline int houses_for_growth(const Agent* agent, const Route* route, int most, int fuelled) noexcept nogil:
    """Compares each number of houses up to `most`, in a round that this seat does not end."""
    cdef RivalForecast forecast
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int late = lateness(agent), threat = 0, best = INT32_MIN, chosen = 0, houses, worth
    forecast_rivals(agent, &forecast)
    price_places(agent, &forecast, late)
    cdef Rates rates = rates_now(agent, &forecast, late)
    if forecast.may_end:
        threat = rival_finishes(agent, route, clamp(fuelled - company.cities, 0, most)).by_ending
    for houses in range(most + 1):
        cities = company.cities + houses
        worth = worth_of_houses(agent, &rates, houses, route.cost[houses], fuelled)
        if forecast.may_end:
            worth += CENTS * params_of(agent).end_insurance * min(cities, fuelled)
            if threat and score_of(company, fuelled, houses, company.money - route.cost[houses]) > threat:
                worth += CENTS * params_of(agent).end_deterrence
        worth += (noise_on(agent, BUILD, houses) >> 1) - tempo_cost(agent, &forecast, houses)
        if worth > best:
            best, chosen = worth, houses
    return chosen


cdef inline int houses_to_end(const Table* table, int seat) noexcept nogil:
    cdef int houses = table.rules.end_cities - table.company[seat].cities
    return min(houses, free_spaces(table)) if table.rules.beginner else houses


cdef inline int houses_to_win(const Agent* agent, const Route* route, int fuelled, int fewest) noexcept nogil:
    """The fewest houses with which the seat is ahead of every rival's finish, by shutting them out if need be.

    Returns -1 if there is no such number.
    """
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int doubt = noise_on(agent, BUILD, LANES + 1) * (CITY_IN_SCORE // 1024), houses
    for houses in range(fewest, min(route.count, fewest + BLOCKING_HOUSES) + 1):
        score = score_of(company, fuelled, houses, company.money - route.cost[houses])
        best = rival_finishes(agent, route, houses).best
        if score + doubt >= best:
            return houses
        if not agent.table.waiting or best - score > 2 * CITY_IN_SCORE:
            break
    return -1


cdef inline int count_houses(const Agent* agent, const Route* route) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Company* company = &table.company[agent.seat]
    cdef int fuelled = fuelled_capacity(table, company), to_end = houses_to_end(table, agent.seat)
    cdef int useful = clamp(fuelled - company.cities, 0, route.count), houses = max(useful, to_end)
    if ends_the_game(table):
        return max(houses_to_win(agent, route, fuelled, useful), useful) if table.waiting else useful
    if company.money >= params_of(agent).patience or 2 * table.round > table.rules.round_limit:
        return min(houses, route.count)
    winning = houses_to_win(agent, route, fuelled, houses)
    return winning if winning >= 0 else houses_for_growth(agent, route, min(route.count, to_end - 1), fuelled)


cdef inline void plan_houses(const Agent* agent, int first, Route* route) noexcept nogil:
    cdef int16_t appeal[LANES]
    cdef const Table* table = agent.table
    if table.most_cities + HOUSES_AHEAD // 2 >= table.rules.end_cities or not params_of(agent).contest_weight:
        plan_route(table, agent.seat, table.fee, table.fee, first, LANES, route)  # only the price counts now
    else:
        rate_spaces(agent, appeal)
        plan_route(table, agent.seat, table.fee, appeal, first, LANES, route)


cdef inline void build_from(const Agent* agent, int first, Choice* choice) noexcept nogil:
    plan_houses(agent, first, &choice.route)
    choice.houses = count_houses(agent, &choice.route) if choice.route.count else 0


cdef inline void choose_houses(const Agent* agent, Choice* choice) noexcept nogil:
    build_from(agent, -1 if agent.table.company[agent.seat].network else choose_first_city(agent), choice)
