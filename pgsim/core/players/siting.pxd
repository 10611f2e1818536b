"""The heuristic and the map: where to start, which spaces to take first, and where the Trust goes."""

from libc.stdint cimport INT16_MAX, int16_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport count_of, has, lowest, without_lowest
from pgsim.core.lanes cimport LANES, add_nearness, cost_in, discount, lower, scale
from pgsim.core.players.mind cimport Mind, error
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport Zone
from pgsim.core.rules.board cimport empty_cities
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport BUILDING, PLACE_TRUST, Company, Table

# By city: how near the free cities are, within each of three radii, and how near the rivals.
cdef struct Surroundings:
    int16_t doorstep[LANES]
    int16_t cluster[LANES]
    int16_t outlets[LANES]
    int16_t crowding[LANES]


cdef inline void add_rivals_nearness(const Mind* mind, int16_t* nearness, int radius) noexcept nogil:
    cdef const Company* company
    cdef const Table* table = mind.table
    for rival in range(table.rules.players - 1):
        company = &table.company[rival + (rival >= mind.seat)]
        add_nearness(nearness, company.reach, radius * (company.network != 0), table.zone.wide)


cdef inline void find_nearest_rivals(const Table* table, int16_t* reach) noexcept nogil:
    """The cheapest route to each free city from anybody's network, as keys."""
    for city in range(LANES):
        reach[city] = INT16_MAX
    for seat in range(table.rules.players):
        if table.company[seat].network:
            lower(reach, table.company[seat].reach, table.zone.wide)


cdef inline void measure_starts(const Mind* mind, Surroundings* around) noexcept nogil:
    """A free city counts only from as far as the seat could still claim it against the nearest rival."""
    cdef int16_t rivals[LANES]
    cdef const Weights* weights = mind.weights
    cdef const Zone* zone = mind.table.zone
    cdef uint64_t free = empty_cities(mind.table)
    memset(around, 0, sizeof(Surroundings))
    find_nearest_rivals(mind.table, rivals)
    while free:
        city = lowest(free)
        claim = cost_in(rivals[city]) + weights.rival_slack
        add_nearness(around.doorstep, zone.route[city], min(weights.doorstep_radius, claim), zone.wide)
        add_nearness(around.cluster, zone.route[city], min(weights.cluster_radius, claim), zone.wide)
        add_nearness(around.outlets, zone.route[city], min(weights.outlet_radius, claim), zone.wide)
        free = without_lowest(free)
    add_rivals_nearness(mind, around.crowding, weights.crowding_radius)


cdef inline int weight_of_outlets(const Mind* mind) noexcept nogil:
    """In tenths. The rivals who have still to start will take some of the ways out."""
    cdef int to_come = count_of(mind.table.waiting) if mind.table.phase == BUILDING else 0
    return mind.weights.outlet_weight * max(100 - mind.weights.outlet_doubt * to_come, 0) // 10


cdef inline void rate_starts(const Mind* mind, int* rating) noexcept nogil:
    """The cheapest cluster of free cities, with a way out, less the crowding."""
    cdef Surroundings around
    cdef const Weights* weights = mind.weights
    cdef const Zone* zone = mind.table.zone
    cdef int16_t doorstep = 10 * weights.doorstep_weight, cluster = 10 * weights.cluster_weight
    cdef int16_t outlets = weight_of_outlets(mind), crowding = 10 * weights.crowding_weight
    cdef int cities = zone.cities, city
    measure_starts(mind, &around)
    for city in range(cities):
        rating[city] = doorstep * around.doorstep[city] + cluster * around.cluster[city]
        rating[city] += outlets * around.outlets[city] - crowding * around.crowding[city]
    for city in range(cities if zone.nuclear_cities or weights.noise else 0):
        bonus = weights.nuclear_home * has(zone.nuclear_cities, city) + error(mind, PLACE_TRUST, city) // 4
        rating[city] += 10 * bonus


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
    """The fees, less a discount on spaces that a rival could take first, or that have many cities close by."""
    cdef int16_t threat[LANES]
    scale(threat, mind.table.zone.centrality, mind.weights.contest_centre, mind.table.zone.wide)
    add_rivals_nearness(mind, threat, mind.weights.contest_radius)
    discount(appeal, mind.table.fee, threat, mind.weights.contest_weight * 128 // 100, mind.table.zone.wide)
