"""Chooses among a few whole-turn moves by playouts, with successive halving. Both searching players use it.

A searcher is given the table like any other player, and deals itself decks that fit it.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from pgsim.core.play cimport RunningGame, carry_out, copy_running_game, rekey
from pgsim.core.players.interface cimport Agent, Choice
from pgsim.core.players.moves cimport MAX_MOVES, MoveList
from pgsim.core.players.registry cimport clear_memories
from pgsim.core.rng cimport keyed
from pgsim.core.rules.setup cimport redeal
from pgsim.core.state cimport Decision, Table

cdef enum:
    STAGES = 3  # after each, the worse half of the candidates is dropped
    SLOW_DECISIONS = 0b11011100  # by bit: OFFER, BID, SCRAP, BUY and BUILD, before which Ctrl-C is looked for

# Seats the players of one deck's playouts.
ctypedef void (*Reseat)(RunningGame* dealt, const Agent* searcher, uint64_t key) noexcept nogil

# Plays on from the searcher's move, and returns its reward.
ctypedef int (*Playout)(RunningGame* running, const Agent* searcher) noexcept nogil

cdef struct SearchMethod:
    int budget     # playouts a decision
    int caution    # the square of the standard errors by which a move must beat the first, in percent
    Reseat reseat  # NULL keeps the players
    Playout play_out

# A candidate's rewards less those of the first, on the same decks.
cdef struct Tally:
    int64_t gain
    int64_t squares
    bint dropped


cdef inline void start_imagined_game(RunningGame* running, const Table* table) noexcept nogil:
    """The table, with no deck and no players yet."""
    memset(running, 0, sizeof(RunningGame))
    running.game.table = table[0]
    running.game.table.house_rules_act = False
    clear_memories(&running.memories)
    for seat in range(table.rules.players):
        running.agent[seat].seat = seat


cdef inline int reward_of(
    const Agent* searcher, const RunningGame* dealt, Decision decision, const Choice* choice, Playout play_out
) noexcept nogil:
    cdef RunningGame running
    copy_running_game(&running, dealt)
    carry_out(&running, decision, searcher.seat, choice)
    return play_out(&running, searcher)


cdef inline void play_deck(
    const Agent* searcher, const RunningGame* dealt, Decision decision, const MoveList* candidates, Playout play_out,
    Tally* tallies,
) noexcept nogil:
    cdef int64_t usual = reward_of(searcher, dealt, decision, &candidates.choice[0], play_out), gain
    for i in range(1, candidates.count):
        if not tallies[i].dropped:
            gain = reward_of(searcher, dealt, decision, &candidates.choice[i], play_out) - usual
            tallies[i].gain += gain
            tallies[i].squares += gain * gain


cdef inline int leading(const Tally* tallies, int count, int sign) noexcept nogil:
    """The best alternative still in the running; with sign -1, the worst."""
    cdef int chosen = 0
    for i in range(1, count):
        if not tallies[i].dropped and (not chosen or sign * tallies[i].gain > sign * tallies[chosen].gain):
            chosen = i
    return chosen


cdef inline int best_by_playouts(
    const Agent* searcher, RunningGame* dealt, Decision decision, const MoveList* candidates, const SearchMethod* method
) noexcept nogil:
    """The index of the move to make. The first stands unless another clearly leads it."""
    cdef Tally tallies[MAX_MOVES]
    cdef uint64_t key = keyed(keyed(searcher.key, searcher.table.round << 8 | decision), searcher.table.market)
    cdef int left = candidates.count - 1
    memset(tallies, 0, sizeof(tallies))
    for stage in range(STAGES if left else 0):
        for _ in range(max(method.budget // (STAGES * (left + 1)), 1)):
            key = keyed(key, 0)
            redeal(&dealt.game, searcher.spied, key)
            if method.reseat != NULL:
                method.reseat(dealt, searcher, key)
            rekey(dealt, key)
            play_deck(searcher, dealt, decision, candidates, method.play_out, tallies)
        if not tallies[leading(tallies, candidates.count, 1)].gain > 0 and stage:
            return 0
        for _ in range(left // 2):
            tallies[leading(tallies, candidates.count, -1)].dropped = True
        left -= left // 2
    best = leading(tallies, candidates.count, 1)
    gain = tallies[best].gain
    return best if gain > 0 and gain * gain > method.caution * tallies[best].squares // 100 else 0
