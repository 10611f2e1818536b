"""The promo cards that are dealt with as soon as they are drawn."""

from pgsim.core.events cimport announce, emit
from pgsim.core.rulebook cimport (
    NO_CARD, PROMO_DRAWN, SHORTAGE, SOLD_OUT, SOUTH, SUPPLY_CONTRACT, TAXES, TAX_PAID, THEME_PARK, TRANSFORMER,
    FuelMarket,
)
from pgsim.core.rules.board cimport count_city
from pgsim.core.rules.order cimport step_back
from pgsim.core.rules.shop cimport cheapest_token, is_traded, restock, take_off_market
from pgsim.core.state cimport ATTACH, BID, NOBODY, NOTHING, Company, Game, Lot, Table, all_seats, ask
from pgsim.core.tokens cimport FUELS, power_of


cdef inline void resolve_promo(Game* game, int card) noexcept nogil:
    table = &game.table
    announce(game, PROMO_DRAWN, card)
    if card < TAXES:
        minimum = table.rules.promo_minimum
        table.lot = Lot(card, minimum, minimum - 1, NOBODY, table.order[0], all_seats(table))
        ask(table, table.order[0], BID)
    elif card == TAXES:
        table.taxes_due = True
    elif card == SHORTAGE:
        shortage(table)
    else:
        surplus(table)


cdef inline void award_promo(Game* game) noexcept nogil:
    table = &game.table
    cdef int buyer = table.lot.leader, card = table.lot.card
    if buyer == NOBODY:
        return
    company = &table.company[buyer]
    company.money -= table.lot.price
    company.promos |= 1 << (card - TRANSFORMER)
    game.ledger.account[buyer].spent_promos += table.lot.price
    if card == THEME_PARK:
        count_city(table, company)
    elif card == SUPPLY_CONTRACT:
        step_back(table, buyer)
    elif card == TRANSFORMER:
        ask(table, buyer, ATTACH)


cdef inline void boost(Company* company, int slot) noexcept nogil:
    company.boosted = company.plant[slot]
    company.load[slot] += power_of(1)
    company.rack += power_of(1)


cdef inline void attach(Table* table, int slot) noexcept nogil:
    boost(&table.company[table.actor], slot)
    table.decision = NOTHING


cdef inline int event_size(const Table* table, int fuel) noexcept nogil:
    return 1 if fuel == table.rules.uranium else 3


cdef inline void shortage(Table* table) noexcept nogil:
    cdef int chosen = -1, least = SOLD_OUT
    for i in range(FUELS):
        fuel = table.rules.fuel_order[i]
        price = cheapest_token(table, SOUTH, fuel)
        if 0 < price < least and is_traded(table.rules, fuel):
            chosen, least = fuel, price
    if chosen >= 0:
        take_off_market(table, SOUTH, chosen, event_size(table, chosen))


cdef inline void surplus(Table* table) noexcept nogil:
    cdef int chosen = 0, most = 0
    cdef const FuelMarket* market = &table.rules.market[<int>SOUTH]
    for i in range(FUELS):
        fuel = table.rules.fuel_order[i]
        price = cheapest_token(table, SOUTH, fuel)
        if not price and market.places[fuel]:
            price = market.price[fuel][market.places[fuel] - 1]
        if price > most and is_traded(table.rules, fuel):
            chosen, most = fuel, price
    restock(table, SOUTH, chosen, event_size(table, chosen))


cdef inline void collect_taxes(Game* game) noexcept nogil:
    game.table.taxes_due = False
    for seat in range(game.table.rules.players):
        tax = game.table.company[seat].money // 5
        game.table.company[seat].money -= tax
        game.ledger.account[seat].spent_promos += tax
        emit(game, TAX_PAID, NO_CARD, seat, tax)
