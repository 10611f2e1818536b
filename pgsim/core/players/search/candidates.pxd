"""The choices that search compares at a decision. The first is always the heuristic's own."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit
from pgsim.core.lanes cimport LANES
from pgsim.core.players.heuristic.building cimport build_from
from pgsim.core.players.heuristic.buying cimport fuel_for_now
from pgsim.core.players.heuristic.player cimport heuristic_choose
from pgsim.core.players.heuristic.siting cimport best_rated, rate_starts
from pgsim.core.players.heuristic.stocking cimport Purchase, add_token
from pgsim.core.players.interface cimport Agent
from pgsim.core.players.moves cimport MoveList, add_alternatives, add_move
from pgsim.core.rulebook cimport SOLD_OUT
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.shop cimport Shop, bill
from pgsim.core.rules.sites cimport start_sites
from pgsim.core.state cimport BUILD, BUY, Decision, Table
from pgsim.core.tokens cimport FUELS

cdef enum:
    OTHER_STARTS = 3


cdef inline void add_purchases(const Agent* agent, MoveList* moves) noexcept nogil:
    """Just this round's fuel, fuel as if the game were ending, and a full store of each fuel."""
    cdef Shop shop
    cdef Purchase last = fuel_for_now(agent, True, &shop), plain = fuel_for_now(agent, False, &shop), full
    add_move(moves, Move(plain.side, 0, plain.basket))
    add_move(moves, Move(last.side, 0, last.basket))
    for fuel in range(FUELS):
        full = plain
        full.spare = agent.table.company[agent.seat].money - bill(&shop, plain.basket)
        while add_token(agent, &shop, &full, fuel, SOLD_OUT):
            pass
        add_move(moves, Move(plain.side, 0, full.basket))


cdef inline void add_starts(const Agent* agent, MoveList* moves) noexcept nogil:
    cdef int rating[LANES]
    cdef uint64_t free = start_sites(agent.table)
    rate_starts(agent, rating)
    for rank in range(OTHER_STARTS + 1):
        if not free:
            return
        city = best_rated(rating, free, 1)
        free &= ~bit(city)
        if rank:
            build_from(agent, city, &moves.choice[moves.count])
            moves.count += 1


cdef inline void list_candidates(const Agent* heuristic, Decision decision, MoveList* moves) noexcept nogil:
    cdef const Table* table = heuristic.table
    moves.count = 1
    heuristic_choose(heuristic, decision, &moves.choice[0])
    add_alternatives(table, heuristic.seat, decision, moves)
    if decision == BUY:
        add_purchases(heuristic, moves)
    elif decision == BUILD and not table.company[heuristic.seat].network:
        add_starts(heuristic, moves)
