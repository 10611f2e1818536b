"""The heuristic in the bureaucracy: which plants to fire, and on what."""

from libc.stdint cimport INT32_MIN

from pgsim.core.players.common.arithmetic cimport CENTS, option_in, scored
from pgsim.core.players.common.shopping cimport fire_everything, fuel_to_burn, needs_every_plant
from pgsim.core.players.heuristic.parameters cimport params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport SOUTH
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.rack cimport MAX_SUBSETS, fuelled_capacity, list_subsets
from pgsim.core.rules.shop cimport places_empty
from pgsim.core.state cimport Company, Table
from pgsim.core.tokens cimport ANY_FUEL, FUELS, POWER, Tokens, amount, covers


cdef inline int price_of_two(const Table* table, int fuel) noexcept nogil:
    return table.in_step[<int>SOUTH].next_two[fuel][places_empty(table, SOUTH, fuel)]


cdef inline int plants_worth_firing(const Agent* agent, const Tokens* load, int subsets, int first) noexcept nogil:
    """The best pay less what the fuel would cost to replace."""
    cdef int price[FUELS]
    cdef const Table* table = agent.table
    cdef const Company* company = &table.company[agent.seat]
    cdef int least = min(fuelled_capacity(table, company), company.cities) if table.rules.must_power else 0
    cdef int best = INT32_MIN if least else 0, subset, fuel, worth
    for fuel in range(FUELS):
        price[fuel] = price_of_two(table, fuel)
    for subset in range(1, subsets):
        if covers(company.stock, load[subset]) and amount(load[subset], POWER) >= least:
            worth = price[first] * amount(load[subset], ANY_FUEL)
            for fuel in range(FUELS):
                worth += (price[fuel] - price[first]) * amount(load[subset], fuel)
            pay = table.rules.payment[min(amount(load[subset], POWER), company.cities)] - table.rules.payment[0]
            best = max(best, scored(2 * CENTS * pay - params_of(agent).burn_thrift * worth, subset))
    return option_in(best)


cdef inline Move choose_firing(const Agent* agent) noexcept nogil:
    """Hybrids burn the cheaper fuel."""
    cdef Tokens load[MAX_SUBSETS]
    cdef const Table* table = agent.table
    cdef const Company* company = &table.company[agent.seat]
    cdef int first = price_of_two(table, 1) < price_of_two(table, 0)
    if covers(company.stock, company.rack) & needs_every_plant(table, company):
        return fire_everything(table, company, first)  # the purchase has judged that it pays
    subset = plants_worth_firing(agent, load, list_subsets(table, company, load), first)
    return Move(subset, 0, fuel_to_burn(company.stock, load[subset], first))
