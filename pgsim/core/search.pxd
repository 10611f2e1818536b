"""The search player: tries a few whole-turn choices, and plays each out with the heuristic.

It is given the table like any other player, and deals itself decks that fit it. It takes the rivals
to play as its own heuristic does.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport clamp, count_of, has
from pgsim.core.play cimport Sitting, carry_out, copy_sitting, play_on, rekey
from pgsim.core.players.candidates cimport MAX_CANDIDATES, Candidates, list_candidates
from pgsim.core.players.mind cimport Choice, Mind
from pgsim.core.rng cimport keyed
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.rules.setup cimport redeal
from pgsim.core.state cimport GAME_OVER, Decision, Table

cdef enum:
    WIN = 600       # the reward for a win
    CITY_LEAD = 60  # and for each city of lead, up to three: it says more than a bare win or loss
    STAGES = 3      # after each, the worse half of the candidates is dropped

# A candidate's rewards less those of the heuristic's own choice, on the same decks.
cdef struct Record:
    int64_t gain
    int64_t squares
    bint dropped


cdef inline void imagine(const Mind* mind, Sitting* sitting) noexcept nogil:
    """The position with this mind's heuristic in every seat, and no deck yet."""
    memset(sitting, 0, sizeof(Sitting))
    sitting.game.table = mind.table[0]
    sitting.notes = mind.notes[0]
    for seat in range(mind.table.rules.players):
        if not has(mind.table.robots, seat):
            sitting.mind[seat].weights = mind.weights
        sitting.mind[seat].seat = seat
        if seat != mind.seat:
            sitting.notes.appraisal[seat].stamp = 0  # the rivals' opinions are their own
            sitting.notes.clock[seat] = mind.notes.clock[mind.seat]


cdef inline int reward(const Table* table, int seat) noexcept nogil:
    cdef Outcome outcome
    if table.decision != GAME_OVER:
        return 0
    score_game(table, &outcome)
    if has(outcome.winners, seat):
        return WIN // count_of(outcome.winners) + CITY_LEAD * min(outcome.margin, 3)
    return CITY_LEAD * clamp(outcome.powered[seat] - outcome.most_powered, -3, 0)


cdef inline int play_out(const Sitting* dealt, int seat, Decision decision, const Choice* choice) noexcept nogil:
    cdef Sitting sitting
    copy_sitting(&sitting, dealt)
    carry_out(&sitting, decision, seat, choice)
    play_on(&sitting)
    return reward(&sitting.game.table, seat)


cdef inline void play_deck(
    const Sitting* dealt, int seat, Decision decision, const Candidates* candidates, Record* records
) noexcept nogil:
    cdef int64_t usual = play_out(dealt, seat, decision, &candidates.choice[0]), gain
    for i in range(1, candidates.count):
        if not records[i].dropped:
            gain = play_out(dealt, seat, decision, &candidates.choice[i]) - usual
            records[i].gain += gain
            records[i].squares += gain * gain


cdef inline int leading(const Record* records, int count, int sign) noexcept nogil:
    """The best alternative still in the running; with sign -1, the worst."""
    cdef int chosen = 0
    for i in range(1, count):
        if not records[i].dropped and (not chosen or sign * records[i].gain > sign * records[chosen].gain):
            chosen = i
    return chosen


cdef inline void search(const Mind* mind, Decision decision, Choice* choice) noexcept nogil:
    """Successive halving. The heuristic's choice stands unless another leads it by a standard error."""
    cdef Candidates candidates
    cdef Record records[MAX_CANDIDATES]
    cdef Sitting dealt
    list_candidates(mind, decision, &candidates)
    choice[0] = candidates.choice[0]
    memset(records, 0, sizeof(records))
    imagine(mind, &dealt)
    cdef uint64_t key = keyed(keyed(mind.key, mind.table.round << 8 | decision), mind.table.market)
    cdef int running = candidates.count - 1
    for stage in range(STAGES if running else 0):
        for _ in range(max(mind.weights.search_budget // (STAGES * (running + 1)), 1)):
            key = keyed(key, 0)
            redeal(&dealt.game, mind.spied, key)
            rekey(&dealt, key)
            play_deck(&dealt, mind.seat, decision, &candidates, records)
        if not records[leading(records, candidates.count, 1)].gain > 0 and stage:
            return
        for _ in range(running // 2):
            records[leading(records, candidates.count, -1)].dropped = True
        running -= running // 2
    best = leading(records, candidates.count, 1)
    if records[best].gain > 0 and records[best].gain * records[best].gain > records[best].squares:
        choice[0] = candidates.choice[best]
