"""What every seat's next houses would cost, in this Step and in the next."""

from libc.stdint cimport int16_t, uint64_t

from pgsim.core.bits cimport bit
from pgsim.core.lanes cimport LANES, city_in, cost_in, price_cities, reprice_cities
from pgsim.core.players.common.routes cimport count_affordable, pack_costs
from pgsim.core.players.common.second_network cimport WHEN_CHEAPEST, PlanLimits, plan_networks
from pgsim.core.players.interface cimport Route
from pgsim.core.rulebook cimport MAX_SEATS, SOLD_OUT, Zone
from pgsim.core.rules.board cimport list_fees
from pgsim.core.state cimport Table

cdef enum:
    PLANNED = 8     # houses
    NO_SPACE = 999  # the cost of one that has nowhere to go
    USUAL_LINK = 5  # the route cost assumed for a network that is not yet begun
    NEXT_FEW = 3    # the houses whose cities are noted

cdef struct HousePlan:
    int cost[PLANNED + 1]      # of the first n together, each the cheapest in its turn
    uint64_t packed[2]         # the same, for count_affordable
    uint64_t next_cities

cdef struct HousePlans:
    HousePlan now[MAX_SEATS]
    HousePlan next_step[MAX_SEATS]
    uint64_t networks[MAX_SEATS]  # those that the plans are for
    int step                      # and the Step; 0 before any are made


cdef inline void plan_without_network(const Table* table, HousePlan* plan) noexcept nogil:
    for houses in range(1, PLANNED + 1):
        plan.cost[houses] = houses * (table.rules.house_costs[0] + USUAL_LINK) - USUAL_LINK


cdef inline void plan_two_networks(const Table* table, int seat, const int16_t* fee, HousePlan* plan) noexcept nogil:
    cdef Route route
    plan_networks(table, seat, fee, fee, PlanLimits(PLANNED, SOLD_OUT, -1, WHEN_CHEAPEST, False), &route)
    plan.cost[0] = plan.next_cities = 0
    for house in range(PLANNED):
        plan.cost[house + 1] = route.cost[house + 1] if house < route.count else NO_SPACE + plan.cost[house]
    for house in range(min(route.count, <int>NEXT_FEW)):
        plan.next_cities |= bit(city_in(route.sites[house]))


cdef inline void plan_single_networks(const Table* table, const int16_t* fee, HousePlan* plans) noexcept nogil:
    """House by house across the seats, so that the processor works on several at once."""
    cdef int16_t price[MAX_SEATS][LANES]
    cdef int key[MAX_SEATS]
    cdef const Zone* zone = table.zone
    cdef int players = table.rules.players, seat, house, city
    for seat in range(players):
        key[seat] = price_cities(price[seat], table.company[seat].reach, fee, zone.wide)
        plans[seat].cost[0] = plans[seat].next_cities = 0
    for house in range(PLANNED):
        for seat in range(players):
            if key[seat] < 0:
                plans[seat].cost[house + 1] = NO_SPACE + plans[seat].cost[house]
                continue
            city = city_in(key[seat])
            plans[seat].cost[house + 1] = plans[seat].cost[house] + cost_in(key[seat])
            plans[seat].next_cities |= <uint64_t>(house < NEXT_FEW) << city
            if house + 1 < PLANNED:
                key[seat] = reprice_cities(price[seat], zone.route[city], fee, zone.wide)


cdef inline void plan_all_seats(const Table* table, int step, HousePlan* plans) noexcept nogil:
    cdef int16_t fee[LANES]
    list_fees(table, step, fee)
    if table.rules.second_network < 0:
        plan_single_networks(table, fee, plans)
    for seat in range(table.rules.players):
        if table.rules.second_network >= 0:
            plan_two_networks(table, seat, fee, &plans[seat])
        if not table.company[seat].network:
            plan_without_network(table, &plans[seat])
            plans[seat].next_cities = 0
        pack_costs(&plans[seat].cost[1], plans[seat].packed)


cdef inline bint update_house_plans(const Table* table, HousePlans* plans) noexcept nogil:
    """False if they still hold, as no house has been built since."""
    cdef int step = table.building_step
    cdef bint same = plans.step == step
    for seat in range(table.rules.players):
        same = same and plans.networks[seat] == table.company[seat].network
        plans.networks[seat] = table.company[seat].network
    if same:
        return False
    plans.step = step
    plan_all_seats(table, step, plans.now)
    if step < 3 and not table.rules.beginner:
        plan_all_seats(table, step + 1, plans.next_step)
    else:
        plans.next_step = plans.now
    return True


cdef inline int houses_for(const HousePlan* plan, int cash) noexcept nogil:
    return count_affordable(plan.packed, min(cash, NO_SPACE - 1))


cdef inline int house_sixteenths_for(const HousePlan* plan, int cash) noexcept nogil:
    """The houses that the cash buys, with its share of the next, in sixteenths of a house."""
    cdef int houses = min(houses_for(plan, cash), PLANNED - 1), left = max(cash - plan.cost[houses], 0)
    return 16 * houses + min(16 * min(left, <int>NO_SPACE) // max(plan.cost[houses + 1] - plan.cost[houses], 1), 64)
