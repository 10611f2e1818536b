"""Phase 3: buying fuel."""

from pgsim.core.events cimport emit
from pgsim.core.rulebook cimport COAL_STORAGE, GARBAGE_REBATE, NORTH, NORTH_PURCHASE, NO_CARD
from pgsim.core.rules.board cimport begin_step
from pgsim.core.rules.order cimport sort_players
from pgsim.core.rules.shop cimport Shop, bill, enter_shop, gets_rebate
from pgsim.core.rules.trust cimport trust_takes_fuel
from pgsim.core.state cimport BUY, FUEL, NOTHING, OPEN_BUILDING_PHASE, Game, all_seats, ask, schedule
from pgsim.core.tokens cimport Tokens, amount, tokens_of


cdef inline void open_fuel_phase(Game* game) noexcept nogil:
    table = &game.table
    if table.step3_drawn:
        begin_step(game, 3)
    if table.round == 1:
        sort_players(table)
    table.phase = FUEL
    table.waiting = all_seats(table)
    table.place = table.rules.players - 1
    ask(table, table.order[table.place], BUY)


cdef inline void buy(Game* game, Tokens tokens, int side) noexcept nogil:
    cdef Shop shop
    table = &game.table
    seat = table.actor
    enter_shop(table, seat, side, &shop)
    cost = bill(&shop, tokens)
    table.company[seat].money -= cost
    table.company[seat].stock += tokens
    game.ledger.account[seat].spent_fuel += cost
    if side == NORTH and tokens:
        emit(game, NORTH_PURCHASE, NO_CARD, seat, 1)
    if table.zone.has_fuel_rules and gets_rebate(table, seat):
        emit(game, GARBAGE_REBATE, NO_CARD, seat, amount(tokens, table.rules.rebated_fuel))
    table.fuel[side] -= tokens - take_from_storage(game, tokens, side)
    end_fuel_turn(game)


cdef inline Tokens take_from_storage(Game* game, Tokens tokens, int side) noexcept nogil:
    fuel = game.table.rules.stored_fuel
    if fuel < 0:
        return 0
    count = max(amount(tokens, fuel) - amount(game.table.fuel[side], fuel), 0)
    emit(game, COAL_STORAGE, NO_CARD, game.table.actor, count)
    game.table.supply -= tokens_of(fuel, count)
    return tokens_of(fuel, count)


cdef inline void end_fuel_turn(Game* game) noexcept nogil:
    table = &game.table
    table.waiting &= ~(1 << table.actor)
    if not table.waiting:
        table.decision = NOTHING
        schedule(game, OPEN_BUILDING_PHASE)
        return
    if table.rules.trust:
        trust_takes_fuel(table)
    table.place -= 1
    table.actor = table.order[table.place]
