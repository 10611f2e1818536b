"""What a company earns: for the cities that it powers, from its mines, and for its place in the order."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport count_of, lowest, without_lowest
from pgsim.core.events cimport emit
from pgsim.core.rulebook cimport NO_CARD, PAID_FOR_PLACE, PLACE_INCOME, SOUTH, URANIUM_SOLD, Rules
from pgsim.core.rules.shop cimport fill_places, places_empty
from pgsim.core.state cimport SELL, Game, Table, ask


cdef inline void earn(Game* game, int seat, int amount) noexcept nogil:
    game.table.company[seat].money += amount
    game.ledger.account[seat].income += amount


cdef inline bint is_outage(const Table* table, int houses) noexcept nogil:
    """If the players together build so many in a round."""
    return table.rules.outage_penalty and houses > 2 * table.rules.players


cdef inline int pay_in_outage(const Rules* rules, int powered, int cities, int penalty) noexcept nogil:
    return max(rules.payment[powered] - penalty * cities, 0)


cdef inline int pay_for_cities(Game* game, int seat, int powered) noexcept nogil:
    """Returns the pay."""
    table = &game.table
    cdef int pay = pay_in_outage(table.rules, powered, table.company[seat].cities, table.outage)
    table.company[seat].powered = powered
    earn(game, seat, pay)
    return pay


cdef inline void pay_for_places(Game* game) noexcept nogil:
    table = &game.table
    for place in range(table.rules.players):
        seat = table.order[place]
        paid = max(table.rules.place_income[place], -table.company[seat].money)
        if paid:
            earn(game, seat, paid)
            emit(game, PLACE_INCOME, NO_CARD, seat, 1)
            emit(game, PAID_FOR_PLACE, NO_CARD, seat, paid)


cdef inline int yield_of(const Rules* rules, uint64_t mines) noexcept nogil:
    cdef int cities = 0
    while mines:
        cities += rules.plant[lowest(mines)].yields
        mines = without_lowest(mines)
    return cities


cdef inline int uranium_price(const Rules* rules, int empty) noexcept nogil:
    """What a mine earns for each of its cities when the track has so many empty places."""
    return rules.market[<int>SOUTH].price[rules.uranium][empty - 1] if empty > 0 else 0


cdef inline bint ask_next_seller(Table* table, int before) noexcept nogil:
    """The last owner of a mine before this place in the order. False if there is none."""
    for place in range(before - 1, -1, -1):
        if table.company[table.order[place]].mines:
            table.place = place
            ask(table, table.order[place], SELL)
            return True
    return False


cdef inline void sell_uranium(Game* game, uint64_t mines) noexcept nogil:
    table = &game.table
    cdef const Rules* rules = table.rules
    cdef int price = uranium_price(rules, places_empty(table, SOUTH, rules.uranium))
    if price and mines:
        earn(game, table.actor, price * yield_of(rules, mines))
        fill_places(table, SOUTH, rules.uranium, count_of(mines))
        emit(game, URANIUM_SOLD, NO_CARD, table.actor, 1)
