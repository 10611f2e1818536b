"""Phase 3: buying fuel."""

from pgsim.core.bits cimport has
from pgsim.core.events cimport emit
from pgsim.core.rulebook cimport BEFORE_FUEL, COAL_STORAGE, GARBAGE_REBATE, NORTH, NORTH_PURCHASE, NO_CARD
from pgsim.core.rules.moments cimport stops_at
from pgsim.core.rules.order cimport is_ordered_after_auction, work_out_order
from pgsim.core.rules.shop cimport Shop, bill, enter_shop, gets_rebate
from pgsim.core.rules.trust cimport trust_takes_fuel
from pgsim.core.state cimport (
    ASK_FIRST_BUYER, BUY, FUEL, NOTHING, OPEN_BUILDING_PHASE, Game, Table, all_seats, ask, schedule,
)
from pgsim.core.tokens cimport Tokens, amount, tokens_of


cdef inline void open_fuel_phase(Game* game) noexcept nogil:
    table = &game.table
    if is_ordered_after_auction(table):
        work_out_order(game)
    table.phase = FUEL
    table.trust_waits = table.rules.trust
    table.waiting = all_seats(table)
    if not stops_at(game, BEFORE_FUEL, ASK_FIRST_BUYER):
        ask_first_buyer(table)


cdef inline void ask_first_buyer(Table* table) noexcept nogil:
    table.place = table.rules.players - 1
    ask(table, table.order[table.place], BUY)


cdef inline void buy(Game* game, Tokens tokens, int side) noexcept nogil:
    if game.table.rules.one_token_turns and tokens:
        buy_one_token(game, tokens, side)
    else:
        buy_and_leave(game, tokens, side)


cdef inline void buy_one_token(Game* game, Tokens token, int side) noexcept nogil:
    pay_and_take(game, token, side)
    game.table.bought_in[side] |= 1 << game.table.actor
    next_buyer(&game.table)


cdef inline void buy_and_leave(Game* game, Tokens tokens, int side) noexcept nogil:
    table = &game.table
    pay_and_take(game, tokens, side)
    table.waiting &= ~(1 << table.actor)
    if table.waiting:
        next_buyer(table)
    else:
        table.bought_in[0] = table.bought_in[1] = 0
        table.decision = NOTHING
        schedule(game, OPEN_BUILDING_PHASE)


cdef inline void pay_and_take(Game* game, Tokens tokens, int side) noexcept nogil:
    cdef Shop shop
    table = &game.table
    seat = table.actor
    enter_shop(table, seat, side, &shop)
    cost = bill(&shop, tokens)
    table.company[seat].money -= cost
    table.company[seat].stock += tokens
    game.ledger.account[seat].spent_fuel += cost
    if side == NORTH and tokens and not has(table.bought_in[side], seat):
        emit(game, NORTH_PURCHASE, NO_CARD, seat, 1)
    if table.zone.has_fuel_rules and gets_rebate(table, seat):
        emit(game, GARBAGE_REBATE, NO_CARD, seat, amount(tokens, table.rules.rebated_fuel))
    table.fuel[side] -= tokens - take_from_storage(game, tokens, side)


cdef inline Tokens take_from_storage(Game* game, Tokens tokens, int side) noexcept nogil:
    fuel = game.table.rules.stored_fuel
    if fuel < 0:
        return 0
    count = max(amount(tokens, fuel) - amount(game.table.fuel[side], fuel), 0)
    emit(game, COAL_STORAGE, NO_CARD, game.table.actor, count)
    game.table.supply -= tokens_of(fuel, count)
    return tokens_of(fuel, count)


cdef inline void next_buyer(Table* table) noexcept nogil:
    """In reverse order, round and round."""
    if table.trust_waits:
        table.trust_waits = False
        trust_takes_fuel(table)
    table.place -= 1
    while table.place < 0 or not has(table.waiting, table.order[table.place]):
        table.place = (table.rules.players if table.place < 0 else table.place) - 1
    table.actor = table.order[table.place]
