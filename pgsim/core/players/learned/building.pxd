"""The learned player's building turn: where to start, by which route, and how many houses."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, count_of
from pgsim.core.lanes cimport LANES, city_in
from pgsim.core.players.common.routes cimport plan_route
from pgsim.core.players.common.second_network cimport (
    NEVER, WHEN_CHEAPEST, Growth, PlanLimits, best_second_start, grow, plan_networks, start_growth,
)
from pgsim.core.players.heuristic.building cimport choose_houses, plan_houses
from pgsim.core.players.heuristic.siting cimport best_rated, rate_starts
from pgsim.core.players.imagination cimport imagine_houses, imagine_table
from pgsim.core.players.interface cimport Choice, Route
from pgsim.core.players.learned.evaluator cimport SURE_WIN, shift_odds
from pgsim.core.players.learned.judge cimport Judge, judge_table, start_looking_ahead
from pgsim.core.players.moves cimport add_to_shortlist
from pgsim.core.rules.sites cimport may_start_again, only_starts, start_sites
from pgsim.core.state cimport Company, Table

cdef enum:
    STARTS_WEIGHED = 5
    SECOND_STARTS_WEIGHED = 3
    FEWER_HOUSES = 4     # than the heuristic would build, at the least
    START_HANDICAP = -3  # in hundredths of log-odds, for any but the heuristic's first city


cdef inline bint same_cities(const Route* one, const Route* other, int houses) noexcept nogil:
    cdef uint64_t differing = 0
    for house in range(houses):
        differing ^= bit(city_in(one.sites[house])) ^ bit(city_in(other.sites[house]))
    return not differing


cdef inline void weigh_houses(
    Judge* judge, const Route* route, int houses, int handicap, Choice* choice, int* best
) noexcept nogil:
    cdef Choice weighed
    imagine_table(&judge.game, judge.agent.table)
    imagine_houses(&judge.game, route, houses)
    chance = shift_odds(judge_table(judge), handicap)
    if judge.shortlist != NULL and chance:
        weighed.houses, weighed.route = houses, route[0]
        add_to_shortlist(judge.shortlist, &weighed, chance)
    if chance > best[0]:
        best[0], choice.houses, choice.route = chance, houses, route[0]


cdef inline void weigh_other_starts(Judge* judge, int first, Choice* choice, int* best) noexcept nogil:
    cdef int rating[LANES]
    cdef Route route
    cdef uint64_t free = start_sites(judge.agent.table) & ~bit(first)
    rate_starts(&judge.adviser, rating)
    for _ in range(min(STARTS_WEIGHED - 1, count_of(free))):
        city = best_rated(rating, free, 1)
        free &= ~bit(city)
        plan_houses(&judge.adviser, city, &route)
        for houses in range(1, route.count + 1):
            weigh_houses(judge, &route, houses, START_HANDICAP, choice, best)


cdef inline void weigh_cheapest_route(Judge* judge, const Route* usual, Choice* choice, int* best) noexcept nogil:
    """The heuristic pays more for contested cities. The cheapest ones may leave cash, or buy one house more."""
    cdef Route route
    cdef const Table* table = judge.agent.table
    cdef int chosen = choice.houses, houses
    plan_route(table, judge.agent.seat, table.fee, table.fee, -1, chosen + 1, &route)
    for houses in range(max(chosen, 1), route.count + 1):
        if houses > usual.count or not same_cities(&route, usual, houses):
            weigh_houses(judge, &route, houses, 0, choice, best)


cdef inline void weigh_second_start(Judge* judge, int second, Choice* choice, int* best) noexcept nogil:
    """About as many houses as the best choice so far, from its first city."""
    cdef Route route
    cdef const Table* table = judge.agent.table
    cdef const Company* company = &table.company[judge.agent.seat]
    cdef int chosen = choice.houses, first = -1 if company.network else choice.route.sites[0], houses
    cdef int fewest = max(chosen - 1, 1 + (second >= 0 and not company.network))
    limits = PlanLimits(chosen + 1, company.money, first, second, only_starts(table))
    plan_networks(table, judge.agent.seat, table.fee, table.fee, limits, &route)
    for houses in range(fewest, route.count + 1):
        weigh_houses(judge, &route, houses, 0, choice, best)


cdef inline void weigh_second_starts(Judge* judge, Choice* choice, int* best) noexcept nogil:
    """Keeping the second network for later, and starting it now in each of the likeliest cities."""
    cdef Growth growth
    cdef const Table* table = judge.agent.table
    cdef const Company* company = &table.company[judge.agent.seat]
    start_growth(table, company, table.fee, WHEN_CHEAPEST, &growth)
    if not company.network:
        grow(table, &growth, choice.route.sites[0])
    if growth.second_starts:
        weigh_second_start(judge, NEVER, choice, best)
    for _ in range(min(<int>SECOND_STARTS_WEIGHED, count_of(growth.second_starts))):
        city = best_second_start(table, growth.reach, growth.second_starts)
        growth.second_starts &= ~bit(city)
        weigh_second_start(judge, city, choice, best)


cdef inline void best_houses(Judge* judge, Choice* choice) noexcept nogil:
    cdef Choice usual
    cdef int best = -SURE_WIN, houses
    start_looking_ahead(judge)
    choose_houses(&judge.adviser, &usual)
    choice[0] = usual
    if not usual.route.count and not judge.agent.table.company[judge.agent.seat].network:
        return
    weigh_houses(judge, &usual.route, usual.houses, 0, choice, &best)  # first, as a mark for the others
    for houses in range(max(usual.houses - FEWER_HOUSES, 0), usual.route.count + 1):
        if houses != usual.houses:
            weigh_houses(judge, &usual.route, houses, 0, choice, &best)
    if not judge.agent.table.company[judge.agent.seat].network:
        weigh_other_starts(judge, usual.route.sites[0], choice, &best)
    else:
        weigh_cheapest_route(judge, &usual.route, choice, &best)
    if may_start_again(judge.agent.table, &judge.agent.table.company[judge.agent.seat]):
        weigh_second_starts(judge, choice, &best)
