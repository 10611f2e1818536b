"""The heuristic and its fuel: what to buy, and what to stock or deny."""

from libc.stdint cimport int64_t

from pgsim.core.bits cimport clamp
from pgsim.core.players.mind cimport CENTS, HALFWAY, SURVEYED, Demand, Mind, Survey, error, lateness, percent
from pgsim.core.players.outlook cimport affordable, demand_of, end_in_sight, price_at, survey_of
from pgsim.core.players.scarcity cimport harm_done, tokens_at_risk
from pgsim.core.players.shopping cimport (
    basket_cost, every_plant_pays, may_skip_subsets, next_price, price_loads, shopping_list,
)
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport NORTH, SOUTH, WAREHOUSE
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.rack cimport MAX_SUBSETS, WAREHOUSE_ROOM, list_subsets, overflow
from pgsim.core.rules.shop cimport Shop, bill, enter_shop, places_empty
from pgsim.core.state cimport BUY, Company, Table, capacity_of, owns
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, POWER, Tokens, amount, burned_by, tokens_of

cdef struct Purchase:
    Tokens basket
    Tokens load  # of the plants that it fuels
    int side
    int spare    # the cash left once it and the cities that it powers are paid for
    int merit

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


cdef inline int worth_stocking(const Mind* mind, const Purchase* purchase, int fuel, int run, int late) noexcept nogil:
    """The most, in cents, to pay now for a token for next round."""
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef const Demand* demand = demand_of(mind)
    cdef Tokens to_come = purchase.basket
    for place in range(table.place):
        to_come += demand.burned[table.order[place]]
    cdef int rivals = amount(demand.total - demand.burned[mind.seat], fuel)
    cdef int empty = max(places_empty(table, SOUTH, fuel) + amount(to_come, fuel) - demand.refill[fuel], 0)
    cdef int trigger = weights.stock_trigger + (weights.stock_insurance * late >> 8) + weights.stock_spite * rivals
    trigger += weights.tax_spending * table.taxes_due
    cdef int dearest = percent(price_at(mind, fuel, empty + percent(weights.rivals_buy_first * rivals)) * trigger)
    if late >= HALFWAY and tokens_at_risk(mind, fuel, run, amount(to_come, fuel)):
        return max(dearest, CENTS * weights.insurance_price * late >> 8)
    return dearest


cdef inline void stock_up(const Mind* mind, const Shop* shop, Purchase* purchase, int late) noexcept nogil:
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int mixed = burned_by(purchase.load, HYBRID) + burned_by(purchase.load, ANY_FUEL), fuel, run
    cdef int mixed_fuel = mixed and next_price(shop, purchase.basket, 1) < next_price(shop, purchase.basket, 0)
    for fuel in range(FUELS):
        run = amount(purchase.load, fuel) + mixed * (fuel == mixed_fuel)
        if not run or purchase.spare <= 0:
            continue
        wanted = run + percent(run * weights.stock_rounds + 50) + WAREHOUSE_ROOM * owns(company, WAREHOUSE)
        dearest = worth_stocking(mind, purchase, fuel, run, late)
        while amount(company.stock + purchase.basket, fuel) < wanted:
            if not add_token(mind, shop, purchase, fuel, dearest):
                break


cdef inline void deny_fuel(const Mind* mind, const Shop* shop, Purchase* purchase, int worth) noexcept nogil:
    """Buys up a fuel where the rivals that it leaves short, at `worth` cents each, repay the cost."""
    cdef Purchase denied, best = purchase[0]
    cdef const Table* table = mind.table
    cdef const Company* company = &table.company[mind.seat]
    cdef const Demand* demand = demand_of(mind)
    cdef int own = min(amount(purchase.load, POWER), company.cities + SURVEYED), usual = -1, most = 0, fuel, room
    for fuel in range(FUELS):
        room = 2 * (amount(company.rack, fuel) + burned_by(company.rack, HYBRID) * (fuel < 2))
        wanted = amount(demand.total - demand.burned[mind.seat], fuel)
        if not (room and wanted) or amount(shop.available, fuel) - room + amount(company.stock, fuel) >= wanted:
            continue
        if usual < 0:
            usual = harm_done(mind, purchase.basket, own)
        denied = purchase[0]
        while add_token(mind, shop, &denied, fuel, worth):
            gain = percent((harm_done(mind, denied.basket, own) - usual) * worth)
            gain -= CENTS * (purchase.spare - denied.spare)
            if gain > most:
                best, most = denied, gain
    purchase[0] = best


cdef inline Purchase fuel_for_now(const Mind* mind, bint last_round, Shop* shop) noexcept nogil:
    """Leaves `shop` as the market that it chose."""
    cdef const Weights* weights = mind.weights
    cdef Purchase purchase = Purchase(0, 0, SOUTH, 0, -(1 << 30))
    cdef Aim aim = Aim(survey_of(mind, mind.seat), CENTS * weights.last_city_worth, 100)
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
    cdef int late = lateness(table), denial = CENTS * weights.denial
    last_round = end_in_sight(mind, weights.last_fuel_reserve, table.waiting)
    purchase = fuel_for_now(mind, last_round, &shop)
    if not last_round:
        for_cities = table.company[mind.seat].money - bill(&shop, purchase.basket) - purchase.spare
        purchase.spare += percent(for_cities * weights.stock_first) - weights.stock_reserve
        denial = CENTS * weights.denial_early * late >> 8
        stock_up(mind, &shop, &purchase, late)
    if late >= HALFWAY and table.place and purchase.spare > 0:
        deny_fuel(mind, &shop, &purchase, denial)
    return Move(purchase.side, 0, purchase.basket)
