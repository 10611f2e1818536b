"""Houses on the board: where there is a space, and what it costs to get there."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy

from pgsim.core.bits cimport bit
from pgsim.core.events cimport emit
from pgsim.core.lanes cimport LANES, cost_in, lower, price_space, price_spaces
from pgsim.core.rulebook cimport NO_CARD, STEP_BEGINS
from pgsim.core.state cimport NOBODY, Company, Game, Table


cdef inline int fee_with(const Table* table, int city, int houses) noexcept nogil:
    return price_space(city, houses, table.rules.house_costs, table.step)


cdef inline void list_fees(const Table* table, int step, int16_t* fee) noexcept nogil:
    price_spaces(fee, table.houses, table.rules.house_costs, step, table.zone.cities)


cdef inline void open_spaces(Table* table) noexcept nogil:
    list_fees(table, table.step, table.fee)


cdef inline void begin_step(Game* game, int step) noexcept nogil:
    if game.table.step != step:
        game.table.step = step
        open_spaces(&game.table)
        emit(game, STEP_BEGINS, NO_CARD, NOBODY, step)


cdef inline void take_space(Table* table, int city) noexcept nogil:
    table.houses[city] += 1
    table.fee[city] = fee_with(table, city, table.houses[city])


cdef inline uint64_t empty_cities(const Table* table) noexcept nogil:
    cdef uint64_t taken = table.trust.network
    for seat in range(table.rules.players):
        taken |= table.company[seat].network
    return ~taken & (~<uint64_t>0 >> (LANES - table.zone.cities))


cdef inline int building_cost(const Table* table, const Company* company, int city) noexcept nogil:
    """For a city that is open to the company. Its reach is all zero until the first house."""
    return cost_in(company.reach[city] + table.fee[city])


cdef inline void connect(Table* table, Company* company, int city) noexcept nogil:
    if company.network:
        lower(company.reach, table.zone.route[city], table.zone.wide)
    else:
        memcpy(company.reach, table.zone.route[city], sizeof(company.reach))
    company.network |= bit(city)
    take_space(table, city)


cdef inline void count_city(Table* table, Company* company) noexcept nogil:
    company.cities += 1
    table.most_cities = max(table.most_cities, company.cities)
