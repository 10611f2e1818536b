"""The end of the game."""

from libc.stdint cimport int64_t

from pgsim.core.rulebook cimport MAX_SEATS
from pgsim.core.rules.rack cimport fuelled_capacity
from pgsim.core.state cimport Company, Table

cdef struct Outcome:
    int powered[MAX_SEATS]
    int winners       # a set of seats
    int most_powered
    int margin        # over the best other seat
    bint on_money     # money told apart seats that powered the most
    bint on_cities    # cities told apart seats that money did not


cdef inline int seats_with_most(const Table* table, const int64_t* score, int shift) noexcept nogil:
    cdef int64_t best = 0
    cdef int seats = 0
    for seat in range(table.rules.players):
        best = max(best, score[seat] >> shift)
    for seat in range(table.rules.players):
        seats |= (score[seat] >> shift == best) << seat
    return seats


cdef inline void score_game(const Table* table, Outcome* outcome) noexcept nogil:
    cdef const Company* company
    cdef int64_t score[MAX_SEATS]  # cities powered from bit 40, money from bit 8, then cities
    cdef int first = 0, second = 0
    for seat in range(table.rules.players):
        company = &table.company[seat]
        powered = min(fuelled_capacity(table, company), company.cities)
        powered = outcome.powered[seat] = max(powered, company.powered * table.last_firing_counts)
        score[seat] = <int64_t>powered << 40 | <int64_t>company.money << 8
        score[seat] |= company.cities * table.rules.cities_break_ties
        second = max(second, min(first, powered))
        first = max(first, powered)
    cdef int richest = seats_with_most(table, score, 8)
    outcome.winners = seats_with_most(table, score, 0)
    outcome.most_powered = first
    outcome.margin = first - second
    outcome.on_money = richest != seats_with_most(table, score, 40)
    outcome.on_cities = outcome.winners != richest
