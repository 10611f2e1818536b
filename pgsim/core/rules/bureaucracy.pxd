"""Phase 5: the change of Step, income, the refill and the market update."""

from pgsim.core.bits cimport lowest, without_lowest
from pgsim.core.events cimport announce
from pgsim.core.rulebook cimport (
    NORTH, NO_CARD, SMALLEST_LEAVES_EACH_ROUND, SOUTH, STEP2_IN_BUREAUCRACY, STEP3_UPDATE, Rules,
)
from pgsim.core.rules.board cimport begin_step
from pgsim.core.rules.market cimport change_market_for_step2, replace_lowest
from pgsim.core.rules.promos cimport collect_taxes
from pgsim.core.rules.shop cimport restock
from pgsim.core.state cimport (
    BUREAUCRACY, BURY_HIGHEST, CLOSE_ROUND, FIRE, NOTHING, OPEN_FIRING, ROUND_OVER, Company, Game, Table, all_seats,
    ask, schedule,
)
from pgsim.core.tokens cimport FUELS, POWER, Tokens, amount


cdef inline bint step2_is_due(const Table* table, int most_cities) noexcept nogil:
    cdef const Rules* rules = table.rules
    return table.step == 1 and most_cities >= rules.step2_cities and not (table.step3_drawn or rules.beginner)


cdef inline void open_bureaucracy(Game* game) noexcept nogil:
    table = &game.table
    table.phase = BUREAUCRACY
    table.update_skipped = False
    schedule(game, OPEN_FIRING)
    if table.step3_drawn:
        begin_step(game, 3)
    elif step2_is_due(table, table.most_cities):
        begin_step(game, 2)
        change_market_for_step2(game)


cdef inline void open_firing(Game* game) noexcept nogil:
    table = &game.table
    if table.step3_drawn and table.step == 2:  # drawn just now, as Step 2's replacement
        if table.rules.step2_in_bureaucracy:
            table.update_skipped = True
            announce(game, STEP2_IN_BUREAUCRACY, NO_CARD)
        else:
            begin_step(game, 3)
    if table.taxes_due:
        collect_taxes(game)
    table.waiting = all_seats(table)
    table.place = 0
    ask(table, table.order[0], FIRE)


cdef inline Tokens load_of(const Company* company, int slots) noexcept nogil:
    cdef Tokens load = 0
    while slots:
        load += company.load[lowest(slots)]
        slots = without_lowest(slots)
    return load


cdef inline void fire(Game* game, int slots, Tokens burned) noexcept nogil:
    table = &game.table
    company = &table.company[table.actor]
    account = &game.ledger.account[table.actor]
    cdef Tokens load = company.rack if slots + 1 == 1 << table.rules.plant_limit else load_of(company, slots)
    account.powered = min(amount(load, POWER), company.cities)
    account.income += table.rules.payment[account.powered]
    company.money += table.rules.payment[account.powered]
    company.stock -= burned
    table.supply += burned
    table.waiting &= ~(1 << table.actor)
    if table.waiting:
        table.place += 1
        table.actor = table.order[table.place]
    else:
        table.decision = NOTHING
        refill(table)
        update_market(game)


cdef inline void refill_market(Table* table, int side) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef int ended = rules.uranium if table.uranium_ended else -1, fuel
    for fuel in range(FUELS):
        restock(table, side, fuel, rules.market[side].refill[table.step - 1][fuel] * (fuel != ended))


cdef inline void refill(Table* table) noexcept nogil:
    table.supply += table.trust.stock
    table.trust.stock = 0
    if table.rules.sides > 1:
        refill_market(table, NORTH)
    refill_market(table, SOUTH)


cdef inline void update_market(Game* game) noexcept nogil:
    table = &game.table
    schedule(game, CLOSE_ROUND)
    if table.update_skipped:
        return
    if table.step == 3:
        replace_lowest(game, STEP3_UPDATE)
        return
    schedule(game, BURY_HIGHEST)
    if table.rules.smallest_leaves_each_round and not table.discount_unsold:
        replace_lowest(game, SMALLEST_LEAVES_EACH_ROUND)


cdef inline void close_round(Game* game) noexcept nogil:
    if game.table.step3_drawn:
        begin_step(game, 3)
    game.table.decision = ROUND_OVER
