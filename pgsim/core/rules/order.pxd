"""The player order, and the two promo cards that follow it."""

from pgsim.core.bits cimport has
from pgsim.core.rulebook cimport BY_CITIES, BY_MONEY, FIXED_ORDER, MAX_SEATS, SUPPLY_CONTRACT, OrderBy
from pgsim.core.state cimport NOBODY, Company, Game, Table, capacity_of, highest_plant, owns


cdef inline int place_of(const Table* table, int seat) noexcept nogil:
    cdef int place = 0
    while table.order[place] != seat:
        place += 1
    return place


cdef inline int standing(const Table* table, int seat, int measure) noexcept nogil:
    """The higher, the earlier in the order. The measure is usually the cities."""
    return measure << 6 | highest_plant(table, seat)


cdef inline int measure_of(const Company* company, OrderBy order_by) noexcept nogil:
    if order_by == BY_CITIES:
        return company.cities
    return company.money if order_by == BY_MONEY else capacity_of(company)


cdef inline void rank_seats(const Table* table, int* ranked) noexcept nogil:
    """The order, were it worked out now."""
    if table.rules.order_by != FIXED_ORDER:
        rank_by(table, table.rules.order_by, ranked)
    else:
        for place in range(table.rules.players):
            ranked[place] = table.order[place]


cdef inline void rank_by(const Table* table, OrderBy order_by, int* ranked) noexcept nogil:
    """The most first, then the highest plant, then the order as it stands."""
    cdef int key[MAX_SEATS]
    cdef int seats[MAX_SEATS]
    cdef int players = table.rules.players, place, other, ahead
    for place in range(MAX_SEATS):
        key[place] = -1
    for place in range(players):
        seat = seats[place] = table.order[place]
        key[place] = standing(table, seat, measure_of(&table.company[seat], order_by)) << 3 | (MAX_SEATS - place)
    for place in range(players):
        ahead = 0
        for other in range(MAX_SEATS):
            ahead += key[other] > key[place]
        ranked[ahead] = seats[place]


cdef inline bint is_ordered_after_auction(const Table* table) noexcept nogil:
    return table.round == 1 or table.rules.order_after_auction


cdef inline void work_out_order(Game* game) noexcept nogil:
    table = &game.table
    leader = table.order[0]
    rank_seats(table, table.order)
    if table.rules.promos:
        for seat in range(table.rules.players):
            if owns(&table.company[seat], SUPPLY_CONTRACT):
                step_back(table, seat)
    game.ledger.lead_changes += table.round > 2 and table.order[0] != leader


cdef inline void step_back(Table* table, int seat) noexcept nogil:
    place = place_of(table, seat)
    if place + 1 < table.rules.players:
        table.order[place] = table.order[place + 1]
        table.order[place + 1] = seat


cdef inline int first_waiting(const Table* table) noexcept nogil:
    cdef int place = 0
    while not has(table.waiting, table.order[place]):
        place += 1
    return table.order[place]


cdef inline int last_waiting(const Table* table) noexcept nogil:
    cdef int place = table.rules.players - 1
    while not has(table.waiting, table.order[place]):
        place -= 1
    return table.order[place]


cdef inline void pass_espionage(Table* table, int place) noexcept nogil:
    """To the nearest player ahead of this place who is no robot. Ahead of the first is the last."""
    players = table.rules.players
    table.spy = NOBODY
    for ahead in range(1, players + 1):
        seat = table.order[(place - ahead + players) % players]
        if not has(table.robots, seat):
            table.spy = seat
            return
