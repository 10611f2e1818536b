"""Phase 5: the change of Step, income, the refill and the market update."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport lowest, without_lowest
from pgsim.core.events cimport announce
from pgsim.core.rulebook cimport (
    AFTER_ROUND, FULL_ZONE, NO_CARD, SMALLEST_LEAVES_EACH_ROUND, STEP2_BY_ROUND, STEP2_IN_BUREAUCRACY, STEP3_UPDATE,
    Rules,
)
from pgsim.core.rules.board cimport begin_step, open_cities
from pgsim.core.rules.income cimport ask_next_seller, pay_for_cities, pay_for_places, sell_uranium
from pgsim.core.rules.market cimport replace_lowest
from pgsim.core.rules.moments cimport stops_at
from pgsim.core.rules.promos cimport collect_taxes
from pgsim.core.rules.refill cimport refill
from pgsim.core.rules.steps cimport change_market_for_step2
from pgsim.core.state cimport (
    BUILDING, BURY_PLANTS, CLOSE_ROUND, END_ROUND, FIRE, GAME_OVER, HOLD_STEP3_BACK, NOTHING, OPEN_FIRING, PLAN_MARKET,
    ROUND_OVER, Company, Game, Table, all_seats, ask, schedule,
)
from pgsim.core.tokens cimport POWER, Tokens, amount


cdef inline bint step2_is_due(const Table* table, int most_cities) noexcept nogil:
    cdef const Rules* rules = table.rules
    if table.step != 1 or table.step3_drawn or rules.beginner or rules.step2_by_card:
        return False
    if most_cities >= rules.step2_cities or table.round == rules.step2_by_round:
        return True
    return rules.full_zone and not open_cities(table)


cdef inline void open_bureaucracy(Game* game) noexcept nogil:
    table = &game.table
    table.update_skipped = False
    schedule(game, OPEN_FIRING)
    if table.rules.planned_market:
        schedule(game, PLAN_MARKET)
    begin_drawn_step(game)
    if step2_is_due(table, table.most_cities):
        if table.most_cities < table.rules.step2_cities:
            announce(game, STEP2_BY_ROUND if table.round == table.rules.step2_by_round else FULL_ZONE, NO_CARD)
        begin_step(game, 2)
        schedule(game, HOLD_STEP3_BACK)
        change_market_for_step2(game)


cdef inline void hold_step3_back(Game* game) noexcept nogil:
    """Just after Step 2's replacement."""
    if game.table.step3_drawn and game.table.rules.step2_in_bureaucracy:
        game.table.update_skipped = True
        announce(game, STEP2_IN_BUREAUCRACY, NO_CARD)


cdef inline void open_firing(Game* game) noexcept nogil:
    table = &game.table
    if table.step3_drawn and not table.update_skipped:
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
    cdef Tokens load = company.rack if slots + 1 == 1 << table.rules.plant_limit else load_of(company, slots)
    pay_for_cities(game, table.actor, min(amount(load, POWER), company.cities))
    company.stock -= burned
    company.burned = burned
    table.supply += burned
    table.waiting &= ~(1 << table.actor)
    if table.waiting:
        table.place += 1
        table.actor = table.order[table.place]
    elif not (table.rules.mines and ask_next_seller(table, table.rules.players)):
        close_bureaucracy(game)


cdef inline void sell_from_mines(Game* game, uint64_t mines) noexcept nogil:
    """In the bureaucracy, or after the last building phase."""
    sell_uranium(game, mines)
    if ask_next_seller(&game.table, game.table.place):
        return
    if game.table.phase == BUILDING:
        game.table.decision = GAME_OVER
    else:
        close_bureaucracy(game)


cdef inline void close_bureaucracy(Game* game) noexcept nogil:
    game.table.decision = NOTHING
    if game.table.rules.pays_places:
        pay_for_places(game)
    refill(game)
    update_market(game)


cdef inline void update_market(Game* game) noexcept nogil:
    table = &game.table
    schedule(game, CLOSE_ROUND)
    if table.update_skipped:
        return
    if table.step == 3:
        replace_lowest(game, STEP3_UPDATE)
    elif not table.rules.planned_market:
        schedule(game, BURY_PLANTS)
        if table.rules.smallest_leaves_each_round and not table.discount_unsold:
            replace_lowest(game, SMALLEST_LEAVES_EACH_ROUND)


cdef inline void begin_drawn_step(Game* game) noexcept nogil:
    if game.table.step3_drawn:
        begin_step(game, 3)
    elif game.table.step2_shuffles:
        begin_step(game, 2)


cdef inline void close_round(Game* game) noexcept nogil:
    begin_drawn_step(game)
    if not stops_at(game, AFTER_ROUND, END_ROUND):
        game.table.decision = ROUND_OVER


cdef inline void end_round(Game* game) noexcept nogil:
    """After the house rules, whose acts may have drawn the Step 3 card."""
    begin_drawn_step(game)
    game.table.decision = ROUND_OVER
