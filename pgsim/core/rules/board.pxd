"""Houses on the board: where there is a space, and what it costs to get there."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy

from pgsim.core.bits cimport bit
from pgsim.core.events cimport emit
from pgsim.core.lanes cimport LANES, city_in, cost_in, lower, price_spaces
from pgsim.core.rulebook cimport NO_CARD, STEP_BEGINS, Zone
from pgsim.core.rules.shop cimport set_prices
from pgsim.core.state cimport NOBODY, Company, Game, Table

cdef enum:
    SECOND_NETWORK = 64  # a site is a city, plus this if the house is to start the second network


cdef inline int fee_with(const Table* table, int city, int houses) noexcept nogil:
    return table.zone.fee[table.step - 1][houses][city]


cdef inline void list_fees(const Table* table, int step, int16_t* fee) noexcept nogil:
    price_spaces(fee, table.houses, &table.zone.fee[step - 1][0][0], table.zone.most_spaces)


cdef inline void open_spaces(Table* table) noexcept nogil:
    list_fees(table, table.step, table.fee)


cdef inline void begin_step(Game* game, int step) noexcept nogil:
    if game.table.step != step:
        game.table.step, game.table.building_step = step, max(game.table.building_step, step)
        open_spaces(&game.table)
        set_prices(&game.table)
        emit(game, STEP_BEGINS, NO_CARD, NOBODY, step)


cdef inline void take_space(Table* table, int city) noexcept nogil:
    table.houses[city] += 1
    table.fee[city] = fee_with(table, city, table.houses[city])


cdef inline uint64_t all_cities(const Zone* zone) noexcept nogil:
    return ~<uint64_t>0 >> (LANES - zone.cities)


cdef inline uint64_t empty_cities(const Table* table) noexcept nogil:
    cdef uint64_t taken = table.trust.network
    for seat in range(table.rules.players):
        taken |= table.company[seat].network
    return ~taken & all_cities(table.zone)


cdef inline uint64_t open_cities(const Table* table) noexcept nogil:
    """Those with a free space in this Step."""
    cdef uint64_t cities = 0
    for city in range(table.zone.cities):
        cities |= <uint64_t>(table.fee[city] >= 0) << city
    return cities


cdef inline int free_spaces(const Table* table) noexcept nogil:
    cdef int count = 0, city
    for city in range(table.zone.cities):
        count += max(table.zone.spaces[table.step - 1][city] - table.houses[city], 0)
    return count


cdef inline int building_cost(const Table* table, const Company* company, int site) noexcept nogil:
    """For a site that is open to the company. Its reach is all zero until the first house."""
    if site >= SECOND_NETWORK:
        return cost_in(table.fee[city_in(site)]) + table.rules.second_network
    return cost_in(company.reach[site] + table.fee[site])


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


cdef inline int place_house(Table* table, Company* company, int site) noexcept nogil:
    """Returns what the company has paid for it."""
    cdef int cost = building_cost(table, company, site)
    company.money -= cost
    company.started_twice |= site >= SECOND_NETWORK
    connect(table, company, city_in(site))
    count_city(table, company)
    table.houses_built += 1
    return cost
