"""Where a company may build: to start a network, to start a second, or along a route."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport lowest
from pgsim.core.lanes cimport cost_in
from pgsim.core.rulebook cimport NO_ROUTE, Zone
from pgsim.core.rules.board cimport empty_cities, open_cities
from pgsim.core.state cimport Company, Table


cdef inline uint64_t start_sites(const Table* table) noexcept nogil:
    cdef uint64_t free = open_cities(table) if table.rules.start_cities else empty_cities(table)
    return free & table.zone.starts[table.step - 1]


cdef inline uint64_t linked_to(const Zone* zone, uint64_t network) noexcept nogil:
    """The cities that some route joins to a network, its own among them."""
    cdef uint64_t linked = 0
    while network & ~linked:
        linked |= zone.part[lowest(network & ~linked)]
    return linked


cdef inline bint may_start_again(const Table* table, const Company* company) noexcept nogil:
    return table.rules.second_network >= 0 and not company.started_twice


cdef inline uint64_t barred_starts(const Table* table, uint64_t network) noexcept nogil:
    """Where this network keeps its owner from starting a second."""
    return network if table.rules.start_cities else linked_to(table.zone, network)


cdef inline uint64_t second_sites(const Table* table, uint64_t network) noexcept nogil:
    """For a company with this network that may start again."""
    return start_sites(table) & ~barred_starts(table, network)


cdef inline bint only_starts(const Table* table) noexcept nogil:
    """Whether a house can do nothing but start a network."""
    return table.rules.start_cities and table.round == 1


cdef inline bint has_route(const Company* company, int city) noexcept nogil:
    return 0 <= cost_in(company.reach[city]) < NO_ROUTE


cdef inline bint could_build(const Table* table, const Company* company) noexcept nogil:
    """With any amount of cash."""
    if company.cities >= table.rules.houses:
        return False
    if not company.network:
        return start_sites(table) != 0
    for city in range(0 if only_starts(table) else table.zone.cities):
        if table.fee[city] >= 0 and has_route(company, city):
            return True
    return may_start_again(table, company) and second_sites(table, company.network) != 0
