"""The last fuel phase: who finishes ahead, once the rivals have bought what a purchase leaves them."""

from pgsim.core.bits cimport clamp, has
from pgsim.core.players.common.arithmetic cimport times_256ths
from pgsim.core.players.common.shopping cimport basket_cost, sell, shopping_list
from pgsim.core.players.heuristic.endgame cimport Finish, finish_of
from pgsim.core.players.heuristic.parameters cimport params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport NORTH, SOUTH
from pgsim.core.rules.rack cimport MAX_SUBSETS, fuelled_capacity, list_subsets
from pgsim.core.rules.shop cimport Shop, bill, enter_shop
from pgsim.core.state cimport Company, Table, capacity_of
from pgsim.core.tokens cimport POWER, Tokens, amount

cdef enum:
    CERTAIN = 1 << 16    # chances are out of this
    EVEN = 128           # and those against one rival out of twice this
    LEAST_CHANCE = 32    # against one rival: the forecast may be wrong
    MOST_FOR_CASH = 110  # a lead in cash counts for less than one in cities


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


cdef inline Finish finish_after_buying(const Agent* agent, int seat, Shop* shops) noexcept nogil:
    """The rival buys in the market where it can fuel most."""
    cdef Tokens basket, northern
    cdef const Company* company = &agent.table.company[seat]
    cdef int fuelled = most_fuelled(agent.table, company, &shops[<int>SOUTH], &basket), side = SOUTH
    if agent.table.rules.sides > 1:
        in_north = most_fuelled(agent.table, company, &shops[<int>NORTH], &northern)
        if in_north > fuelled:
            fuelled, side, basket = in_north, NORTH, northern
    finish = finish_of(agent, seat, fuelled, company.money - bill(&shops[side], basket))
    sell(&shops[side], basket)
    return finish


cdef inline int chance_against(const Agent* agent, Finish own, Finish rival) noexcept nogil:
    cdef int eighths = params_of(agent).lead_by_cash * (own.cash - rival.cash)
    cdef int for_cash = clamp(eighths >> 3, -MOST_FOR_CASH, MOST_FOR_CASH)
    cdef int for_cities = params_of(agent).lead_by_city * (own.powered - rival.powered)
    return clamp(EVEN + for_cities + for_cash, LEAST_CHANCE, 2 * EVEN)


cdef inline int chance_of_winning(const Agent* agent, int side, Tokens basket, int fuelled) noexcept nogil:
    """After this purchase. It is halved if nobody can then pay for the end."""
    cdef Shop shops[2]
    cdef Finish rival
    cdef const Table* table = agent.table
    cdef int chance = CERTAIN, each, place
    for each in range(table.rules.sides):
        enter_shop(table, agent.seat, each, &shops[each])
    own = finish_of(agent, agent.seat, fuelled, table.company[agent.seat].money - bill(&shops[side], basket))
    sell(&shops[side], basket)
    cdef bint ends = own.ends
    for place in range(table.rules.players - 1, -1, -1):
        seat = table.order[place]
        if seat == agent.seat:
            continue
        if has(table.waiting, seat):
            rival = finish_after_buying(agent, seat, shops)
        else:
            rival = finish_of(agent, seat, fuelled_capacity(table, &table.company[seat]), table.company[seat].money)
        chance = times_256ths(chance, chance_against(agent, own, rival))
        ends |= rival.ends
    return chance if ends else chance >> 1
