"""The heuristic and its fuel: what to buy, what to stock or deny, and what to burn."""

from libc.stdint cimport int64_t

from pgsim.core.bits cimport clamp, has
from pgsim.core.players.errands cimport fire_everything, fuel_to_burn, next_price, price_loads, shopping_list
from pgsim.core.players.mind cimport CENTS, Demand, Mind, Survey, error, lateness, percent
from pgsim.core.players.outlook cimport affordable, demand_of, end_in_sight, price_at, survey_of
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport SOUTH, WAREHOUSE
from pgsim.core.rules.flow cimport Move
from pgsim.core.rules.rack cimport MAX_SUBSETS, WAREHOUSE_ROOM, list_subsets, overflow
from pgsim.core.rules.shop cimport Shop, bill, enter_shop, places_empty
from pgsim.core.state cimport BUY, Company, Table, capacity_of, owns
from pgsim.core.tokens cimport (
    ANY_FUEL, FUELS, HYBRID, POWER, Tokens, amount, burned_by, covers, shortfall, tokens_of,
)

cdef struct Purchase:
    Tokens basket
    Tokens load  # of the plants that it fuels
    int side
    int spare    # the cash left once it and the cities that it powers are paid for
    int merit


cdef inline void weigh_baskets(const Mind* mind, int side, bint last_round, Purchase* best) noexcept nogil:
    """Tries each set of plants in one market."""
    cdef Tokens load[MAX_SUBSETS]
    cdef int cost[MAX_SUBSETS]
    cdef Shop shop
    cdef const Table* table = mind.table
    cdef const Company* company = &table.company[mind.seat]
    cdef const Survey* survey = survey_of(mind, mind.seat)
    cdef int per_city = CENTS * mind.weights.last_city_worth if last_round else 10 * mind.weights.power_bonus
    cdef int share = 100 if last_round else mind.weights.cash_for_building
    cdef int subsets = list_subsets(table, company, load), subset, cash, cities
    cdef int64_t found = 63, merit
    per_city += error(mind, BUY, 0) // 4
    enter_shop(table, mind.seat, side, &shop)
    price_loads(&shop, company, load, subsets, cost)
    cities = company.cities + affordable(survey, percent((company.money - cost[subsets - 1]) * share))
    cdef bint cash_matters = cities < capacity_of(company)  # cheaper fuel might then buy another city
    for subset in range(subsets):
        cash = company.money - cost[subset]
        if cash_matters:
            cities = company.cities + affordable(survey, percent(cash * share))
        powered = min(amount(load[subset], POWER), cities)
        merit = CENTS * (table.rules.payment[powered] + cash) + per_city * powered
        found = max(found, (merit & -(cash >= 0)) * 64 + 63 - subset)
    if found >> 6 > best.merit:
        subset = 63 - (found & 63)
        cash = company.money - cost[subset]
        houses = clamp(amount(load[subset], POWER) - company.cities, 0, affordable(survey, cash))
        basket = shopping_list(&shop, company.stock, load[subset])
        best[0] = Purchase(basket, load[subset], side, cash - survey.cost[houses], found >> 6)


cdef inline bint add_token(const Mind* mind, const Shop* shop, Purchase* purchase, int fuel, int dearest) noexcept nogil:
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


cdef inline int next_rounds_price(const Mind* mind, const Purchase* purchase, int fuel) noexcept nogil:
    """In cents: after the rivals still to buy, the refill, and those who buy first next round."""
    cdef const Table* table = mind.table
    cdef const Demand* demand = demand_of(mind)
    cdef Tokens to_come = purchase.basket
    for place in range(table.place):
        to_come += demand.burned[table.order[place]]
    cdef int empty = max(places_empty(table, SOUTH, fuel) + amount(to_come, fuel) - demand.refill[fuel], 0)
    empty += percent(mind.weights.rivals_buy_first * amount(demand.total - demand.burned[mind.seat], fuel))
    return price_at(mind, fuel, empty)


cdef inline void stock_up(const Mind* mind, const Shop* shop, Purchase* purchase) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &table.company[mind.seat]
    purchase.spare += percent((company.money - bill(shop, purchase.basket) - purchase.spare) * weights.stock_first)
    purchase.spare -= weights.stock_reserve
    if purchase.spare <= 0:
        return
    cdef int trigger = weights.stock_trigger + (weights.stock_insurance * lateness(table) >> 8)
    cdef int mixed = burned_by(purchase.load, HYBRID) + burned_by(purchase.load, ANY_FUEL), fuel, run
    cdef int mixed_fuel = next_price(shop, purchase.basket, 1) < next_price(shop, purchase.basket, 0)
    trigger += weights.tax_spending * table.taxes_due
    for fuel in range(FUELS):
        run = amount(purchase.load, fuel) + mixed * (fuel == mixed_fuel)
        if not run or purchase.spare <= 0:
            continue
        wanted = run + percent(run * weights.stock_rounds + 50) + WAREHOUSE_ROOM * owns(company, WAREHOUSE)
        dearest = percent(next_rounds_price(mind, purchase, fuel) * trigger)
        while amount(company.stock + purchase.basket, fuel) < wanted:
            if not add_token(mind, shop, purchase, fuel, dearest):
                break


cdef inline void deny_fuel(const Mind* mind, const Shop* shop, Purchase* purchase) noexcept nogil:
    """Buys just enough of a fuel to leave the rivals who still need it one token short."""
    cdef Purchase denied
    cdef const Table* table = mind.table
    cdef int needed, fuel, extra
    for fuel in range(FUELS):
        needed = 0
        for seat in range(table.rules.players):
            if has(table.waiting, seat) and seat != mind.seat:
                needed += amount(shortfall(table.company[seat].stock, table.company[seat].rack), fuel)
        extra = amount(shop.available, fuel) - amount(purchase.basket, fuel) - needed + 1
        if not needed or not 0 < extra <= 2 * amount(table.company[mind.seat].rack, ANY_FUEL):
            continue
        denied = purchase[0]
        while extra and add_token(mind, shop, &denied, fuel, CENTS * mind.weights.denial):
            extra -= 1
        if not extra and purchase.spare - denied.spare <= mind.weights.denial:
            purchase[0] = denied


cdef inline bint is_last_purchase(const Mind* mind) noexcept nogil:
    cdef const Weights* weights = mind.weights
    return end_in_sight(mind, weights.last_fuel_reserve, mind.table.waiting, weights.last_auction_slack)


cdef inline Purchase fuel_for_now(const Mind* mind, bint last_round) noexcept nogil:
    cdef Purchase purchase = Purchase(0, 0, SOUTH, 0, -(1 << 30))
    for side in range(mind.table.rules.sides):
        weigh_baskets(mind, side, last_round, &purchase)
    return purchase


cdef inline Move choose_purchase(const Mind* mind) noexcept nogil:
    cdef Shop shop
    last_round = is_last_purchase(mind)
    purchase = fuel_for_now(mind, last_round)
    enter_shop(mind.table, mind.seat, purchase.side, &shop)
    if not last_round:
        stock_up(mind, &shop, &purchase)
    elif mind.table.rules.sides == 1:
        deny_fuel(mind, &shop, &purchase)
    return Move(purchase.side, 0, purchase.basket)


cdef inline bint needs_every_plant(const Table* table, const Company* company) noexcept nogil:
    cdef int smallest = capacity_of(company)
    for slot in range(table.rules.plant_limit):
        smallest = min(smallest, amount(company.load[slot], POWER) if company.plant[slot] else smallest)
    return capacity_of(company) - smallest < company.cities


cdef inline Move choose_firing(const Mind* mind) noexcept nogil:
    """The best pay less what the fuel would cost to replace. Hybrids burn the cheaper fuel."""
    cdef Tokens load[MAX_SUBSETS]
    cdef int price[FUELS]
    cdef const Table* table = mind.table
    cdef const Company* company = &table.company[mind.seat]
    cdef int best = 0, subset, fuel, worth
    for fuel in range(FUELS):
        price[fuel] = table.rules.market[<int>SOUTH].next_two[fuel][places_empty(table, SOUTH, fuel)]
    cdef int first = price[1] < price[0]
    if covers(company.stock, company.rack) and needs_every_plant(table, company):
        return fire_everything(table, company, first)  # the purchase has judged that it pays
    for subset in range(1, list_subsets(table, company, load)):
        if covers(company.stock, load[subset]):
            worth = price[first] * amount(load[subset], ANY_FUEL)
            for fuel in range(FUELS):
                worth += (price[fuel] - price[first]) * amount(load[subset], fuel)
            pay = table.rules.payment[min(amount(load[subset], POWER), company.cities)] - table.rules.payment[0]
            best = max(best, (2 * CENTS * pay - mind.weights.burn_thrift * worth) * 64 + subset)
    return Move(best & 63, 0, fuel_to_burn(company.stock, load[best & 63], first))
