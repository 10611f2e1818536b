"""What a number of cities does to the order, the Step and the plant market."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport clamp, has, lowest, without_lowest
from pgsim.core.players.common.arithmetic cimport CENTS, nth_rival, times_256ths
from pgsim.core.players.heuristic.lateness cimport HALFWAY, blend, curve
from pgsim.core.players.heuristic.outlook cimport affordable, house_costs_of
from pgsim.core.players.heuristic.parameters cimport Parameters, params_of
from pgsim.core.players.heuristic.scarcity cimport exposure
from pgsim.core.players.interface cimport Agent
from pgsim.core.rules.bureaucracy cimport step2_is_due
from pgsim.core.rules.market cimport market_plants
from pgsim.core.rules.order cimport standing
from pgsim.core.state cimport Company, Table, capacity_of

# What the rivals are expected to have built by the end of the phase.
cdef struct RivalForecast:
    uint64_t passed          # four bits for each number of houses: the rivals that the seat would then be ahead of
    int most_cities
    bint may_end
    int stall_from           # the cities with which the seat would be the one to start Step 2
    int stall_charge         # in cents, like the next two
    int place_worth
    int last_place_worth


cdef inline int houses_to_pass(int own_standing, int rival_standing) noexcept nogil:
    """A standing has the cities above six bits for the highest plant."""
    return (rival_standing - own_standing + 64) >> 6


cdef inline uint64_t passed_from(int houses) noexcept nogil:
    """One rival more in the four bits of this number of houses, and of each greater number."""
    return 0x1111111111111111ULL << 4 * clamp(houses, 0, 15)


cdef inline int rivals_passed(const RivalForecast* forecast, int houses) noexcept nogil:
    return <int>(forecast.passed >> 4 * min(houses, 15)) & 15


cdef inline void forecast_rivals(const Agent* agent, RivalForecast* forecast) noexcept nogil:
    cdef const Company* company
    cdef const Table* table = agent.table
    cdef int seat, rival, cities, reachable, spare_capacity = 0
    cdef int own = standing(table, agent.seat, table.company[agent.seat].cities)
    forecast.passed = forecast.most_cities = forecast.may_end = 0
    for rival in range(table.rules.players - 1):
        seat = nth_rival(agent.seat, rival)
        company = &table.company[seat]
        cities = company.cities
        if has(table.waiting, seat):
            reachable = cities + affordable(house_costs_of(agent, seat), company.money)
            forecast.may_end |= reachable >= table.rules.end_cities
            cities = clamp(capacity_of(company), cities, reachable)
        forecast.passed += passed_from(houses_to_pass(own, standing(table, seat, cities)))
        forecast.most_cities = max(forecast.most_cities, cities)
        spare_capacity += max(capacity_of(company) - cities, 0)
    forecast.stall_from, forecast.stall_charge = table.rules.step2_cities, 0
    if step2_is_due(table, forecast.stall_from) and forecast.most_cities < forecast.stall_from:
        forecast.stall_charge = CENTS * params_of(agent).stall_lead * spare_capacity // (table.rules.players - 1)
        forecast.stall_charge += CENTS * params_of(agent).stall


cdef inline void price_places(const Agent* agent, RivalForecast* forecast, int late) noexcept nogil:
    cdef const Parameters* params = params_of(agent)
    forecast.place_worth = curve(10 * params.place_early, 10 * params.place_mid, 10 * params.place_late, late)
    forecast.place_worth += 10 * params.place_step3 * agent.table.step3_drawn
    if late >= HALFWAY:
        forecast.place_worth += times_256ths(10 * params.place_for_fuel * exposure(agent), late)
    forecast.last_place_worth = blend(CENTS * params.last_place_early, CENTS * params.last_place_late, late)


cdef inline int plants_culled(const Table* table, int cities) noexcept nogil:
    cdef uint64_t plants = market_plants(table)
    cdef int culled = 0
    while plants and table.rules.plant[lowest(plants)].culled_at <= cities:
        culled += 1
        plants = without_lowest(plants)
    return culled


cdef inline int tempo_cost(const Agent* agent, const RivalForecast* forecast, int houses) noexcept nogil:
    """In cents, of building this many houses."""
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    cdef int cities = table.company[agent.seat].cities + houses, rivals = table.rules.players - 1
    cdef int passed = rivals_passed(forecast, houses)
    cdef int cost = forecast.place_worth * passed + CENTS * params.first_place_charge * (passed == rivals)
    cost += forecast.stall_charge * (cities >= forecast.stall_from) - forecast.last_place_worth * (passed == 0)
    if table.rules.culling:
        cost -= CENTS * params.cull_worth * plants_culled(table, max(cities, forecast.most_cities))
    return cost
