"""The master: plays the learned player's best few moves out for a round or so, and lets the network judge the end.

Its rivals differ from deck to deck, since a search with one exact model of them mostly exploits that model.
"""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport has
from pgsim.core.play cimport RunningGame, take_turn
from pgsim.core.players.heuristic.parameters cimport Parameters
from pgsim.core.players.heuristic.player cimport make_heuristic
from pgsim.core.players.interface cimport MASTER, Agent, Choice
from pgsim.core.players.learned.evaluator cimport CHANCE_BITS, Evaluator, evaluate, final_chances, start_evaluator
from pgsim.core.players.learned.judge cimport Judge, LearnedParameters, start_judge
from pgsim.core.players.learned.player cimport decide, learned_limit, make_learned
from pgsim.core.players.moves cimport Shortlist, add_alternatives
from pgsim.core.players.robot.player cimport make_robot
from pgsim.core.players.search.halving cimport SLOW_DECISIONS, SearchMethod, best_by_playouts, start_imagined_game
from pgsim.core.rng cimport FORK_STREAM, below, keyed
from pgsim.core.rulebook cimport MAX_SEATS
from pgsim.core.state cimport AUCTION, BID, GAME_OVER, OFFER, Decision, Table

cdef enum:
    SHORTLISTED = 5          # purchases of fuel, or turns to build
    HEURISTIC_RIVALS = 25    # in percent; the others are learned
    RIVALS_NOISE = 1         # in Elektro
    PLAYOUT_LOOK_AHEAD = 5   # in cities from the end: before that, more playouts are worth more
    CAUTION = 50             # as in SearchMethod: a lead of 0.7 standard errors
    REWARD_BITS = 14

cdef struct MasterParameters:
    LearnedParameters own  # first, so that a master passes for a learned player
    LearnedParameters self_in_playouts
    LearnedParameters learned_rival
    Parameters heuristic_rival


cdef inline const MasterParameters* master_params(const Agent* agent) noexcept nogil:
    return <const MasterParameters*>agent.parameters


cdef inline void seat_varied_rivals(RunningGame* dealt, const Agent* searcher, uint64_t key) noexcept nogil:
    """A Reseat."""
    cdef const MasterParameters* params = master_params(searcher)
    for seat in range(searcher.table.rules.players):
        agent = &dealt.agent[seat]
        if seat == searcher.seat:
            make_learned(agent, &params.self_in_playouts)
        elif has(searcher.table.robots, seat):
            make_robot(agent)
        elif below(keyed(key, FORK_STREAM << 8 | seat), 100) < HEURISTIC_RIVALS:
            make_heuristic(agent, &params.heuristic_rival)
        else:
            make_learned(agent, &params.learned_rival)


cdef inline int play_a_round(RunningGame* running, const Agent* searcher) noexcept nogil:
    """A Playout: through the next auction that the move bears on, to the start of the round after it."""
    cdef Evaluator evaluator
    cdef int chances[MAX_SEATS]
    cdef const Table* table = &running.game.table
    cdef int last_round = searcher.table.round + (searcher.table.phase != AUCTION)
    while table.round <= last_round and take_turn(running):
        pass
    if table.round > last_round:
        start_evaluator(&evaluator, master_params(searcher).own.network, table, searcher.seat)
        evaluate(&evaluator, table, chances)
    elif table.decision == GAME_OVER:
        final_chances(table, chances)
    else:
        return 0  # unfinished
    return chances[searcher.seat] >> (CHANCE_BITS - REWARD_BITS)


cdef inline void list_best_moves(const Agent* agent, Decision decision, Shortlist* shortlist) noexcept nogil:
    """The first is the learned player's own."""
    cdef Judge judge
    cdef Choice usual
    start_judge(&judge, agent)
    judge.shortlist, shortlist.moves.count, shortlist.room = shortlist, 0, SHORTLISTED
    decide(&judge, decision, &usual)
    if not shortlist.moves.count:
        shortlist.moves.choice[0], shortlist.moves.count = usual, 1
    if decision == OFFER or decision == BID:
        add_alternatives(agent.table, agent.seat, decision, &shortlist.moves)


cdef inline void master_choose(const Agent* agent, Decision decision, Choice* choice) noexcept nogil:
    cdef Shortlist shortlist
    cdef RunningGame dealt
    cdef int budget = master_params(agent).own.model.search_budget
    cdef SearchMethod method = SearchMethod(budget, CAUTION, seat_varied_rivals, play_a_round)
    list_best_moves(agent, decision, &shortlist)
    start_imagined_game(&dealt, agent.table)
    choice[0] = shortlist.moves.choice[best_by_playouts(agent, &dealt, decision, &shortlist.moves, &method)]


cdef inline int master_limit(const Agent* agent, int card) noexcept nogil:
    cdef Choice choice
    if agent.table.decision != BID or card != agent.table.lot.card:
        return learned_limit(agent, card)
    master_choose(agent, BID, &choice)
    return choice.move.bid


cdef inline void make_master(Agent* agent, MasterParameters* params, const LearnedParameters* own) noexcept nogil:
    params.own = params.self_in_playouts = own[0]
    params.self_in_playouts.look_ahead, params.self_in_playouts.noise = PLAYOUT_LOOK_AHEAD, 0
    params.learned_rival, params.heuristic_rival = params.self_in_playouts, own.model
    params.learned_rival.noise = params.heuristic_rival.noise = RIVALS_NOISE
    agent.kind, agent.choose, agent.bid_limit, agent.inlined = MASTER, master_choose, master_limit, False
    agent.parameters, agent.calls_back = params, SLOW_DECISIONS
