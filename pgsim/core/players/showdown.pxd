"""The last fuel phase: who finishes ahead, once the rivals have bought what a purchase leaves them."""

from pgsim.core.bits cimport clamp, has
from pgsim.core.players.endgame cimport Finish, finish_of
from pgsim.core.players.mind cimport Mind
from pgsim.core.players.shopping cimport basket_cost, shopping_list
from pgsim.core.rulebook cimport NORTH, SOUTH
from pgsim.core.rules.rack cimport MAX_SUBSETS, fuelled_capacity, list_subsets
from pgsim.core.rules.shop cimport Shop, bill, enter_shop
from pgsim.core.state cimport Company, Table, capacity_of
from pgsim.core.tokens cimport FUELS, POWER, Tokens, amount

cdef enum:
    CERTAIN = 1 << 16    # chances are out of this
    EVEN = 128           # and those against one rival out of twice this
    LEAST_CHANCE = 32    # against one rival: the forecast may be wrong
    MOST_FOR_CASH = 110  # a lead in cash counts for less than one in cities


cdef inline void sell(Shop* shop, Tokens basket) noexcept nogil:
    for fuel in range(FUELS):
        shop.total[fuel] += amount(basket, fuel)
    shop.available -= basket


cdef inline int most_fuelled(
    const Table* table, const Company* company, const Shop* shop, Tokens* basket
) noexcept nogil:
    """The most capacity that a company can fuel in this market. Leaves the purchase for it in `basket`."""
    cdef Tokens load[MAX_SUBSETS]
    cdef int most = 0, subset
    basket[0] = shopping_list(shop, company.stock, company.rack)
    if basket_cost(shop, basket[0]) <= company.money:
        return capacity_of(company)
    basket[0] = 0
    for subset in range(list_subsets(table, company, load) - 2, 0, -1):
        if amount(load[subset], POWER) > most:
            tokens = shopping_list(shop, company.stock, load[subset])
            if basket_cost(shop, tokens) <= company.money:
                most, basket[0] = amount(load[subset], POWER), tokens
    return most


cdef inline Finish finish_after_buying(const Mind* mind, int seat, Shop* shops) noexcept nogil:
    """The rival buys in the market where it can fuel most."""
    cdef Tokens basket, northern
    cdef const Company* company = &mind.table.company[seat]
    cdef int fuelled = most_fuelled(mind.table, company, &shops[<int>SOUTH], &basket), side = SOUTH
    if mind.table.rules.sides > 1:
        in_north = most_fuelled(mind.table, company, &shops[<int>NORTH], &northern)
        if in_north > fuelled:
            fuelled, side, basket = in_north, NORTH, northern
    finish = finish_of(mind, seat, fuelled, company.money - bill(&shops[side], basket))
    sell(&shops[side], basket)
    return finish


cdef inline int chance_against(const Mind* mind, Finish own, Finish rival) noexcept nogil:
    cdef int for_cash = clamp(mind.weights.lead_by_cash * (own.cash - rival.cash) >> 3, -MOST_FOR_CASH, MOST_FOR_CASH)
    return clamp(EVEN + mind.weights.lead_by_city * (own.powered - rival.powered) + for_cash, LEAST_CHANCE, 2 * EVEN)


cdef inline int chance_of_winning(const Mind* mind, int side, Tokens basket, int fuelled) noexcept nogil:
    """After this purchase. It is halved if nobody can then pay for the end."""
    cdef Shop shops[2]
    cdef Finish rival
    cdef const Table* table = mind.table
    cdef int chance = CERTAIN, each, place
    for each in range(table.rules.sides):
        enter_shop(table, mind.seat, each, &shops[each])
    own = finish_of(mind, mind.seat, fuelled, table.company[mind.seat].money - bill(&shops[side], basket))
    sell(&shops[side], basket)
    cdef bint ends = own.ends
    for place in range(table.rules.players - 1, -1, -1):
        seat = table.order[place]
        if seat == mind.seat:
            continue
        if has(table.waiting, seat):
            rival = finish_after_buying(mind, seat, shops)
        else:
            rival = finish_of(mind, seat, fuelled_capacity(table, &table.company[seat]), table.company[seat].money)
        chance = chance * chance_against(mind, own, rival) >> 8
        ends |= rival.ends
    return chance if ends else chance >> 1
