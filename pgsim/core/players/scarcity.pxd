"""Fuel that runs out: denying it to rivals, and the risk of being denied. Most late games turn on this."""

from pgsim.core.bits cimport clamp
from pgsim.core.players.mind cimport Demand, Mind, percent
from pgsim.core.players.outlook cimport demand_of
from pgsim.core.rulebook cimport NORTH, SOUTH
from pgsim.core.state cimport Company, Table, capacity_of
from pgsim.core.tokens cimport FUELS, HYBRID, Tokens, amount, shortfall


cdef inline int tokens_left(const Table* table, int fuel) noexcept nogil:
    cdef int left = amount(table.fuel[<int>SOUTH], fuel) + amount(table.fuel[<int>NORTH], fuel)
    return left + amount(table.supply, fuel) * (fuel == table.rules.stored_fuel)


cdef inline int tokens_at_risk(const Mind* mind, int fuel, int needed, int bought) noexcept nogil:
    """How many of `needed` tokens may be gone next round, when `bought` more leave the market in this one."""
    cdef const Demand* demand = demand_of(mind)
    cdef int rivals = amount(demand.total - demand.burned[mind.seat], fuel)
    cdef int left = max(tokens_left(mind.table, fuel) - bought, 0) + demand.refill[fuel]
    return clamp(needed + percent(rivals * mind.weights.rivals_hoard) - left, 0, needed)


cdef inline int exposure(const Mind* mind) noexcept nogil:
    """The tokens that the seat may fail to get next round, once it has burned this round's."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef Tokens lacking = shortfall(shortfall(company.rack, company.stock), company.rack)
    cdef int tokens = 0, fuel
    for fuel in range(FUELS):
        tokens += tokens_at_risk(mind, fuel, amount(lacking, fuel), 0)
    return tokens


cdef inline int harm_done(const Mind* mind, Tokens basket, int own_score) noexcept nogil:
    """In percent of a contender: the rivals still to buy who go short, once this basket has gone."""
    cdef const Company* company
    cdef const Table* table = mind.table
    cdef int left[FUELS]
    cdef int harm = 0, fuel, mixed
    cdef bint cold
    for fuel in range(FUELS):
        left[fuel] = tokens_left(table, fuel) - amount(basket, fuel)
    for place in range(table.place - 1, -1, -1):
        company = &table.company[table.order[place]]
        lacking = shortfall(company.stock, company.rack)
        cold = False
        for fuel in range(FUELS):
            if amount(lacking, fuel) > left[fuel]:
                cold = True
            else:
                left[fuel] -= amount(lacking, fuel)
        mixed = max(amount(lacking, HYBRID) - amount(lacking, 0) - amount(lacking, 1), 0)
        if mixed > left[0] + left[1]:
            cold = True
        elif mixed:
            fuel = left[1] > left[0]
            left[1 - fuel] -= max(mixed - left[fuel], 0)
            left[fuel] = max(left[fuel] - mixed, 0)
        harm += cold * (100 if capacity_of(company) >= own_score else mind.weights.denial_of_weaker)
    return harm
