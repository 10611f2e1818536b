"""What a player expects: the cost of everybody's next houses, the price of fuel, and the end."""

from libc.stdint cimport int16_t

from pgsim.core.bits cimport clamp, has
from pgsim.core.lanes cimport LANES
from pgsim.core.players.common.arithmetic cimport CENTS, percent
from pgsim.core.players.common.routes cimport count_affordable, pack_costs, plan_route
from pgsim.core.players.common.shopping cimport burned_by_fuel
from pgsim.core.players.heuristic.memory cimport HOUSES_AHEAD, Appraisal, Demand, HouseCosts, memory_of, stamp_of
from pgsim.core.players.heuristic.parameters cimport params_of
from pgsim.core.players.interface cimport Agent, Route
from pgsim.core.rulebook cimport MAX_PLACES, NORTH, SOUTH, Rules
from pgsim.core.rules.board cimport list_fees
from pgsim.core.rules.building cimport is_last_round
from pgsim.core.rules.refill cimport refill_of
from pgsim.core.rules.shop cimport gets_rebate, places_empty, places_on_offer
from pgsim.core.state cimport AUCTION, TRUST_PLANTS, Company, Table, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, NO_FUEL, amount

cdef enum:
    OUT_OF_REACH = 1 << 24
    FIRST_LINKS = 4  # the route cost assumed between the cities of a network that is not yet begun


cdef inline const HouseCosts* house_costs_of(const Agent* agent, int seat) noexcept nogil:
    """Made once a round, before anybody builds, so it is a lower bound by the time they do."""
    cdef HouseCosts* costs = &memory_of(agent).house_costs[seat]
    if costs.stamp != stamp_of(agent.table):
        forecast_house_costs(agent.table, seat, costs)
        pack_costs(&costs.cost[1], costs.packed)
    return costs


cdef inline void forecast_house_costs(const Table* table, int seat, HouseCosts* costs) noexcept nogil:
    cdef Route route
    cdef int16_t later_fee[LANES]
    cdef const int16_t* fee = &table.fee[0]
    costs.stamp = stamp_of(table)
    costs.cost[0] = 0
    if not table.company[seat].network:
        for houses in range(1, HOUSES_AHEAD + 1):
            costs.cost[houses] = houses * (table.rules.house_costs[0] + FIRST_LINKS) - FIRST_LINKS
        return
    for houses in range(1, HOUSES_AHEAD + 1):
        costs.cost[houses] = OUT_OF_REACH
    if table.building_step != table.step:
        list_fees(table, table.building_step, later_fee)
        fee = later_fee
    plan_route(table, seat, fee, fee, -1, HOUSES_AHEAD, &route)
    for houses in range(1, route.count + 1):
        costs.cost[houses] = route.cost[houses]


cdef inline int affordable(const HouseCosts* costs, int cash) noexcept nogil:
    return count_affordable(costs.packed, cash)


cdef inline int demand_stamp(const Table* table) noexcept nogil:
    return (table.round * 4 + <int>table.phase) << 8 | table.deck.top & 255


cdef inline const Demand* demand_of(const Agent* agent) noexcept nogil:
    cdef Demand* demand = &memory_of(agent).demand
    if demand.stamp != demand_stamp(agent.table):
        count_demand(agent.table, demand)
    return demand


cdef inline void count_demand(const Table* table, Demand* demand) noexcept nogil:
    cdef int fuel
    demand.stamp = demand_stamp(table)
    demand.total = 0
    for seat in range(table.rules.players):
        demand.burned[seat] = burned_by_fuel(table.company[seat].rack)
        demand.total += demand.burned[seat]
    for fuel in range(FUELS):
        demand.refill[fuel] = net_refill(table, fuel)


cdef inline int net_refill(const Table* table, int fuel) noexcept nogil:
    """What comes back each round, less what the Trust takes."""
    cdef const Rules* rules = table.rules
    if table.uranium_ended and fuel == rules.uranium:
        return 0
    cdef int refill = refill_of(table, SOUTH, fuel) + refill_of(table, NORTH, fuel)
    if rules.trust:
        for slot in range(TRUST_PLANTS):
            refill -= amount(rules.plant[table.trust.plant[slot]].load, fuel)
    return refill


cdef inline int price_at(const Agent* agent, int fuel, int empty) noexcept nogil:
    """In cents, the mean of the next two tokens when this many places are empty."""
    cdef const Table* table = agent.table
    cdef int missing = clamp(empty + 2 - places_on_offer(table, SOUTH, fuel), 0, 2) * (fuel != table.rules.stored_fuel)
    cdef int two = table.in_step[<int>SOUTH].next_two[fuel][clamp(empty, 0, MAX_PLACES)]
    return (two + missing * params_of(agent).shortage_premium) * (CENTS // 2)


cdef inline void forecast_fuel(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    """Prices each kind of plant's fuel from the table's demand against the refill."""
    cdef const Table* table = agent.table
    cdef const Demand* demand = demand_of(agent)
    cdef int* price = appraisal.price
    cdef int* spare = appraisal.spare
    cdef int drift = min(params_of(agent).price_drift, appraisal.horizon), fuel, empty
    for fuel in range(FUELS):
        wanted = amount(demand.total, fuel)
        empty = wanted * params_of(agent).rivals_buy_first + 10 * drift * (wanted - demand.refill[fuel])
        empty = places_empty(table, SOUTH, fuel) + percent(empty)
        price[fuel] = price_at(agent, fuel, empty)
        price[fuel] += params_of(agent).same_fuel * amount(demand.burned[agent.seat], fuel)
        spare[fuel] = max(places_on_offer(table, SOUTH, fuel) - max(empty, 0), 0)
    if table.rules.stored_fuel >= 0:
        spare[table.rules.stored_fuel] += amount(table.supply, table.rules.stored_fuel)
    if gets_rebate(table, agent.seat):
        price[table.rules.rebated_fuel] -= CENTS
    price[<int>HYBRID] = min(price[0], price[1])
    spare[<int>HYBRID] = spare[0] + spare[1]
    price[<int>ANY_FUEL] = min(price[<int>HYBRID], price[2], price[3])
    spare[<int>ANY_FUEL] = spare[<int>HYBRID] + spare[2] + spare[3]
    price[<int>NO_FUEL] = spare[<int>NO_FUEL] = 0


cdef inline bint end_in_sight(const Agent* agent, int own_reserve, int reserve, int for_plant) noexcept nogil:
    """Whether somebody can pay for the end, once those who have still to buy fuel have spent a reserve.

    Whoever has too little capacity for the end spends `for_plant` besides.
    """
    cdef const Company* company
    cdef const Table* table = agent.table
    cdef int end = table.rules.end_cities, spent
    if is_last_round(table):
        return True
    if table.most_cities + HOUSES_AHEAD < end:
        return False
    for seat in range(table.rules.players):
        company = &table.company[seat]
        if company.cities + HOUSES_AHEAD < end:
            continue
        spent = (own_reserve if seat == agent.seat else reserve) + for_plant * (capacity_of(company) < end)
        spent *= table.phase == AUCTION or has(table.waiting, seat)
        if house_costs_of(agent, seat).cost[max(end - company.cities, 0)] <= company.money - spent:
            return True
    return False
