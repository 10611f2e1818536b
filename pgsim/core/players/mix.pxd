"""Chances by playouts among a varied mix of players. One exact player would make them overconfident."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport count_of, has, lowest, without_lowest
from pgsim.core.play cimport RunningGame, forget_plans, rekey, take_turn
from pgsim.core.players.interface cimport Agent
from pgsim.core.players.learned.evaluator cimport SURE_WIN, Evaluator, evaluate, start_evaluator
from pgsim.core.players.learned.fuel cimport LEFT_DARK
from pgsim.core.players.learned.network cimport Network
from pgsim.core.players.master.player cimport list_best_moves
from pgsim.core.players.moves cimport MoveList, Shortlist, add_firings, add_move, add_sales, add_scraps
from pgsim.core.players.registry cimport memory_for
from pgsim.core.rng cimport FORK_STREAM, below, keyed
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD, Rules
from pgsim.core.rules.deck cimport top_card
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.rules.setup cimport redeal
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport ATTACH, FIRE, GAME_OVER, NOBODY, OFFER, PLACE_TRUST, SCRAP, SELL, Table, all_seats

cdef enum:
    MOST_IN_MIX = 32
    CLOSE_TO_END = 6  # cities. From there a playout goes on to the end, which the network judges least well

cdef struct Mix:
    int count
    Agent agent[MOST_IN_MIX]
    Network network  # which judges where a playout stops


cdef inline void deal_to_mix(RunningGame* running, const Mix* mix, int viewer, uint64_t key) noexcept nogil:
    """Draws a player for each seat, and a deck that fits what one seat knows, or with NOBODY what any does."""
    table = &running.game.table
    cdef bint knows_top = table.spy != NOBODY and (viewer == NOBODY or viewer == table.spy)
    for seat in range(table.rules.players):
        agent = &running.agent[seat]
        agent[0] = mix.agent[below(keyed(key, FORK_STREAM << 8 | seat), mix.count)]
        agent.table, agent.memory, agent.seat = table, memory_for(&running.memories, agent.kind), seat
    redeal(&running.game, top_card(&running.game) if knows_top else <int>NO_CARD, key)
    rekey(running, key)
    forget_plans(running)


cdef inline bint stops_playout(const Table* table, int last_round) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef bint near_last_round = rules.end_by_round and table.round + 1 >= rules.end_by_round
    if table.round <= last_round or table.decision != OFFER or table.waiting != all_seats(table):
        return False
    return table.most_cities + CLOSE_TO_END < rules.end_cities and not near_last_round


cdef inline void play_and_judge(RunningGame* running, const Mix* mix, int last_round, double* wins) noexcept nogil:
    """To the start of a round after `last_round`, where the network gives the chances, or else to the end."""
    cdef Evaluator evaluator
    cdef Outcome outcome
    cdef int chances[MAX_SEATS]
    cdef double share
    cdef const Table* table = &running.game.table
    while not stops_playout(table, last_round):
        if not take_turn(running):
            score_game(table, &outcome)
            share = (table.decision == GAME_OVER) / <double>count_of(outcome.winners)
            for seat in range(table.rules.players):
                wins[seat] = share * has(outcome.winners, seat)
            return
    start_evaluator(&evaluator, mix.network, table, 0)
    evaluate(&evaluator, table, chances)
    for seat in range(table.rules.players):
        wins[seat] = chances[seat] / <double>SURE_WIN


cdef inline void add_trust_sites(const Table* table, MoveList* moves) noexcept nogil:
    cdef uint64_t sites = trust_sites(table)
    while sites:
        add_move(moves, Move(lowest(sites), 0, 0))
        sites = without_lowest(sites)


cdef inline void list_candidates_for_advice(const Agent* expert, Shortlist* shortlist) noexcept nogil:
    """The moves that are worth playouts. The first is the expert's own."""
    cdef const Table* table = expert.table
    moves = &shortlist.moves
    list_best_moves(expert, table.decision, shortlist)
    if table.decision == SCRAP:
        add_scraps(table, expert.seat, moves)
    elif table.decision == FIRE:
        add_firings(table, expert.seat, LEFT_DARK, moves)
    elif table.decision == SELL:
        add_sales(table, expert.seat, moves)
    elif table.decision == PLACE_TRUST:
        add_trust_sites(table, moves)
    for slot in range(table.rules.plant_limit if table.decision == ATTACH else 0):
        if table.company[expert.seat].plant[slot]:
            add_move(moves, Move(slot, 0, 0))
