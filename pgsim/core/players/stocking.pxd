"""Fuel beyond this round's: stocked for the next, or bought up to leave a rival short."""

from pgsim.core.bits cimport lowest
from pgsim.core.players.mind cimport CENTS, HALFWAY, NO_SURPLUS, Demand, Mind, lateness, percent
from pgsim.core.players.outlook cimport demand_of, price_at
from pgsim.core.players.scarcity cimport tokens_at_risk
from pgsim.core.players.shopping cimport next_price
from pgsim.core.players.showdown cimport CERTAIN, chance_of_winning
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport SOLD_OUT, SOUTH, WAREHOUSE
from pgsim.core.rules.rack cimport WAREHOUSE_ROOM, overflow
from pgsim.core.rules.shop cimport Shop, bill, places_empty
from pgsim.core.state cimport Company, Table, owns
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, POWER, Tokens, amount, burned_by, shortfall, tokens_of

cdef struct Purchase:
    Tokens basket
    Tokens load  # of the plants that it fuels
    int side
    int spare    # the cash left once it and the cities that it powers are paid for
    int merit

# What is the same for every fuel that a seat thinks of stocking.
cdef struct Stocking:
    Tokens to_come      # what will leave the market in this round yet
    Tokens rivals_burn
    const int* refill
    int trigger         # in percent of next round's price
    int insured         # the most, in cents, for a token that may be gone by then


cdef inline bint add_token(
    const Mind* mind, const Shop* shop, Purchase* purchase, int fuel, int dearest
) noexcept nogil:
    """Adds one token, if it costs at most `dearest` cents and there are room and spare cash for it."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int price = next_price(shop, purchase.basket, fuel)
    cdef Tokens basket = purchase.basket + tokens_of(fuel, 1)
    if CENTS * price > dearest or price > purchase.spare:
        return False
    if overflow(company, company.stock + basket):
        return False
    purchase.basket = basket
    purchase.spare -= price
    return True


cdef inline int worth_stocking(const Mind* mind, const Stocking* stocking, int fuel, int run) noexcept nogil:
    """The most, in cents, to pay now for a token for next round."""
    cdef const Weights* weights = mind.weights
    cdef int rivals = amount(stocking.rivals_burn, fuel), to_come = amount(stocking.to_come, fuel)
    cdef int empty = max(places_empty(mind.table, SOUTH, fuel) + to_come - stocking.refill[fuel], 0)
    cdef int price = price_at(mind, fuel, empty + percent(weights.rivals_buy_first * rivals))
    cdef int dearest = percent(price * (stocking.trigger + weights.stock_spite * rivals)) + weights.stock_margin
    if stocking.insured > dearest and tokens_at_risk(mind, fuel, run, to_come):
        return stocking.insured
    return dearest


cdef inline void plan_stocking(const Mind* mind, const Purchase* purchase, Stocking* stocking) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef const Demand* demand = demand_of(mind)
    cdef int late = lateness(mind)
    stocking.to_come, stocking.rivals_burn = purchase.basket, demand.total - demand.burned[mind.seat]
    for place in range(table.place):
        stocking.to_come += demand.burned[table.order[place]]
    stocking.refill = &demand.refill[0]
    stocking.trigger = weights.stock_trigger + (weights.stock_insurance * late >> 8)
    stocking.trigger += weights.tax_spending * table.taxes_due
    stocking.insured = CENTS * weights.insurance_price * late >> 8 if late >= HALFWAY else <int>NO_SURPLUS


cdef inline void stock_up(const Mind* mind, const Shop* shop, Purchase* purchase) noexcept nogil:
    cdef Stocking stocking
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int mixed = burned_by(purchase.load, HYBRID) + burned_by(purchase.load, ANY_FUEL), fuel, run
    cdef int mixed_fuel = next_price(shop, purchase.basket, 1) < next_price(shop, purchase.basket, 0)
    cdef Tokens runs = purchase.load + tokens_of(mixed_fuel, mixed), left = runs & 0xFFFFFFFFULL
    plan_stocking(mind, purchase, &stocking)
    while left:
        fuel = lowest(left) >> 3
        run = amount(runs, fuel)
        left -= <Tokens>run << 8 * fuel
        wanted = run + percent(run * mind.weights.stock_rounds + 50) + WAREHOUSE_ROOM * owns(company, WAREHOUSE)
        dearest = worth_stocking(mind, &stocking, fuel, run)
        while amount(company.stock + purchase.basket, fuel) < wanted:
            if not add_token(mind, shop, purchase, fuel, dearest):
                break


cdef inline int tokens_to_spare(const Table* table, const Shop* shop, int fuel) noexcept nogil:
    """What is on sale beyond the most that the rivals still to buy could need of it."""
    cdef const Company* company
    cdef int spare = amount(shop.available, fuel), place
    for place in range(table.place):
        company = &table.company[table.order[place]]
        lacking = shortfall(company.stock, company.rack)
        spare -= amount(lacking, fuel) + max(burned_by(lacking, HYBRID), 0) * (fuel < 2)
    return spare if spare < amount(shop.available, fuel) else <int>SOLD_OUT


cdef inline void deny_fuel(const Mind* mind, const Shop* shop, Purchase* purchase) noexcept nogil:
    """In the last round, buys up a fuel that rivals need, as far as that betters its chance of winning."""
    cdef Purchase denied, best = purchase[0]
    cdef int cash = mind.table.company[mind.seat].money - bill(shop, purchase.basket)
    cdef int fuelled = amount(purchase.load, POWER), usual = -1, most = 0, fuel, gain
    for fuel in range(FUELS):
        spare = tokens_to_spare(mind.table, shop, fuel)
        denied = purchase[0]
        denied.spare = cash
        while spare < 2 * amount(mind.table.company[mind.seat].rack, ANY_FUEL):
            if not add_token(mind, shop, &denied, fuel, SOLD_OUT):
                break
            if amount(denied.basket, fuel) <= spare:
                continue
            if usual < 0:
                usual = chance_of_winning(mind, purchase.side, purchase.basket, fuelled)
            gain = (chance_of_winning(mind, denied.side, denied.basket, fuelled) - usual) * mind.weights.denial
            gain = gain // CERTAIN - (cash - denied.spare)
            if gain > most:
                best, most = denied, gain
                best.spare += purchase.spare - cash
    purchase[0] = best
