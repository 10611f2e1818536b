"""The heuristic behind the players' interface."""

from pgsim.core.players.common.mines cimport sell_from_all
from pgsim.core.players.common.shopping cimport largest_plant
from pgsim.core.players.heuristic.bidding cimport choose_limit, choose_offer, choose_scrap
from pgsim.core.players.heuristic.building cimport choose_houses
from pgsim.core.players.heuristic.buying cimport choose_purchase
from pgsim.core.players.heuristic.firing cimport choose_firing
from pgsim.core.players.heuristic.parameters cimport Parameters
from pgsim.core.players.heuristic.siting cimport choose_trust_site
from pgsim.core.players.interface cimport HEURISTIC, Agent, Choice
from pgsim.core.rules.flow cimport Move
from pgsim.core.state cimport ATTACH, BID, BUILD, BUY, FIRE, OFFER, PLACE_TRUST, SCRAP, SELL, Decision


cdef inline void heuristic_choose(const Agent* agent, Decision decision, Choice* choice) noexcept nogil:
    move = &choice.move
    move[0] = Move(0, 0, 0)
    if decision == OFFER:
        move.what = choose_offer(agent)
    elif decision == BID:
        move.bid = choose_limit(agent, agent.table.lot.card)
    elif decision == SCRAP:
        move[0] = choose_scrap(agent)
    elif decision == BUY:
        move[0] = choose_purchase(agent)
    elif decision == BUILD:
        choose_houses(agent, choice)
    elif decision == FIRE:
        move[0] = choose_firing(agent)
    elif decision == SELL:
        move[0] = sell_from_all(agent.table)
    elif decision == ATTACH:
        move.what = largest_plant(agent.table, agent.seat)
    elif decision == PLACE_TRUST:
        move.what = choose_trust_site(agent)


cdef inline void make_heuristic(Agent* agent, const Parameters* params) noexcept nogil:
    agent.kind, agent.choose, agent.bid_limit, agent.inlined = HEURISTIC, heuristic_choose, choose_limit, True
    agent.parameters, agent.noise_seed = params, params.noise_seed
