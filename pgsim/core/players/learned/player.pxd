"""The learned player behind the players' interface. It keeps nothing from one decision to the next."""

from pgsim.core.players.heuristic.player cimport heuristic_choose
from pgsim.core.players.interface cimport LEARNED, Agent, Choice
from pgsim.core.players.learned.auction cimport best_limit, best_offer, best_scrap
from pgsim.core.players.learned.building cimport best_houses
from pgsim.core.players.learned.fuel cimport best_firing, best_purchase, best_sale
from pgsim.core.players.learned.judge cimport Judge, LearnedParameters, start_judge
from pgsim.core.rules.flow cimport Move
from pgsim.core.state cimport BID, BUILD, BUY, FIRE, OFFER, SCRAP, SELL, Decision

# A seat that would lose can put off the end for ever. From this round on it builds as the heuristic does.
cdef enum:
    STALEMATE_ROUND = 30


cdef inline void decide(Judge* judge, Decision decision, Choice* choice) noexcept nogil:
    """The transformer and the Trust's first houses, which no table shows the worth of, go as the heuristic says."""
    move = &choice.move
    move[0] = Move(0, 0, 0)
    if decision == OFFER:
        move.what = best_offer(judge)
    elif decision == BID:
        move.bid = best_limit(judge, judge.agent.table.lot.card)
    elif decision == SCRAP:
        move[0] = best_scrap(judge)
    elif decision == BUY:
        move[0] = best_purchase(judge)
    elif decision == BUILD and judge.agent.table.round < STALEMATE_ROUND:
        best_houses(judge, choice)
    elif decision == FIRE:
        move[0] = best_firing(judge)
    elif decision == SELL:
        move[0] = best_sale(judge)
    else:
        heuristic_choose(&judge.adviser, decision, choice)


cdef inline void learned_choose(const Agent* agent, Decision decision, Choice* choice) noexcept nogil:
    cdef Judge judge
    start_judge(&judge, agent)
    decide(&judge, decision, choice)


cdef inline int learned_limit(const Agent* agent, int card) noexcept nogil:
    cdef Judge judge
    start_judge(&judge, agent)
    return best_limit(&judge, card)


cdef inline void make_learned(Agent* agent, const LearnedParameters* params) noexcept nogil:
    agent.kind, agent.choose, agent.bid_limit, agent.inlined = LEARNED, learned_choose, learned_limit, False
    agent.parameters, agent.noise_seed = params, params.model.noise_seed
