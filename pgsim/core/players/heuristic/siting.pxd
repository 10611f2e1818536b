"""The heuristic and the map: where to start, which spaces to take first, and where the Trust goes."""

from libc.stdint cimport INT16_MAX, int16_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport count_of, has, lowest, without_lowest
from pgsim.core.lanes cimport LANES, add_nearness, cost_in, discount, lower, scale
from pgsim.core.players.common.arithmetic cimport nth_rival, option_in, scored
from pgsim.core.players.heuristic.parameters cimport Parameters, noise_on, params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport Zone
from pgsim.core.rules.board cimport empty_cities
from pgsim.core.rules.sites cimport start_sites
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport BUILDING, PLACE_TRUST, Company, Table

# By city: how near the free cities are, within each of three radii, and how near the rivals.
cdef struct Surroundings:
    int16_t doorstep[LANES]
    int16_t cluster[LANES]
    int16_t outlets[LANES]
    int16_t crowding[LANES]


cdef inline void add_rivals_nearness(const Agent* agent, int16_t* nearness, int radius) noexcept nogil:
    cdef const Company* company
    cdef const Table* table = agent.table
    for rival in range(table.rules.players - 1):
        company = &table.company[nth_rival(agent.seat, rival)]
        add_nearness(nearness, company.reach, radius * (company.network != 0), table.zone.wide)


cdef inline void find_nearest_rivals(const Table* table, int16_t* reach) noexcept nogil:
    """The cheapest route to each free city from anybody's network, as keys."""
    for city in range(LANES):
        reach[city] = INT16_MAX
    for seat in range(table.rules.players):
        if table.company[seat].network:
            lower(reach, table.company[seat].reach, table.zone.wide)


cdef inline void measure_starts(const Agent* agent, Surroundings* around) noexcept nogil:
    """A free city counts only from as far as the seat could still claim it against the nearest rival."""
    cdef int16_t rivals[LANES]
    cdef const Parameters* params = params_of(agent)
    cdef const Zone* zone = agent.table.zone
    cdef uint64_t free = empty_cities(agent.table)
    memset(around, 0, sizeof(Surroundings))
    find_nearest_rivals(agent.table, rivals)
    while free:
        city = lowest(free)
        claim = cost_in(rivals[city]) + params.rival_slack
        add_nearness(around.doorstep, zone.route[city], min(params.doorstep_radius, claim), zone.wide)
        add_nearness(around.cluster, zone.route[city], min(params.cluster_radius, claim), zone.wide)
        add_nearness(around.outlets, zone.route[city], min(params.outlet_radius, claim), zone.wide)
        free = without_lowest(free)
    add_rivals_nearness(agent, around.crowding, params.crowding_radius)


cdef inline int weight_of_outlets(const Agent* agent) noexcept nogil:
    """In tenths. The rivals who have still to start will take some of the ways out."""
    cdef int to_come = count_of(agent.table.waiting) if agent.table.phase == BUILDING else 0
    return params_of(agent).outlet_weight * max(100 - params_of(agent).outlet_doubt * to_come, 0) // 10


cdef inline void rate_starts(const Agent* agent, int* rating) noexcept nogil:
    """The cheapest cluster of free cities, with a way out, less the crowding."""
    cdef Surroundings around
    cdef const Parameters* params = params_of(agent)
    cdef const Zone* zone = agent.table.zone
    cdef int16_t doorstep = 10 * params.doorstep_weight, cluster = 10 * params.cluster_weight
    cdef int16_t outlets = weight_of_outlets(agent), crowding = 10 * params.crowding_weight
    cdef int cities = zone.cities, city
    measure_starts(agent, &around)
    for city in range(cities):
        rating[city] = doorstep * around.doorstep[city] + cluster * around.cluster[city]
        rating[city] += outlets * around.outlets[city] - crowding * around.crowding[city]
    for city in range(cities if zone.nuclear_cities or params.noise else 0):
        bonus = params.nuclear_home * has(zone.nuclear_cities, city) + noise_on(agent, PLACE_TRUST, city) // 4
        rating[city] += 10 * bonus


cdef inline int best_rated(const int* rating, uint64_t cities, int sign) noexcept nogil:
    """-1 if there are no cities to choose from."""
    cdef int best = -(1 << 30)
    if not cities:
        return -1
    while cities:
        best = max(best, scored(sign * rating[lowest(cities)], lowest(cities)))
        cities = without_lowest(cities)
    return option_in(best)


cdef inline int choose_first_city(const Agent* agent) noexcept nogil:
    cdef int rating[LANES]
    rate_starts(agent, rating)
    return best_rated(rating, start_sites(agent.table), 1)


cdef inline int choose_trust_site(const Agent* agent) noexcept nogil:
    """One player spoils the good starts, which the rival may get to first; the other keeps them free."""
    cdef int rating[LANES]
    cdef bint blocks = (params_of(agent).trust_blocking > 0) == (agent.table.order[0] == agent.seat)
    rate_starts(agent, rating)
    return best_rated(rating, trust_sites(agent.table), 1 if blocks else -1)


cdef inline void rate_spaces(const Agent* agent, int16_t* appeal) noexcept nogil:
    """The fees, less a discount on spaces that a rival could take first, or that have many cities close by."""
    cdef int16_t threat[LANES]
    scale(threat, agent.table.zone.centrality, params_of(agent).contest_centre, agent.table.zone.wide)
    add_rivals_nearness(agent, threat, params_of(agent).contest_radius)
    discount(appeal, agent.table.fee, threat, params_of(agent).contest_weight * 128 // 100, agent.table.zone.wide)
