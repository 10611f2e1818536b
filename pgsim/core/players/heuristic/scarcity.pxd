"""The risk that a fuel runs out next round. Most late games turn on this."""

from pgsim.core.bits cimport clamp
from pgsim.core.players.common.arithmetic cimport percent
from pgsim.core.players.heuristic.memory cimport Demand
from pgsim.core.players.heuristic.outlook cimport demand_of
from pgsim.core.players.heuristic.parameters cimport params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport NORTH, SOUTH
from pgsim.core.rules.shop cimport tokens_on_offer
from pgsim.core.state cimport Company, Table
from pgsim.core.tokens cimport FUELS, Tokens, amount, shortfall


cdef inline int tokens_left(const Table* table, int fuel) noexcept nogil:
    cdef int left = tokens_on_offer(table, SOUTH, fuel) + amount(table.fuel[<int>NORTH], fuel)
    return left + amount(table.supply, fuel) * (fuel == table.rules.stored_fuel)


cdef inline int tokens_at_risk(const Agent* agent, int fuel, int needed, int bought) noexcept nogil:
    """How many of `needed` tokens may be gone next round, when `bought` more leave the market in this one."""
    cdef const Demand* demand = demand_of(agent)
    cdef int rivals = amount(demand.total - demand.burned[agent.seat], fuel)
    cdef int left = max(tokens_left(agent.table, fuel) - bought, 0) + demand.refill[fuel]
    return clamp(needed + percent(rivals * params_of(agent).rivals_hoard) - left, 0, needed)


cdef inline int exposure(const Agent* agent) noexcept nogil:
    """The tokens that the seat may fail to get next round, once it has burned this round's."""
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef Tokens lacking = shortfall(shortfall(company.rack, company.stock), company.rack)
    cdef int tokens = 0, fuel
    for fuel in range(FUELS):
        tokens += tokens_at_risk(agent, fuel, amount(lacking, fuel), 0)
    return tokens
