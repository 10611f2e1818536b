"""The search player: plays each of a few moves out to the end, with its own heuristic in the rivals' seats too."""

from pgsim.core.bits cimport clamp, count_of, has
from pgsim.core.play cimport RunningGame, play_on
from pgsim.core.players.heuristic.bidding cimport choose_limit
from pgsim.core.players.heuristic.parameters cimport Parameters, params_of
from pgsim.core.players.heuristic.player cimport make_heuristic
from pgsim.core.players.interface cimport HEURISTIC, SEARCH, Agent, Choice
from pgsim.core.players.moves cimport MoveList
from pgsim.core.players.registry cimport Memories, memory_for
from pgsim.core.players.robot.player cimport make_robot
from pgsim.core.players.search.candidates cimport list_candidates
from pgsim.core.players.search.halving cimport SLOW_DECISIONS, SearchMethod, best_by_playouts, start_imagined_game
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.state cimport BID, GAME_OVER, Decision, Table

cdef enum:
    WIN = 600       # the reward for a win
    CITY_LEAD = 60  # and for each city of lead, up to three: it says more than a bare win or loss


cdef inline Agent own_heuristic(const Agent* agent) noexcept nogil:
    cdef Agent heuristic = agent[0]
    make_heuristic(&heuristic, params_of(agent))
    heuristic.memory = memory_for(<Memories*>agent.memory, HEURISTIC)
    return heuristic


cdef inline void imagine(const Agent* agent, RunningGame* running) noexcept nogil:
    """With this agent's heuristic in every seat but the robots'."""
    start_imagined_game(running, agent.table)
    running.memories = (<Memories*>agent.memory)[0]
    memory = &running.memories.heuristic
    for seat in range(agent.table.rules.players):
        if has(agent.table.robots, seat):
            make_robot(&running.agent[seat])
        else:
            make_heuristic(&running.agent[seat], params_of(agent))
        if seat != agent.seat:
            memory.appraisal[seat].stamp = 0  # the rivals' opinions are their own
            memory.clock[seat] = memory.clock[agent.seat]


cdef inline int play_to_the_end(RunningGame* running, const Agent* searcher) noexcept nogil:
    """A Playout."""
    cdef Outcome outcome
    cdef const Table* table = &running.game.table
    play_on(running)
    if table.decision != GAME_OVER:
        return 0
    score_game(table, &outcome)
    if has(outcome.winners, searcher.seat):
        return WIN // count_of(outcome.winners) + CITY_LEAD * min(outcome.margin, 3)
    return CITY_LEAD * clamp(outcome.powered[searcher.seat] - outcome.most_powered, -3, 0)


cdef inline void search(const Agent* agent, Decision decision, Choice* choice) noexcept nogil:
    cdef MoveList candidates
    cdef RunningGame dealt
    cdef Agent heuristic = own_heuristic(agent)
    cdef SearchMethod method = SearchMethod(params_of(agent).search_budget, 100, NULL, play_to_the_end)
    list_candidates(&heuristic, decision, &candidates)
    if candidates.count > 1:
        imagine(agent, &dealt)
    choice[0] = candidates.choice[best_by_playouts(agent, &dealt, decision, &candidates, &method)]


cdef inline int search_limit(const Agent* agent, int card) noexcept nogil:
    cdef Choice choice
    cdef Agent heuristic = own_heuristic(agent)
    if agent.table.decision != BID or card != agent.table.lot.card:
        return choose_limit(&heuristic, card)
    search(agent, BID, &choice)
    return choice.move.bid


cdef inline void make_search(Agent* agent, const Parameters* params) noexcept nogil:
    agent.kind, agent.choose, agent.bid_limit, agent.inlined = SEARCH, search, search_limit, False
    agent.parameters, agent.noise_seed = params, params.noise_seed
    agent.calls_back = SLOW_DECISIONS
