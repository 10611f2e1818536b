"""What a first plant is worth. It will soon be scrapped, but it settles who buys fuel and builds first."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, count_of, has, lowest, without_lowest
from pgsim.core.players.common.arithmetic cimport CENTS, option_in, percent, scored
from pgsim.core.players.heuristic.memory cimport Appraisal
from pgsim.core.players.heuristic.outlook cimport price_at
from pgsim.core.players.heuristic.parameters cimport Parameters, noise_on, params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport NO_CARD, SOUTH, Plant
from pgsim.core.rules.market cimport market_plants, minimum_bid, on_sale
from pgsim.core.rules.shop cimport places_empty
from pgsim.core.state cimport OFFER, Table, highest_plant
from pgsim.core.tokens cimport FUELS, HYBRID, NO_FUEL, PLANT_KINDS


cdef inline int first_fuel(const Plant* plant) noexcept nogil:
    """A plant with a choice of fuels is taken to burn the first."""
    return plant.kind if plant.kind < FUELS else 0


cdef inline void price_first_plants(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    cdef const Parameters* params = params_of(agent)
    cdef int fuel, kind
    for fuel in range(FUELS):
        price = price_at(agent, fuel, places_empty(agent.table, SOUTH, fuel))
        appraisal.price[fuel] = percent(price * params.first_plant_fuel) + 10 * params.first_burn
    for kind in range(PLANT_KINDS):
        appraisal.bonus[kind] = 10 * params.first_uranium * (kind == agent.table.rules.uranium)
    appraisal.bonus[<int>HYBRID], appraisal.bonus[<int>NO_FUEL] = 10 * params.first_hybrid, 10 * params.first_eco


cdef inline int bare_surplus(const Agent* agent, const Appraisal* appraisal, int card) noexcept nogil:
    """In cents, at the minimum bid, whatever the rivals buy. Only its differences matter, as everybody must buy."""
    cdef const Plant* plant = &agent.table.rules.plant[card]
    cdef int value = 10 * params_of(agent).first_plant_power * plant.powers + appraisal.bonus[plant.kind]
    value -= plant.burns * appraisal.price[first_fuel(plant)] + params_of(agent).low_first_plant * plant.number
    return value - CENTS * minimum_bid(agent.table, card)


cdef inline void foresee_first_plants(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    """The plants that the table will own: those bought, and the best of those that the other sales can reach."""
    cdef int merit[64]
    cdef const Table* table = agent.table
    cdef int buyers = count_of(table.waiting), reach = count_of(on_sale(table)) + buyers - 1, count = 0, best, i
    cdef uint64_t plants = market_plants(table)
    appraisal.foreseen = appraisal.least_likely = 0
    while plants and count < reach:
        surplus = bare_surplus(agent, appraisal, lowest(plants)) - 10 * params_of(agent).first_rank * count
        merit[count] = scored(surplus, lowest(plants))
        plants, count = without_lowest(plants), count + 1
    for _ in range(min(buyers, count)):
        best = 0
        for i in range(1, count):
            best = i if merit[i] > merit[best] else best
        appraisal.least_likely = bit(option_in(merit[best]))
        appraisal.foreseen |= appraisal.least_likely
        merit[best] = -(1 << 30)
    for seat in range(table.rules.players):
        appraisal.foreseen |= bit(highest_plant(table, seat)) & ~bit(NO_CARD)


cdef inline int first_surplus(const Agent* agent, const Appraisal* appraisal, int card) noexcept nogil:
    """In cents. Each rival with a lower plant will buy fuel and choose a start first."""
    cdef const Parameters* params = params_of(agent)
    cdef const Plant* plant = &agent.table.rules.plant[card]
    cdef const Plant* other
    cdef uint64_t displaced = 0 if has(appraisal.foreseen, card) else appraisal.least_likely
    cdef uint64_t lower = appraisal.foreseen & ~displaced & (bit(card) - 1)
    cdef int behind = 0, bought_first = 0
    while lower:
        other = &agent.table.rules.plant[lowest(lower)]
        bought_first += other.burns * (first_fuel(other) == first_fuel(plant))
        lower, behind = without_lowest(lower), behind + 1
    cdef int charge = params.first_place * behind + params.first_not_last * (behind > 0)
    charge += params.first_on_top * (behind == agent.table.rules.players - 1)
    charge = 10 * charge + params.first_fuel_shared * plant.burns * bought_first
    return bare_surplus(agent, appraisal, card) - charge + noise_on(agent, OFFER, card)
