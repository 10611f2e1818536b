"""Fuel beyond this round's: stocked for the next, or bought up to leave a rival short."""

from pgsim.core.players.common.arithmetic cimport CENTS, percent, times_256ths
from pgsim.core.players.common.shopping cimport next_price
from pgsim.core.players.heuristic.last_fuel cimport CERTAIN, chance_of_winning
from pgsim.core.players.heuristic.lateness cimport HALFWAY, lateness
from pgsim.core.players.heuristic.memory cimport NO_SURPLUS, Demand
from pgsim.core.players.heuristic.outlook cimport demand_of, price_at
from pgsim.core.players.heuristic.parameters cimport Parameters, params_of
from pgsim.core.players.heuristic.scarcity cimport tokens_at_risk
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport SOLD_OUT, SOUTH, WAREHOUSE
from pgsim.core.rules.rack cimport WAREHOUSE_ROOM, overflow
from pgsim.core.rules.shop cimport Shop, bill, places_empty
from pgsim.core.state cimport Company, Table, owns
from pgsim.core.tokens cimport (
    ANY_FUEL, FUELS, HYBRID, POWER, Tokens, amount, burned_by, first_fuel_in, shortfall, tokens_of, without_fuel,
    without_totals,
)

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
    const Agent* agent, const Shop* shop, Purchase* purchase, int fuel, int dearest
) noexcept nogil:
    """Adds one token, if it costs at most `dearest` cents and there are room and spare cash for it."""
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int price = next_price(shop, purchase.basket, fuel)
    cdef Tokens basket = purchase.basket + tokens_of(fuel, 1)
    if CENTS * price > dearest or price > purchase.spare:
        return False
    if overflow(company, company.stock + basket):
        return False
    purchase.basket = basket
    purchase.spare -= price
    return True


cdef inline int worth_stocking(const Agent* agent, const Stocking* stocking, int fuel, int run) noexcept nogil:
    """The most, in cents, to pay now for a token for next round."""
    cdef const Parameters* params = params_of(agent)
    cdef int rivals = amount(stocking.rivals_burn, fuel), to_come = amount(stocking.to_come, fuel)
    cdef int empty = max(places_empty(agent.table, SOUTH, fuel) + to_come - stocking.refill[fuel], 0)
    cdef int price = price_at(agent, fuel, empty + percent(params.rivals_buy_first * rivals))
    cdef int dearest = percent(price * (stocking.trigger + params.stock_spite * rivals)) + params.stock_margin
    if stocking.insured > dearest and tokens_at_risk(agent, fuel, run, to_come):
        return stocking.insured
    return dearest


cdef inline void plan_stocking(const Agent* agent, const Purchase* purchase, Stocking* stocking) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    cdef const Demand* demand = demand_of(agent)
    cdef int late = lateness(agent)
    stocking.to_come, stocking.rivals_burn = purchase.basket, demand.total - demand.burned[agent.seat]
    for place in range(table.place):
        stocking.to_come += demand.burned[table.order[place]]
    stocking.refill = &demand.refill[0]
    stocking.trigger = params.stock_trigger + times_256ths(params.stock_insurance, late)
    stocking.trigger += params.tax_spending * table.taxes_due
    stocking.insured = times_256ths(CENTS * params.insurance_price, late) if late >= HALFWAY else <int>NO_SURPLUS


cdef inline void stock_up(const Agent* agent, const Shop* shop, Purchase* purchase) noexcept nogil:
    cdef Stocking stocking
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int mixed = burned_by(purchase.load, HYBRID) + burned_by(purchase.load, ANY_FUEL), fuel, run
    cdef int mixed_fuel = next_price(shop, purchase.basket, 1) < next_price(shop, purchase.basket, 0)
    cdef Tokens runs = purchase.load + tokens_of(mixed_fuel, mixed), left = without_totals(runs)
    plan_stocking(agent, purchase, &stocking)
    while left:
        fuel = first_fuel_in(left)
        run = amount(runs, fuel)
        left = without_fuel(left, fuel)
        wanted = run + percent(run * params_of(agent).stock_rounds + 50) + WAREHOUSE_ROOM * owns(company, WAREHOUSE)
        dearest = worth_stocking(agent, &stocking, fuel, run)
        while amount(company.stock + purchase.basket, fuel) < wanted:
            if not add_token(agent, shop, purchase, fuel, dearest):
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


cdef inline void deny_fuel(const Agent* agent, const Shop* shop, Purchase* purchase) noexcept nogil:
    """In the last round, buys up a fuel that rivals need, as far as that betters its chance of winning."""
    cdef Purchase denied, best = purchase[0]
    cdef int cash = agent.table.company[agent.seat].money - bill(shop, purchase.basket)
    cdef int fuelled = amount(purchase.load, POWER), usual = -1, most = 0, fuel, gain
    for fuel in range(FUELS):
        spare = tokens_to_spare(agent.table, shop, fuel)
        denied = purchase[0]
        denied.spare = cash
        while spare < 2 * amount(agent.table.company[agent.seat].rack, ANY_FUEL):
            if not add_token(agent, shop, &denied, fuel, SOLD_OUT):
                break
            if amount(denied.basket, fuel) <= spare:
                continue
            if usual < 0:
                usual = chance_of_winning(agent, purchase.side, purchase.basket, fuelled)
            gain = (chance_of_winning(agent, denied.side, denied.basket, fuelled) - usual) * params_of(agent).denial
            gain = gain // CERTAIN - (cash - denied.spare)
            if gain > most:
                best, most = denied, gain
                best.spare += purchase.spare - cash
    purchase[0] = best
