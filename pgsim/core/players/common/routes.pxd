"""The cheapest run of houses from a network, for any player."""

from libc.stdint cimport INT16_MAX, int16_t, uint64_t

from pgsim.core.bits cimport clamp
from pgsim.core.lanes cimport LANES, city_in, cost_in, price_cities, reprice_cities
from pgsim.core.players.common.second_network cimport WHEN_CHEAPEST, PlanLimits, plan_networks
from pgsim.core.players.interface cimport Route
from pgsim.core.rulebook cimport Zone
from pgsim.core.rules.sites cimport only_starts
from pgsim.core.state cimport Company, Table


cdef inline void plan_route(
    const Table* table, int seat, const int16_t* fee, const int16_t* appeal, int first, int most, Route* route
) noexcept nogil:
    """Up to `most` houses within the seat's cash, each the cheapest by `appeal`, at the cost of `fee`.

    `first` is the city to start a new network in, or -1 if there is none.
    """
    cdef int16_t price[LANES]
    cdef const Zone* zone = table.zone
    cdef const Company* company = &table.company[seat]
    cdef int count = 0, spent = 0, key, city
    if table.rules.start_rules:
        limits = PlanLimits(most, company.money, first, WHEN_CHEAPEST, only_starts(table))
        plan_networks(table, seat, fee, appeal, limits, route)
        return
    most = min(most, table.rules.houses - company.cities)
    route.count = route.cost[0] = 0
    if most <= 0 or (first < 0 and not company.network):
        return
    key = price_cities(price, company.reach, appeal, zone.wide) if company.network else appeal[city_in(first)]
    while key >= 0:
        city = city_in(key)
        spent += cost_in(key + fee[city] - appeal[city])
        if spent > company.money:
            break
        route.sites[count] = city
        count += 1
        route.cost[count] = spent
        if count == most:
            break
        if count == 1 and not company.network:
            key = price_cities(price, zone.route[city], appeal, zone.wide)
        else:
            key = reprice_cities(price, zone.route[city], appeal, zone.wide)
    route.count = count


cdef inline void pack_costs(const int* cost, uint64_t* packed) noexcept nogil:
    """Eight costs in two words, 16 bits each."""
    packed[0] = packed[1] = 0
    for i in range(8):
        packed[i >> 2] |= <uint64_t>min(cost[i], INT16_MAX) << 16 * (i & 3)


cdef inline int count_affordable(const uint64_t* packed, int cash) noexcept nogil:
    """Each cost is taken from the cash in 16 bits of its own, whose top bit survives only if the cash suffices.

    That makes `balanced` 1% faster than a binary search does.
    """
    cdef uint64_t ones = 0x0001000100010001ULL, purse = ones * (0x8000 + clamp(cash, -1, INT16_MAX - 1))
    cdef uint64_t paid = ((purse - packed[0]) >> 15 & ones) + ((purse - packed[1]) >> 15 & ones)
    return <int>(paid * ones >> 48)
