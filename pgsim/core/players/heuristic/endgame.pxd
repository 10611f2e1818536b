"""The last round, where only the cities powered and then the cash count."""

from libc.stdint cimport int16_t
from libc.string cimport memcpy

from pgsim.core.bits cimport clamp, has
from pgsim.core.lanes cimport LANES, city_in
from pgsim.core.players.common.arithmetic cimport CENTS, percent
from pgsim.core.players.common.routes cimport plan_route
from pgsim.core.players.common.shopping cimport basket_cost, shopping_list
from pgsim.core.players.heuristic.memory cimport Appraisal, Demand, HouseCosts
from pgsim.core.players.heuristic.outlook cimport affordable, demand_of, house_costs_of
from pgsim.core.players.heuristic.parameters cimport noise_on, params_of
from pgsim.core.players.interface cimport Agent, Route
from pgsim.core.rulebook cimport SOLD_OUT
from pgsim.core.rules.board cimport fee_with
from pgsim.core.rules.order cimport place_of
from pgsim.core.rules.rack cimport fuelled_capacity
from pgsim.core.rules.shop cimport enter_shop
from pgsim.core.state cimport OFFER, Company, Table
from pgsim.core.tokens cimport FUELS, POWER, Tokens, amount, shortfall, tokens_of

cdef enum:
    CITY_IN_SCORE = 1 << 20  # more than any cash

cdef struct Finish:
    int powered
    int cash
    bint ends  # whether the seat can pay for the end

cdef struct Finishes:
    int best       # the highest score of any rival
    int by_ending  # the highest with which one could end the game; 0 if none can


cdef inline void foresee_shops(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    """The fuel markets as the seat expects to find them, after the rivals behind it in the order."""
    cdef const Table* table = agent.table
    cdef const Demand* demand = demand_of(agent)
    cdef Tokens wanted = 0
    cdef int fuel, gone
    for place in range(place_of(table, agent.seat) + 1, table.rules.players):
        wanted += shortfall(table.company[table.order[place]].stock, demand.burned[table.order[place]])
    for side in range(table.rules.sides):
        shop = &appraisal.shop[side]
        enter_shop(table, agent.seat, side, shop)
        for fuel in range(FUELS):
            gone = percent(amount(wanted, fuel) * params_of(agent).last_rivals_buy) // table.rules.sides
            gone = min(gone, amount(table.fuel[side], fuel))
            shop.total[fuel] += gone
            shop.available -= tokens_of(fuel, gone)


cdef inline int fuel_bill(const Agent* agent, const Appraisal* appraisal, Tokens rack) noexcept nogil:
    cdef int least = SOLD_OUT
    for side in range(agent.table.rules.sides):
        basket = shopping_list(&appraisal.shop[side], agent.table.company[agent.seat].stock, rack)
        least = min(least, basket_cost(&appraisal.shop[side], basket))
    return least + params_of(agent).last_fuel_margin * (least > 0)


cdef inline Finish finish_of(const Agent* agent, int seat, int fuelled, int cash) noexcept nogil:
    cdef const HouseCosts* costs = house_costs_of(agent, seat)
    cdef int cities = agent.table.company[seat].cities, reach = cities + affordable(costs, cash)
    cdef int powered = min(fuelled, reach)
    return Finish(powered, cash - costs.cost[max(powered - cities, 0)], reach >= agent.table.rules.end_cities)


cdef inline int worth_of_powering(const Agent* agent, int capacity, int powered) noexcept nogil:
    """In Elektro. Capacity that is left over counts a little, in case the game goes on."""
    cdef int unused = max(min(capacity, agent.table.rules.end_cities + 2) - powered, 0)
    return params_of(agent).last_city_worth * powered + params_of(agent).last_capacity * unused


cdef inline int finish_worth(const Agent* agent, int capacity, int cash) noexcept nogil:
    """In cents: the cities that this capacity and cash can power, and the cash that is left."""
    finish = finish_of(agent, agent.seat, capacity, cash)
    return CENTS * (worth_of_powering(agent, capacity, finish.powered) + finish.cash)


cdef inline int warm_capacity(const Agent* agent, const Appraisal* appraisal, Tokens rack, int cash) noexcept nogil:
    """The most that can be fuelled if one plant of this rack stays cold; nothing if that is not enough."""
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int most = 0, slot
    for slot in range(agent.table.rules.plant_limit):
        rest = (company.rack if slot == appraisal.slot else rack) - company.load[slot]
        if amount(rest, POWER) > most and fuel_bill(agent, appraisal, rest) <= cash:
            most = amount(rest, POWER)
    return most


cdef inline int finish_with(const Agent* agent, const Appraisal* appraisal, Tokens rack, int price) noexcept nogil:
    """The worth of the finish with this rack, after paying this price."""
    cdef int cash = agent.table.company[agent.seat].money - price, fuel = fuel_bill(agent, appraisal, rack)
    if fuel > cash:
        return finish_worth(agent, warm_capacity(agent, appraisal, rack, cash), cash * 4 // 5)
    return finish_worth(agent, amount(rack, POWER), cash - fuel)


cdef inline Tokens rack_with(const Agent* agent, const Appraisal* appraisal, int card) noexcept nogil:
    cdef const Company* company = &agent.table.company[agent.seat]
    return company.rack - company.load[appraisal.slot] + agent.table.rules.plant[card].load


cdef inline int last_surplus(const Agent* agent, const Appraisal* appraisal, int card, int price) noexcept nogil:
    finish = finish_with(agent, appraisal, rack_with(agent, appraisal, card), price)
    return finish - appraisal.without + noise_on(agent, OFFER, card)


cdef inline int last_limit(const Agent* agent, const Appraisal* appraisal, int card, int fallback) noexcept nogil:
    """The highest price at which the finish still beats the fallback, trying each number of houses."""
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef const HouseCosts* costs = house_costs_of(agent, agent.seat)
    rack = rack_with(agent, appraisal, card)
    cdef int cash = company.money - fuel_bill(agent, appraisal, rack), limit = 0
    cdef int capacity = amount(rack, POWER), to_beat = percent(appraisal.without + fallback)
    for houses in range(clamp(capacity - company.cities, 0, affordable(costs, cash)) + 1):
        gain = worth_of_powering(agent, capacity, min(company.cities + houses, capacity)) - to_beat
        limit = max(limit, cash - costs.cost[houses] + min(gain, 0))
    return limit


cdef inline Finishes rival_finishes(const Agent* agent, const Route* own, int houses) noexcept nogil:
    """What the rivals have, or could still build to, once the seat has built this much of its route."""
    cdef const Company* company
    cdef const Table* table = agent.table
    cdef int16_t fee[LANES]
    cdef Route route
    cdef Finishes finishes = Finishes(0, 0)
    cdef int cash, built, to_end
    memcpy(fee, table.fee, sizeof(fee))
    for house in range(houses):
        city = city_in(own.sites[house])
        fee[city] = fee_with(table, city, table.houses[city] + 1)
    for seat in range(table.rules.players):
        if seat == agent.seat:
            continue
        company = &table.company[seat]
        capacity, to_end = fuelled_capacity(table, company), table.rules.end_cities - company.cities
        cash, built = company.money, 0
        if has(table.waiting, seat):
            plan_route(table, seat, fee, fee, -1, max(capacity - company.cities, to_end), &route)
            built = clamp(capacity - company.cities, 0, route.count)
            cash += params_of(agent).end_margin - route.cost[built]
            if 0 < to_end <= route.count:
                ending = score_of(company, capacity, max(built, to_end), company.money - route.cost[max(built, to_end)])
                finishes.by_ending = max(finishes.by_ending, ending)
        finishes.best = max(finishes.best, score_of(company, capacity, built, cash))
    return finishes


cdef inline int score_of(const Company* company, int fuelled, int houses, int cash) noexcept nogil:
    return min(fuelled, company.cities + houses) * CITY_IN_SCORE + cash
