"""The heuristic and the map: where to start, which spaces to take first, and where the Trust goes."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport has, lowest, without_lowest
from pgsim.core.lanes cimport LANES, add_nearness, cost_in, discount
from pgsim.core.players.mind cimport Mind, error
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport Zone
from pgsim.core.rules.board cimport empty_cities
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport PLACE_TRUST, Company, Table

cdef enum:
    FAR = 1000


cdef inline void add_rivals_nearness(const Mind* mind, int16_t* nearness, int radius) noexcept nogil:
    cdef const Company* company
    cdef const Table* table = mind.table
    memset(nearness, 0, LANES * sizeof(int16_t))
    for rival in range(table.rules.players - 1):
        company = &table.company[rival + (rival >= mind.seat)]
        add_nearness(nearness, company.reach, radius * (company.network != 0), table.zone.wide)


cdef inline int nearest_rival(const Mind* mind, int city) noexcept nogil:
    cdef const Table* table = mind.table
    cdef int nearest = FAR
    for seat in range(table.rules.players):
        if table.company[seat].network:
            nearest = min(nearest, cost_in(table.company[seat].reach[city]))
    return nearest


cdef inline void rate_starts(const Mind* mind, int* rating) noexcept nogil:
    """The cheapest cluster of free cities, with a way out, less the crowding."""
    cdef int16_t cluster[LANES]
    cdef int16_t outlets[LANES]
    cdef int16_t crowding[LANES]
    cdef const Weights* weights = mind.weights
    cdef const Zone* zone = mind.table.zone
    cdef uint64_t free = empty_cities(mind.table)
    memset(cluster, 0, sizeof(cluster))
    memset(outlets, 0, sizeof(outlets))
    while free:
        city = lowest(free)
        claim = nearest_rival(mind, city) + weights.rival_slack
        add_nearness(cluster, zone.route[city], min(weights.cluster_radius, claim), zone.wide)
        add_nearness(outlets, zone.route[city], min(weights.outlet_radius, claim), zone.wide)
        free = without_lowest(free)
    add_rivals_nearness(mind, crowding, weights.crowding_radius)
    for city in range(zone.cities):
        rating[city] = weights.cluster_weight * cluster[city] + weights.outlet_weight * outlets[city]
        rating[city] -= weights.crowding_weight * crowding[city]
        rating[city] += weights.nuclear_home * has(zone.nuclear_cities, city) + error(mind, PLACE_TRUST, city) // 4


cdef inline int best_rated(const int* rating, uint64_t cities, int sign) noexcept nogil:
    """-1 if there are no cities to choose from."""
    cdef int best = -(1 << 30)
    if not cities:
        return -1
    while cities:
        best = max(best, sign * rating[lowest(cities)] * 64 + lowest(cities))
        cities = without_lowest(cities)
    return best & 63


cdef inline int choose_first_city(const Mind* mind) noexcept nogil:
    cdef int rating[LANES]
    rate_starts(mind, rating)
    return best_rated(rating, empty_cities(mind.table), 1)


cdef inline int choose_trust_site(const Mind* mind) noexcept nogil:
    """One player spoils the good starts, which the rival may get to first; the other keeps them free."""
    cdef int rating[LANES]
    cdef bint blocks = (mind.weights.trust_blocking > 0) == (mind.table.order[0] == mind.seat)
    rate_starts(mind, rating)
    return best_rated(rating, trust_sites(mind.table), 1 if blocks else -1)


cdef inline void rate_spaces(const Mind* mind, int16_t* appeal) noexcept nogil:
    """The fees, less a discount on spaces that a rival could take first."""
    cdef int16_t threat[LANES]
    add_rivals_nearness(mind, threat, mind.weights.contest_radius)
    discount(appeal, mind.table.fee, threat, mind.weights.contest_weight * 128 // 100, mind.table.zone.wide)
