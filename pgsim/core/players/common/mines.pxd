"""What a uranium mine may be expected to earn, for any player."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport count_of
from pgsim.core.rulebook cimport SOUTH, Rules
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.income cimport uranium_price
from pgsim.core.rules.refill cimport refill_of
from pgsim.core.rules.shop cimport places_empty
from pgsim.core.state cimport Table

cdef enum:
    CITIES_A_ROUND = 2  # that the leader builds


cdef inline uint64_t mines_owned(const Table* table) noexcept nogil:
    cdef uint64_t mines = 0
    for seat in range(table.rules.players):
        mines |= table.company[seat].mines
    return mines


cdef inline int later_uranium_price(const Table* table, int mines) noexcept nogil:
    """Two rounds on, if so many mines sell in each, for a seller in the middle of the order."""
    cdef const Rules* rules = table.rules
    cdef int drain = refill_of(table, SOUTH, rules.uranium) - mines
    cdef int empty = max(places_empty(table, SOUTH, rules.uranium) + 2 * drain, refill_of(table, SOUTH, rules.uranium))
    return uranium_price(rules, min(empty - mines // 2, rules.market[<int>SOUTH].places[rules.uranium]))


cdef inline int paydays_left(const Table* table) noexcept nogil:
    """Those whose pay can still be spent."""
    cdef int by_cities = max(table.rules.end_cities - table.most_cities - CITIES_A_ROUND, 0) // CITIES_A_ROUND
    return min(by_cities, table.rules.end_by_round - table.round) if table.rules.end_by_round else by_cities


cdef inline int earnings_of_mine(const Table* table, int card) noexcept nogil:
    """In Elektro, over the rest of the game, for one that nobody owns yet."""
    cdef int price = later_uranium_price(table, count_of(mines_owned(table)) + 1)
    return table.rules.plant[card].yields * price * paydays_left(table)


cdef inline Move sell_from_all(const Table* table) noexcept nogil:
    return Move(0, 0, table.company[table.actor].mines)
