"""Phase 4: building houses."""

from pgsim.core.events cimport announce, emit
from pgsim.core.lanes cimport city_in
from pgsim.core.rulebook cimport (
    BEFORE_BUILDING, BEFORE_BUREAUCRACY, CULLING, END_BY_ROUND, FULL_ZONE, NO_CARD, OUTAGE, PAID_FOR_END,
    SECOND_NETWORK_BEGUN,
)
from pgsim.core.rules.board cimport SECOND_NETWORK, all_cities, open_cities, place_house
from pgsim.core.rules.income cimport ask_next_seller, is_outage, pay_for_cities
from pgsim.core.rules.market cimport must_cull, replace_lowest
from pgsim.core.rules.moments cimport stops_at
from pgsim.core.rules.order cimport last_waiting
from pgsim.core.rules.rack cimport fuelled_capacity
from pgsim.core.rules.sites cimport could_build
from pgsim.core.rules.trust cimport trust_follows
from pgsim.core.state cimport (
    BUILD, BUILDING, BUREAUCRACY, GAME_OVER, NEXT_BUILDER, NOTHING, OPEN_BUREAUCRACY, RESUME_BUILDING, Game, Table,
    all_seats, ask, schedule,
)


cdef inline void open_building_phase(Game* game) noexcept nogil:
    game.table.phase = BUILDING
    game.table.waiting = all_seats(&game.table)
    if not stops_at(game, BEFORE_BUILDING, NEXT_BUILDER):
        next_builder(game)


cdef inline void next_builder(Game* game) noexcept nogil:
    table = &game.table
    if table.waiting:
        table.builder = last_waiting(table)
        table.waiting &= ~(1 << table.builder)
        ask(table, table.builder, BUILD)
    else:
        close_building_phase(game)


cdef inline void close_building_phase(Game* game) noexcept nogil:
    table = &game.table
    if is_outage(table, table.houses_built):
        table.outage = table.rules.outage_penalty
        announce(game, OUTAGE, NO_CARD)
    if ends_the_game(table):
        end_game(game)
        return
    table.phase, table.decision = BUREAUCRACY, NOTHING
    if not stops_at(game, BEFORE_BUREAUCRACY, OPEN_BUREAUCRACY):
        schedule(game, OPEN_BUREAUCRACY)


cdef inline bint ends_the_game(const Table* table) noexcept nogil:
    return table.most_cities >= table.rules.end_cities or (table.rules.other_ends and ends_otherwise(table))


cdef inline bint is_last_round(const Table* table) noexcept nogil:
    """By the rules' own count of rounds."""
    return table.round == table.rules.end_by_round


cdef inline bint ends_otherwise(const Table* table) noexcept nogil:
    if is_last_round(table):
        return True
    if table.rules.beginner:
        return not open_cities(table)
    return table.rules.full_zone and zone_is_full(table)


cdef inline bint zone_is_full(const Table* table) noexcept nogil:
    """Somebody is in every city, or in Step 3 nobody can build."""
    cdef bint stuck = table.step == 3
    for seat in range(table.rules.players):
        if table.company[seat].network == all_cities(table.zone):
            return True
        stuck = stuck and not could_build(table, &table.company[seat])
    return stuck


cdef inline void end_game(Game* game) noexcept nogil:
    """Nobody is paid, but for an outage and by mines."""
    table = &game.table
    if table.most_cities < table.rules.end_cities and (is_last_round(table) or not table.rules.beginner):
        announce(game, END_BY_ROUND if is_last_round(table) else FULL_ZONE, NO_CARD)
    for seat in range(table.rules.players if table.outage else 0):
        company = &table.company[seat]
        paid = pay_for_cities(game, seat, min(fuelled_capacity(table, company), company.cities))
        emit(game, PAID_FOR_END, NO_CARD, seat, paid)
    table.decision = GAME_OVER
    if table.rules.mines:
        ask_next_seller(table, table.rules.players)


cdef inline void build(Game* game, int site) noexcept nogil:
    table = &game.table
    company = &table.company[table.builder]
    account = &game.ledger.account[table.builder]
    if not company.network:
        account.first_city = site
    account.spent_cities += place_house(table, company, site)
    if site >= SECOND_NETWORK:
        emit(game, SECOND_NETWORK_BEGUN, NO_CARD, table.builder, 1)
    if table.rules.trust:
        trust_follows(table, city_in(site))
    if must_cull(table):
        table.decision = NOTHING
        schedule(game, RESUME_BUILDING)
        replace_lowest(game, CULLING)
