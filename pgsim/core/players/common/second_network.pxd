"""The cheapest run of houses where networks start in special cities, or a second one may be started."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy

from pgsim.core.bits cimport bit, count_of, lowest, without_lowest
from pgsim.core.lanes cimport LANES, city_in, cost_in, lower, price_cities
from pgsim.core.players.common.arithmetic cimport option_in, scored
from pgsim.core.players.interface cimport Route
from pgsim.core.rulebook cimport NO_ROUTE
from pgsim.core.rules.board cimport SECOND_NETWORK
from pgsim.core.rules.sites cimport barred_starts, linked_to, may_start_again, second_sites
from pgsim.core.state cimport Company, Table

cdef enum:
    WHEN_CHEAPEST = -1  # in place of a city: the second network starts once that is the cheapest house
    NEVER = -2
    FAR_ENOUGH = 25     # in route cost: a start that is further from the first network is no better
    DISTANCE_WEIGHT = 3
    PLENTY_OF_STARTS = 8

# A company's networks as they grow along a plan.
cdef struct Growth:
    int16_t reach[LANES]
    uint64_t network
    uint64_t second_starts  # none once it is started

# What a plan may come to, and how it starts its networks.
cdef struct PlanLimits:
    int houses
    int cash
    int first         # the city for the first network; -1 if there is none
    int second        # a city, WHEN_CHEAPEST or NEVER
    bint starts_only


cdef inline int best_second_start(const Table* table, const int16_t* reach, uint64_t cities) noexcept nogil:
    """Central, and far from the first network. There must be some cities."""
    cdef int best = 0
    while cities:
        city = lowest(cities)
        rating = table.zone.centrality[city] + DISTANCE_WEIGHT * min(cost_in(reach[city]), <int>FAR_ENOUGH)
        best = max(best, scored(rating, city))
        cities = without_lowest(cities)
    return option_in(best)


cdef inline int felt_fee(const Table* table, const Growth* growth) noexcept nogil:
    """A network that is too small for the end needs a second, so the fee weighs less as the starts run out."""
    if count_of(linked_to(table.zone, growth.network)) > table.rules.end_cities:
        return table.rules.second_network
    cdef int starts = min(count_of(growth.second_starts), <int>PLENTY_OF_STARTS)
    return table.rules.second_network * starts // PLENTY_OF_STARTS


cdef inline int next_site(
    const Table* table, const Growth* growth, const int16_t* appeal, bint starts_only, int second
) noexcept nogil:
    """For a company with a network. -1 if there is none."""
    cdef int16_t price[LANES]
    cdef int key = -1 if starts_only else price_cities(price, growth.reach, appeal, table.zone.wide)
    cdef int site = city_in(key) if key >= 0 and cost_in(growth.reach[city_in(key)]) < NO_ROUTE else -1
    if not growth.second_starts:
        return site
    if second >= 0:
        return second + SECOND_NETWORK
    second = best_second_start(table, growth.reach, growth.second_starts)
    if site < 0 or cost_in(appeal[second]) + felt_fee(table, growth) < cost_in(key):
        return second + SECOND_NETWORK
    return site


cdef inline void grow(const Table* table, Growth* growth, int site) noexcept nogil:
    cdef int city = city_in(site)
    if growth.network:
        lower(growth.reach, table.zone.route[city], table.zone.wide)
    else:
        memcpy(growth.reach, table.zone.route[city], sizeof(growth.reach))
    growth.network |= bit(city)
    growth.second_starts = 0 if site >= SECOND_NETWORK else growth.second_starts & ~barred_starts(table, bit(city))


cdef inline void start_growth(
    const Table* table, const Company* company, const int16_t* fee, int second, Growth* growth
) noexcept nogil:
    cdef uint64_t starts = 0
    if second != NEVER and may_start_again(table, company):
        starts = second_sites(table, company.network)
    memcpy(growth.reach, company.reach, sizeof(growth.reach))
    growth.network, growth.second_starts = company.network, starts if second < 0 else starts & bit(second)
    while starts:
        growth.second_starts &= ~(<uint64_t>(fee[lowest(starts)] < 0) << lowest(starts))
        starts = without_lowest(starts)


cdef inline void plan_networks(
    const Table* table, int seat, const int16_t* fee, const int16_t* appeal, PlanLimits limits, Route* route
) noexcept nogil:
    """Each house is the cheapest by `appeal`, at the cost of `fee`."""
    cdef Growth growth
    cdef int site, cost
    start_growth(table, &table.company[seat], fee, limits.second, &growth)
    route.count = route.cost[0] = 0
    while route.count < min(limits.houses, table.rules.houses - table.company[seat].cities):
        site = next_site(table, &growth, appeal, limits.starts_only, limits.second) if growth.network else limits.first
        if site < 0:
            return
        cost = table.rules.second_network if site >= SECOND_NETWORK else cost_in(growth.reach[site])
        cost += route.cost[route.count] + cost_in(fee[city_in(site)])
        if cost > limits.cash:
            return
        route.sites[route.count], route.cost[route.count + 1] = site, cost
        route.count += 1
        grow(table, &growth, site)
