"""The fuel markets: what is on sale to a player and at what price, and putting tokens back."""

from pgsim.core.bits cimport has
from pgsim.core.rulebook cimport NORTH, PRICE_ROW, REBATED, ROW_END, SOLD_OUT, FuelMarket, Rules
from pgsim.core.state cimport Table, may_go_nuclear
from pgsim.core.tokens cimport FUELS, Tokens, amount, tokens_of, without_fuel

# One market as one player finds it.
cdef struct Shop:
    const int* total[FUELS]  # total[fuel][n] - total[fuel][0] buys n tokens
    Tokens available         # by fuel; its totals mean nothing
    bint level               # as in FuelMarket
    bint stores              # whether a token with a price may yet be missing, from the storage


cdef inline const int* end_of_row(const Table* table, int side, int entry, int fuel) noexcept nogil:
    cdef int slid = table.rules.market[side].places[fuel] - amount(table.dear_end[side], fuel)
    return table.price_rows + (table.in_step[side].price_row[entry] + slid) * PRICE_ROW + ROW_END


cdef inline void set_prices(Table* table) noexcept nogil:
    """Chooses the rows for this Step, and for as far as a glut has slid."""
    cdef const Rules* rules = table.rules
    cdef const FuelMarket* market
    cdef int side, fuel, places
    table.in_step[<int>NORTH] = &rules.market[<int>NORTH].in_step[0]  # where there is none, it refills nothing
    for side in range(rules.sides):
        market = &rules.market[side]
        table.in_step[side] = &market.in_step[table.step - 1]
        table.within_cap[side] = 0
        for fuel in range(FUELS):
            places = min(amount(table.dear_end[side], fuel), market.places[fuel] - table.in_step[side].beyond_cap[fuel])
            table.within_cap[side] |= <Tokens>places << 8 * fuel
            table.price_end[side][fuel] = end_of_row(table, side, fuel, fuel)
        table.price_end[side][REBATED] = end_of_row(table, side, REBATED, rules.rebated_fuel)


cdef inline void move_dear_end(Table* table, int side, int fuel, int places) noexcept nogil:
    table.dear_end[side] = without_fuel(table.dear_end[side], fuel) | <Tokens>places << 8 * fuel
    set_prices(table)


cdef inline const int* nothing_on_sale(const Table* table) noexcept nogil:
    return table.price_rows + ROW_END


cdef inline int places_empty(const Table* table, int side, int fuel) noexcept nogil:
    """Those that are cheaper than the cheapest token."""
    return max(amount(table.dear_end[side], fuel) - amount(table.fuel[side], fuel), 0)


cdef inline int places_on_offer(const Table* table, int side, int fuel) noexcept nogil:
    """Those from which a token could be bought."""
    return amount(table.within_cap[side], fuel)


cdef inline int tokens_on_offer(const Table* table, int side, int fuel) noexcept nogil:
    return max(amount(table.fuel[side], fuel) - amount(table.dear_end[side] - table.within_cap[side], fuel), 0)


cdef inline int cheapest_token(const Table* table, int side, int fuel) noexcept nogil:
    """The price of its place, or 0 if the fuel is sold out."""
    if not amount(table.fuel[side], fuel):
        return 0
    return table.rules.market[side].price[fuel][places_empty(table, side, fuel)]


cdef inline bint is_traded(const Rules* rules, int fuel) noexcept nogil:
    return not (rules.uranium_mines and fuel == rules.uranium)


cdef inline bint may_be_taken(const Table* table, int side, int fuel) noexcept nogil:
    """Whether the market has a token of this fuel that no rule keeps there."""
    cdef const int* total = table.price_end[side][fuel] - amount(table.fuel[side], fuel)
    return amount(table.fuel[side], fuel) and total[1] - total[0] < SOLD_OUT


cdef inline bint gets_rebate(const Table* table, int seat) noexcept nogil:
    return table.company[seat].network & table.zone.rebate_city != 0


cdef inline void enter_shop(const Table* table, int seat, int side, Shop* shop) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef int fuel
    for fuel in range(FUELS):
        shop.total[fuel] = table.price_end[side][fuel] - amount(table.fuel[side], fuel)
    shop.available = table.fuel[side]
    shop.level, shop.stores = rules.market[side].level, rules.stored_fuel >= 0
    if shop.stores:
        shop.available += tokens_of(rules.stored_fuel, amount(table.supply, rules.stored_fuel))
    if table.zone.has_fuel_rules:
        apply_local_rules(table, seat, side, shop)


cdef inline void apply_local_rules(const Table* table, int seat, int side, Shop* shop) noexcept nogil:
    cdef const Rules* rules = table.rules
    if gets_rebate(table, seat):
        shop.total[rules.rebated_fuel] = table.price_end[side][REBATED] - amount(table.fuel[side], rules.rebated_fuel)
    if not may_go_nuclear(table, seat):
        shop.total[rules.uranium] = nothing_on_sale(table)
    for fuel in range(FUELS if has(table.bought_in[1 - side], seat) else 0):
        shop.total[fuel] = nothing_on_sale(table)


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


cdef inline int add_to_market(Table* table, int side, int fuel, int count) noexcept nogil:
    """As far as the supply allows. Returns how many."""
    count = min(count, amount(table.supply, fuel))
    table.supply -= tokens_of(fuel, count)
    table.fuel[side] += tokens_of(fuel, count)
    return count


cdef inline int fill_places(Table* table, int side, int fuel, int count) noexcept nogil:
    """For a fuel that has no glut."""
    cdef int room = amount(table.dear_end[side], fuel) - amount(table.fuel[side], fuel)
    return add_to_market(table, side, fuel, min(count, room))


cdef inline int restock(Table* table, int side, int fuel, int count) noexcept nogil:
    """In a glut the cheapest price has room for any number, and a fuel that has sold out starts afresh."""
    if not has(table.rules.glut, fuel):
        return fill_places(table, side, fuel, count)
    if not amount(table.fuel[side], fuel):
        move_dear_end(table, side, fuel, table.rules.market[side].places[fuel])
    return add_to_market(table, side, fuel, count if table.rules.market[side].places[fuel] else 0)


cdef inline void take_off_market(Table* table, int side, int fuel, int count) noexcept nogil:
    """The cheapest go to the supply."""
    cdef Tokens taken = tokens_of(fuel, min(count, amount(table.fuel[side], fuel)))
    table.fuel[side] -= taken
    table.supply += taken
