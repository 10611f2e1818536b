"""The heuristic and its fuel: which plants to buy for."""

from libc.stdint cimport int64_t

from pgsim.core.bits cimport clamp
from pgsim.core.players.mind cimport CENTS, Mind, Survey, error, percent
from pgsim.core.players.outlook cimport affordable, end_in_sight, survey_of
from pgsim.core.players.shopping cimport basket_cost, every_plant_pays, may_skip_subsets, price_loads, shopping_list
from pgsim.core.players.stocking cimport Purchase, deny_fuel, stock_up
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport NORTH, SOUTH
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.rack cimport MAX_SUBSETS, list_subsets
from pgsim.core.rules.shop cimport Shop, bill, enter_shop
from pgsim.core.state cimport BUY, Company, Table, capacity_of
from pgsim.core.tokens cimport POWER, Tokens, amount

# How a seat judges a purchase.
cdef struct Aim:
    const Survey* survey
    int per_city  # in cents, beyond its pay
    int share     # in percent, of the cash left that will go into cities


cdef inline int cities_with(const Company* company, const Aim* aim, int cash) noexcept nogil:
    return company.cities + affordable(aim.survey, percent(max(cash, 0) * aim.share))


cdef inline int spare_cash(const Company* company, const Aim* aim, Tokens load, int cash) noexcept nogil:
    cdef int houses = clamp(amount(load, POWER) - company.cities, 0, affordable(aim.survey, cash))
    return cash - aim.survey.cost[houses]


cdef inline bint fuel_whole_rack(const Mind* mind, const Shop* shop, const Aim* aim, Purchase* best) noexcept nogil:
    """The usual answer, where it is plainly the best."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef Tokens basket = shopping_list(shop, company.stock, company.rack)
    cdef int cash = company.money - basket_cost(shop, basket), cities = cities_with(company, aim, cash)
    if cash < 0 or not may_skip_subsets(mind.table, company, cities):
        return False
    if not every_plant_pays(mind.table, company, shop, basket, cities, aim.per_city):
        return False
    best[0] = Purchase(basket, company.rack, SOUTH, spare_cash(company, aim, company.rack, cash), 0)
    return True


cdef inline void weigh_baskets(
    const Mind* mind, const Shop* shop, int side, const Aim* aim, Purchase* best
) noexcept nogil:
    """Tries each set of plants in one market."""
    cdef Tokens load[MAX_SUBSETS]
    cdef int cost[MAX_SUBSETS]
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int subsets = list_subsets(mind.table, company, load), subset, cash
    cdef int64_t found = 63, merit
    price_loads(shop, company, load, subsets, cost)
    cdef int cities = cities_with(company, aim, company.money - cost[subsets - 1])
    cdef bint cash_matters = cities < min(capacity_of(company), cities_with(company, aim, company.money))
    for subset in range(subsets):
        cash = max(company.money - cost[subset], -1)
        if cash_matters:  # cheaper fuel may buy another city
            cities = cities_with(company, aim, cash)
        powered = min(amount(load[subset], POWER), cities)
        merit = CENTS * (mind.table.rules.payment[powered] + cash) + aim.per_city * powered
        found = max(found, (merit & -(cash >= 0)) * 64 + 63 - subset)
    if found >> 6 > best.merit:
        subset = 63 - (found & 63)
        spare = spare_cash(company, aim, load[subset], company.money - cost[subset])
        best[0] = Purchase(shopping_list(shop, company.stock, load[subset]), load[subset], side, spare, found >> 6)


cdef inline Purchase fuel_for_now(const Mind* mind, bint last_round, Shop* shop) noexcept nogil:
    """Leaves `shop` as the market that it chose."""
    cdef const Weights* weights = mind.weights
    cdef Purchase purchase = Purchase(0, 0, SOUTH, 0, -(1 << 30))
    cdef Aim aim = Aim(survey_of(mind, mind.seat), CENTS * weights.last_city_worth, weights.last_cash_share)
    if not last_round:
        aim.per_city, aim.share = 10 * weights.power_bonus + error(mind, BUY, 0) // 4, weights.cash_for_building
    enter_shop(mind.table, mind.seat, SOUTH, shop)
    if fuel_whole_rack(mind, shop, &aim, &purchase):
        return purchase
    weigh_baskets(mind, shop, SOUTH, &aim, &purchase)
    if mind.table.rules.sides > 1:
        enter_shop(mind.table, mind.seat, NORTH, shop)
        weigh_baskets(mind, shop, NORTH, &aim, &purchase)
        enter_shop(mind.table, mind.seat, purchase.side, shop)
    return purchase


cdef inline Move choose_purchase(const Mind* mind) noexcept nogil:
    cdef Shop shop
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    last_round = end_in_sight(mind, weights.own_fuel_reserve, weights.last_fuel_reserve, 0)
    purchase = fuel_for_now(mind, last_round, &shop)
    if last_round:
        deny_fuel(mind, &shop, &purchase)
        purchase.spare -= weights.last_stock_reserve
    else:
        for_cities = table.company[mind.seat].money - bill(&shop, purchase.basket) - purchase.spare
        purchase.spare += percent(for_cities * weights.stock_first) - weights.stock_reserve
    if purchase.spare > 0:
        stock_up(mind, &shop, &purchase)
    return Move(purchase.side, 0, purchase.basket)
