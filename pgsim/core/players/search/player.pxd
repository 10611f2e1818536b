"""The search player: tries a few whole-turn choices, and plays each out with the heuristic.

It is given the table like any other player, and deals itself decks that fit it. It takes the rivals
to play as its own heuristic does.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport clamp, count_of, has
from pgsim.core.play cimport RunningGame, carry_out, copy_running_game, play_on, rekey
from pgsim.core.players.heuristic.bidding cimport choose_limit
from pgsim.core.players.heuristic.parameters cimport Parameters, params_of
from pgsim.core.players.heuristic.player cimport make_heuristic
from pgsim.core.players.interface cimport HEURISTIC, SEARCH, Agent, Choice
from pgsim.core.players.moves cimport MAX_MOVES, MoveList
from pgsim.core.players.registry cimport Memories, memory_for
from pgsim.core.players.robot.player cimport make_robot
from pgsim.core.players.search.candidates cimport list_candidates
from pgsim.core.rng cimport keyed
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.rules.setup cimport redeal
from pgsim.core.state cimport BID, BUILD, BUY, GAME_OVER, OFFER, SCRAP, Decision, Table

cdef enum:
    WIN = 600       # the reward for a win
    CITY_LEAD = 60  # and for each city of lead, up to three: it says more than a bare win or loss
    STAGES = 3      # after each, the worse half of the candidates is dropped

# A candidate's rewards less those of the heuristic's own choice, on the same decks.
cdef struct Tally:
    int64_t gain
    int64_t squares
    bint dropped


cdef inline Agent own_heuristic(const Agent* agent) noexcept nogil:
    cdef Agent heuristic = agent[0]
    make_heuristic(&heuristic, params_of(agent))
    heuristic.memory = memory_for(<Memories*>agent.memory, HEURISTIC)
    return heuristic


cdef inline void imagine(const Agent* agent, RunningGame* running) noexcept nogil:
    """The position with this agent's heuristic in every seat but the robots', and no deck yet."""
    memset(running, 0, sizeof(RunningGame))
    running.game.table = agent.table[0]
    running.memories = (<Memories*>agent.memory)[0]
    memory = &running.memories.heuristic
    for seat in range(agent.table.rules.players):
        if has(agent.table.robots, seat):
            make_robot(&running.agent[seat])
        else:
            make_heuristic(&running.agent[seat], params_of(agent))
        running.agent[seat].seat = seat
        if seat != agent.seat:
            memory.appraisal[seat].stamp = 0  # the rivals' opinions are their own
            memory.clock[seat] = memory.clock[agent.seat]


cdef inline int reward(const Table* table, int seat) noexcept nogil:
    cdef Outcome outcome
    if table.decision != GAME_OVER:
        return 0
    score_game(table, &outcome)
    if has(outcome.winners, seat):
        return WIN // count_of(outcome.winners) + CITY_LEAD * min(outcome.margin, 3)
    return CITY_LEAD * clamp(outcome.powered[seat] - outcome.most_powered, -3, 0)


cdef inline int play_out(const RunningGame* dealt, int seat, Decision decision, const Choice* choice) noexcept nogil:
    cdef RunningGame running
    copy_running_game(&running, dealt)
    carry_out(&running, decision, seat, choice)
    play_on(&running)
    return reward(&running.game.table, seat)


cdef inline void play_deck(
    const RunningGame* dealt, int seat, Decision decision, const MoveList* candidates, Tally* tallies
) noexcept nogil:
    cdef int64_t usual = play_out(dealt, seat, decision, &candidates.choice[0]), gain
    for i in range(1, candidates.count):
        if not tallies[i].dropped:
            gain = play_out(dealt, seat, decision, &candidates.choice[i]) - usual
            tallies[i].gain += gain
            tallies[i].squares += gain * gain


cdef inline int leading(const Tally* tallies, int count, int sign) noexcept nogil:
    """The best alternative still in the running; with sign -1, the worst."""
    cdef int chosen = 0
    for i in range(1, count):
        if not tallies[i].dropped and (not chosen or sign * tallies[i].gain > sign * tallies[chosen].gain):
            chosen = i
    return chosen


cdef inline void search(const Agent* agent, Decision decision, Choice* choice) noexcept nogil:
    """Successive halving. The heuristic's choice stands unless another leads it by a standard error."""
    cdef MoveList candidates
    cdef Tally tallies[MAX_MOVES]
    cdef RunningGame dealt
    cdef Agent heuristic = own_heuristic(agent)
    list_candidates(&heuristic, decision, &candidates)
    choice[0] = candidates.choice[0]
    if candidates.count == 1:
        return
    memset(tallies, 0, sizeof(tallies))
    imagine(agent, &dealt)
    cdef uint64_t key = keyed(keyed(agent.key, agent.table.round << 8 | decision), agent.table.market)
    cdef int left = candidates.count - 1
    for stage in range(STAGES):
        for _ in range(max(params_of(agent).search_budget // (STAGES * (left + 1)), 1)):
            key = keyed(key, 0)
            redeal(&dealt.game, agent.spied, key)
            rekey(&dealt, key)
            play_deck(&dealt, agent.seat, decision, &candidates, tallies)
        if not tallies[leading(tallies, candidates.count, 1)].gain > 0 and stage:
            return
        for _ in range(left // 2):
            tallies[leading(tallies, candidates.count, -1)].dropped = True
        left -= left // 2
    best = leading(tallies, candidates.count, 1)
    if tallies[best].gain > 0 and tallies[best].gain * tallies[best].gain > tallies[best].squares:
        choice[0] = candidates.choice[best]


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
    agent.calls_back = 1 << OFFER | 1 << BID | 1 << SCRAP | 1 << BUY | 1 << BUILD  # for Ctrl-C: it is slow
