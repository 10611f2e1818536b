"""The fuel markets: what is on sale to a player and at what price, and putting tokens back."""

from pgsim.core.rulebook cimport FuelMarket, Rules
from pgsim.core.state cimport Table, may_go_nuclear
from pgsim.core.tokens cimport FUELS, Tokens, amount, tokens_of

# One market as one player finds it.
cdef struct Shop:
    const int* total[FUELS]  # total[fuel][n] - total[fuel][0] buys n tokens
    Tokens available         # by fuel; its totals mean nothing
    bint level               # as in FuelMarket
    bint stores              # whether a token with a price may yet be missing, from the storage


cdef inline int places_empty(const Table* table, int side, int fuel) noexcept nogil:
    return table.rules.market[side].places[fuel] - amount(table.fuel[side], fuel)


cdef inline int cheapest_token(const Table* table, int side, int fuel) noexcept nogil:
    """Its price, or 0 if the fuel is sold out."""
    cdef const int* total = table.rules.market[side].total[fuel] + places_empty(table, side, fuel)
    return total[1] - total[0] if amount(table.fuel[side], fuel) else 0


cdef inline bint gets_rebate(const Table* table, int seat) noexcept nogil:
    return table.company[seat].network & table.zone.rebate_city != 0


cdef inline void enter_shop(const Table* table, int seat, int side, Shop* shop) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef const FuelMarket* market = &rules.market[side]
    cdef int fuel
    for fuel in range(FUELS):
        shop.total[fuel] = market.total[fuel] + places_empty(table, side, fuel)
    shop.available = table.fuel[side]
    shop.level, shop.stores = market.level, rules.stored_fuel >= 0
    if shop.stores:
        shop.available += tokens_of(rules.stored_fuel, amount(table.supply, rules.stored_fuel))
    if table.zone.has_fuel_rules:
        apply_local_rules(table, seat, side, shop)


cdef inline void apply_local_rules(const Table* table, int seat, int side, Shop* shop) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef const FuelMarket* market = &rules.market[side]
    if gets_rebate(table, seat):
        fuel = rules.rebated_fuel
        shop.total[fuel] = market.total_rebated + places_empty(table, side, fuel)
    if not may_go_nuclear(table, seat):
        shop.total[rules.uranium] = market.total[rules.uranium] + market.places[rules.uranium]


cdef inline int total_at(const Shop* shop, Tokens tokens) noexcept nogil:
    """What these tokens and the empty places before them come to."""
    cdef int total = 0, fuel
    for fuel in range(FUELS):
        total += shop.total[fuel][amount(tokens, fuel)]
    return total


cdef inline int bill(const Shop* shop, Tokens tokens) noexcept nogil:
    return total_at(shop, tokens) - total_at(shop, 0)


cdef inline bint in_stock(const Shop* shop, Tokens tokens) noexcept nogil:
    cdef Tokens guards = 0x80808080ULL
    return ((shop.available | guards) - tokens) & guards == guards


cdef inline void restock(Table* table, int side, int fuel, int count) noexcept nogil:
    cdef Tokens added = tokens_of(fuel, min(count, places_empty(table, side, fuel), amount(table.supply, fuel)))
    table.supply -= added
    table.fuel[side] += added
