"""Phase 4: building houses."""

from pgsim.core.rules.board cimport building_cost, connect, count_city, empty_cities
from pgsim.core.rules.market cimport cull, must_cull
from pgsim.core.rules.order cimport last_waiting
from pgsim.core.rules.trust cimport add_trust_house
from pgsim.core.state cimport (
    BUILD, BUILDING, GAME_OVER, NOTHING, OPEN_BUREAUCRACY, RESUME_BUILDING, Game, Table, all_seats, ask, schedule,
)


cdef inline void open_building_phase(Game* game) noexcept nogil:
    game.table.phase = BUILDING
    game.table.waiting = all_seats(&game.table)
    next_builder(game)


cdef inline void next_builder(Game* game) noexcept nogil:
    table = &game.table
    if table.waiting:
        table.builder = last_waiting(table)
        table.waiting &= ~(1 << table.builder)
        ask(table, table.builder, BUILD)
    elif ends_the_game(table):
        table.decision = GAME_OVER
    else:
        table.decision = NOTHING
        schedule(game, OPEN_BUREAUCRACY)


cdef inline bint ends_the_game(const Table* table) noexcept nogil:
    return table.most_cities >= table.rules.end_cities or (table.rules.beginner and not empty_cities(table))


cdef inline void build(Game* game, int city) noexcept nogil:
    table = &game.table
    company = &table.company[table.builder]
    account = &game.ledger.account[table.builder]
    cost = building_cost(table, company, city)
    company.money -= cost
    account.spent_cities += cost
    if not company.network:
        account.first_city = city
    connect(table, company, city)
    count_city(table, company)
    if table.rules.trust and table.houses[city] == 1:
        add_trust_house(table, city)
    if must_cull(table):
        table.decision = NOTHING
        schedule(game, RESUME_BUILDING)
        cull(game)
