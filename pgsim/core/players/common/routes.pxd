"""The cheapest run of houses from a network, for any player."""

from libc.stdint cimport int16_t

from pgsim.core.lanes cimport LANES, city_in, cost_in, price_cities, reprice_cities
from pgsim.core.players.interface cimport Route
from pgsim.core.rulebook cimport Zone
from pgsim.core.state cimport AUCTION, Company, Table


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
        route.cities[count] = city
        count += 1
        route.cost[count] = spent
        if count == most:
            break
        if count == 1 and not company.network:
            key = price_cities(price, zone.route[city], appeal, zone.wide)
        else:
            key = reprice_cities(price, zone.route[city], appeal, zone.wide)
    route.count = count


cdef inline int building_step(const Table* table) noexcept nogil:
    """The Step in which this round's houses go up."""
    return 3 if table.step3_drawn and table.phase == AUCTION else table.step
