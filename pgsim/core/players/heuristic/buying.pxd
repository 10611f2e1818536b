"""The heuristic and its fuel: which plants to buy for."""

from pgsim.core.bits cimport clamp
from pgsim.core.players.common.arithmetic cimport CENTS, percent
from pgsim.core.players.common.shopping cimport (
    basket_cost, cut_to_fit, every_plant_pays, may_skip_subsets, price_loads, shopping_list,
)
from pgsim.core.players.heuristic.memory cimport HouseCosts
from pgsim.core.players.heuristic.outlook cimport affordable, end_in_sight, house_costs_of
from pgsim.core.players.heuristic.parameters cimport Parameters, noise_on, params_of
from pgsim.core.players.heuristic.stocking cimport Purchase, deny_fuel, stock_up
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport NORTH, SOUTH
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.rack cimport MAX_SUBSETS, list_subsets
from pgsim.core.rules.shop cimport Shop, bill, enter_shop
from pgsim.core.state cimport BUY, Company, Table, capacity_of
from pgsim.core.tokens cimport POWER, Tokens, amount

# How a seat judges a purchase.
cdef struct Aim:
    const HouseCosts* costs
    int per_city  # in cents, beyond its pay
    int share     # in percent, of the cash left that will go into cities


cdef inline int cities_with(const Company* company, const Aim* aim, int cash) noexcept nogil:
    return company.cities + affordable(aim.costs, percent(max(cash, 0) * aim.share))


cdef inline int spare_cash(const Company* company, const Aim* aim, Tokens load, int cash) noexcept nogil:
    cdef int houses = clamp(amount(load, POWER) - company.cities, 0, affordable(aim.costs, cash))
    return cash - aim.costs.cost[houses]


cdef inline bint fuel_whole_rack(const Agent* agent, const Shop* shop, const Aim* aim, Purchase* best) noexcept nogil:
    """The usual answer, where it is plainly the best."""
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef Tokens basket = shopping_list(shop, company.stock, company.rack)
    cdef int cash = company.money - basket_cost(shop, basket), cities = cities_with(company, aim, cash)
    if cash < 0 or not may_skip_subsets(agent.table, company, cities):
        return False
    if not every_plant_pays(agent.table, company, shop, basket, cities, aim.per_city):
        return False
    best[0] = Purchase(basket, company.rack, SOUTH, spare_cash(company, aim, company.rack, cash), 0)
    return True


cdef inline void weigh_baskets(
    const Agent* agent, const Shop* shop, int side, const Aim* aim, Purchase* best
) noexcept nogil:
    """Tries each set of plants in one market."""
    cdef Tokens load[MAX_SUBSETS]
    cdef int cost[MAX_SUBSETS]
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int subsets = list_subsets(agent.table, company, load), subset, cash
    cdef int most = 0, chosen = 0, merit
    price_loads(shop, company, load, subsets, cost)
    cdef int cities = cities_with(company, aim, company.money - cost[subsets - 1])
    cdef bint cash_matters = cities < min(capacity_of(company), cities_with(company, aim, company.money))
    for subset in range(subsets):
        cash = max(company.money - cost[subset], -1)
        if cash_matters:  # cheaper fuel may buy another city
            cities = cities_with(company, aim, cash)
        powered = min(amount(load[subset], POWER), cities)
        merit = CENTS * (agent.table.rules.payment[powered] + cash) + aim.per_city * powered
        if cash >= 0 and merit > most:
            most, chosen = merit, subset
    if most > best.merit:
        spare = spare_cash(company, aim, load[chosen], company.money - cost[chosen])
        basket = cut_to_fit(agent.table, company, shopping_list(shop, company.stock, load[chosen]))
        best[0] = Purchase(basket, load[chosen], side, spare, most)


cdef inline Purchase fuel_for_now(const Agent* agent, bint last_round, Shop* shop) noexcept nogil:
    """Leaves `shop` as the market that it chose."""
    cdef const Parameters* params = params_of(agent)
    cdef Purchase purchase = Purchase(0, 0, SOUTH, 0, -(1 << 30))
    cdef Aim aim = Aim(house_costs_of(agent, agent.seat), CENTS * params.last_city_worth, params.last_cash_share)
    if not last_round:
        aim.per_city, aim.share = 10 * params.power_bonus + noise_on(agent, BUY, 0) // 4, params.cash_for_building
    enter_shop(agent.table, agent.seat, SOUTH, shop)
    if fuel_whole_rack(agent, shop, &aim, &purchase):
        return purchase
    weigh_baskets(agent, shop, SOUTH, &aim, &purchase)
    if agent.table.rules.sides > 1:
        enter_shop(agent.table, agent.seat, NORTH, shop)
        weigh_baskets(agent, shop, NORTH, &aim, &purchase)
        enter_shop(agent.table, agent.seat, purchase.side, shop)
    return purchase


cdef inline Move choose_purchase(const Agent* agent) noexcept nogil:
    cdef Shop shop
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    last_round = end_in_sight(agent, params.own_fuel_reserve, params.last_fuel_reserve, 0)
    purchase = fuel_for_now(agent, last_round, &shop)
    if last_round:
        deny_fuel(agent, &shop, &purchase)
        purchase.spare -= params.last_stock_reserve
    else:
        for_cities = table.company[agent.seat].money - bill(&shop, purchase.basket) - purchase.spare
        purchase.spare += percent(for_cities * params.stock_first) - params.stock_reserve
    if purchase.spare > 0:
        stock_up(agent, &shop, &purchase)
    return Move(purchase.side, 0, purchase.basket)
