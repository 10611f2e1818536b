"""How late in the game it is, in 256ths, and parameters that change with that."""

from pgsim.core.players.heuristic.memory cimport Clock, memory_of
from pgsim.core.players.heuristic.parameters cimport params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.state cimport Table

cdef enum:
    HALFWAY = 128  # before it, fuel is taken not to run out
    END_CASH = 13  # what a leader holds near the end, for each city of the threshold


cdef inline int lateness(const Agent* agent) noexcept nogil:
    cdef Clock* clock = &memory_of(agent).clock[agent.seat]
    if clock.round != agent.table.round:
        clock[0] = Clock(agent.table.round, progress_of_leader(agent))
    return clock.late


cdef inline int progress_of_leader(const Agent* agent) noexcept nogil:
    """Cash counts, as it will soon be cities."""
    cdef const Table* table = agent.table
    cdef int per_elektro = params_of(agent).clock_cash, lead = 0
    for seat in range(table.rules.players):
        lead = max(lead, 1000 * table.company[seat].cities + per_elektro * min(table.company[seat].money, 1000))
    cdef int by_cities = min(lead * 256 // (table.rules.end_cities * (1000 + END_CASH * per_elektro)), 256)
    return max(by_cities, 256 * table.round // table.rules.end_by_round) if table.rules.end_by_round else by_cities


cdef inline int blend(int early, int late, int lateness) noexcept nogil:
    return (early * (256 - lateness) + late * lateness) >> 8


cdef inline int curve(int early, int mid, int late, int lateness) noexcept nogil:
    if lateness < HALFWAY:
        return blend(early, mid, 2 * lateness)
    return blend(mid, late, 2 * (lateness - HALFWAY))
