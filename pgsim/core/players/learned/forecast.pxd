"""How this round will end for each seat, and how the next looks, if nobody buys another plant.

The network learns far sooner from these worked-out figures than from the raw table.
"""

from pgsim.core.bits cimport clamp, count_of, has
from pgsim.core.players.common.mines cimport later_uranium_price, mines_owned
from pgsim.core.players.common.shopping cimport basket_cost, burned_by_fuel, sell, shopping_list
from pgsim.core.players.learned.house_plans cimport HousePlan, HousePlans, house_sixteenths_for, houses_for
from pgsim.core.rulebook cimport (
    BY_CAPACITY, BY_CITIES, BY_MONEY, MAX_POWER, MAX_SEATS, SOLD_OUT, SOUTH, MarketInStep, OrderBy, Plant, Rules,
)
from pgsim.core.rules.building cimport is_last_round
from pgsim.core.rules.bureaucracy cimport step2_is_due
from pgsim.core.rules.income cimport is_outage, pay_in_outage, uranium_price, yield_of
from pgsim.core.rules.order cimport is_ordered_after_auction, rank_seats, standing
from pgsim.core.rules.rack cimport MAX_SUBSETS, fuelled_capacity, list_subsets
from pgsim.core.rules.shop cimport Shop, enter_shop, is_traded, places_empty
from pgsim.core.state cimport AUCTION, BUILDING, FUEL, TRUST_PLANTS, Company, Table, capacity_of
from pgsim.core.tokens cimport (
    ANY_FUEL, FUELS, HYBRID, NO_FUEL, PLANT_KINDS, POWER, Tokens, amount, burned_by, shortfall, without_totals,
)

cdef enum:
    CITY_WORTH = 20      # in Elektro, in a seat's wealth
    RISK_WHEN_EVEN = 77  # when the table burns just what will be on sale
    CASH_BITS = 10       # of a finish
    MOST_CASH = (1 << CASH_BITS) - 1

# Prices are in halves of an Elektro, risks in 256ths, and houses of the next round in sixteenths.
cdef struct SeatForecast:
    int place            # in the order of this round's fuel and building
    int rank             # in the order, were it settled now
    bint has_fuel
    bint has_built
    int fuelled          # the most capacity that it can fuel
    int finish           # the cities that it can power, then the cash left, as one number that orders finishes
    int powered
    int cash
    int fuel_bill
    int houses           # those that this finish needs
    int reach            # the cities that it can pay for beside that fuel
    int income           # for that finish, with its mines and its place, and less an outage
    int mine_income
    int running_cost
    int weakest          # the cities that its weakest slot powers
    int weakest_cost
    int power_at_risk
    int stock_worth
    int spare_worth      # of the fuel that it keeps for the next round
    int spare_at_risk    # those tokens, each by the risk that its fuel runs out
    Tokens next_needs    # what it must buy in the next round to fire all its plants
    int next_cities
    int next_powered
    int wealth

cdef struct Forecast:
    SeatForecast seat[MAX_SEATS]
    Tokens bought[2]           # by Side, in the rest of this round
    int left[FUELS]            # on sale after that
    int refill[FUELS]
    int burned[FUELS]          # by the whole table, in halves of a token
    int price[PLANT_KINDS]     # next round
    int risk[PLANT_KINDS]      # that it then runs out
    Tokens next_on_sale
    int most_reach
    bint may_end               # in this round
    int houses_built           # by the end of this round
    int uranium_price          # for mines, later on


cdef inline bint try_finish(
    const Table* table, const Company* company, const HousePlan* plan, int power, int fuel_bill, SeatForecast* seat
) noexcept nogil:
    """Whether fuelling so much for this bill, and then building, is the seat's best finish so far."""
    cdef int cash = company.money - fuel_bill, houses = min(power, table.rules.houses) - company.cities
    if cash < 0:
        return False
    seat.fuelled = max(seat.fuelled, power)
    if power < seat.finish >> CASH_BITS:
        return False
    houses = min(houses, houses_for(plan, cash)) if houses > 0 and not seat.has_built else 0
    finish = min(power, company.cities + houses) << CASH_BITS | min(cash - plan.cost[houses], <int>MOST_CASH)
    if finish <= seat.finish:
        return False
    seat.finish, seat.houses, seat.fuel_bill = finish, houses, fuel_bill
    return True


cdef inline void forecast_purchase(
    const Table* table, int seat, const HousePlan* plan, Forecast* forecast
) noexcept nogil:
    """The seat buys for its best finish, in the market that gives it, after those before it."""
    cdef Tokens load[MAX_SUBSETS]
    cdef Shop shop
    cdef const Company* company = &table.company[seat]
    cdef SeatForecast* own = &forecast.seat[seat]
    cdef Tokens basket, best_basket = 0
    cdef int subsets = list_subsets(table, company, load), best_side = SOUTH, side, subset, power
    for side in range(table.rules.sides):
        enter_shop(table, seat, side, &shop)
        sell(&shop, forecast.bought[side])
        for subset in range(subsets - 1, -1, -1):
            power = amount(load[subset], POWER)
            if power >= own.finish >> CASH_BITS:  # from the whole rack down, so that few need a price
                basket = shopping_list(&shop, company.stock, load[subset])
                if try_finish(table, company, plan, power, basket_cost(&shop, basket), own):
                    best_side, best_basket = side, basket
    forecast.bought[best_side] += best_basket


cdef inline void forecast_finish(
    const Table* table, int seat, const HousePlan* plan, Forecast* forecast
) noexcept nogil:
    cdef const Company* company = &table.company[seat]
    cdef SeatForecast* own = &forecast.seat[seat]
    own.has_built = table.phase > BUILDING or (table.phase == BUILDING and not has(table.waiting, seat))
    own.has_fuel = table.phase > FUEL or (table.phase == FUEL and not has(table.waiting, seat))
    own.fuelled, own.finish = 0, -1
    if own.has_fuel:
        try_finish(table, company, plan, fuelled_capacity(table, company), 0, own)
    else:
        forecast_purchase(table, seat, plan, forecast)
    own.powered, own.cash = own.finish >> CASH_BITS, own.finish & MOST_CASH
    own.reach = company.cities + (0 if own.has_built else houses_for(plan, company.money - own.fuel_bill))
    forecast.houses_built += own.houses
    forecast.most_reach = max(forecast.most_reach, own.reach)


cdef inline void forecast_fuel_price(const Table* table, int fuel, Forecast* forecast) noexcept nogil:
    """Next round's price, once the first two fifths of the table's tokens are bought, and its risk."""
    cdef const Rules* rules = table.rules
    cdef const MarketInStep* market
    cdef bint refilled = is_traded(rules, fuel) and not (table.uranium_ended and fuel == rules.uranium)
    cdef int burned = forecast.burned[fuel], on_offer = 0, price = SOLD_OUT, side, places, left, refill, tokens
    forecast.left[fuel] = forecast.refill[fuel] = 0
    for side in range(rules.sides):
        market = &rules.market[side].in_step[table.building_step - 1]
        places = amount(table.dear_end[side], fuel)
        left = max(amount(table.fuel[side], fuel) - amount(forecast.bought[side], fuel), 0)
        refill = market.refill[fuel] * refilled
        tokens = left + refill if has(rules.glut, fuel) else min(left + refill, places)
        if places or side == SOUTH:
            empty = clamp(places - tokens + (burned // 5 >> (rules.sides - 1)), 0, places)
            price = min(price, market.next_two[fuel][empty])
        forecast.left[fuel] += max(left - market.beyond_cap[fuel], 0)
        forecast.refill[fuel] += refill
        on_offer += max(tokens - market.beyond_cap[fuel], 0)
    forecast.price[fuel] = price
    forecast.next_on_sale += <Tokens>(127 if fuel == rules.stored_fuel else min(on_offer, 127)) << 8 * fuel
    cdef int risk = clamp(256 * (burned - 2 * on_offer) // (burned + 2) + RISK_WHEN_EVEN, 0, 256)
    forecast.risk[fuel] = risk * (fuel != rules.stored_fuel)


cdef inline void count_burned(Tokens load, Forecast* forecast) noexcept nogil:
    cdef int mixed = burned_by(load, HYBRID), fuel
    for fuel in range(FUELS):
        forecast.burned[fuel] += 2 * amount(load, fuel) + mixed * (fuel < 2)


cdef inline void forecast_fuel_prices(const Table* table, Forecast* forecast) noexcept nogil:
    cdef int* price = forecast.price
    cdef int* risk = forecast.risk
    cdef int fuel, seat, slot
    for fuel in range(FUELS):
        forecast.burned[fuel] = 0
    for seat in range(table.rules.players):
        count_burned(table.company[seat].rack, forecast)
    for slot in range(TRUST_PLANTS if table.rules.trust else 0):
        count_burned(table.rules.plant[table.trust.plant[slot]].load, forecast)
    for fuel in range(FUELS):
        forecast_fuel_price(table, fuel, forecast)
    price[<int>HYBRID], risk[<int>HYBRID] = min(price[0], price[1]), min(risk[0], risk[1])
    price[<int>ANY_FUEL], risk[<int>ANY_FUEL] = min(price[<int>HYBRID], price[2], price[3]), 0
    price[<int>NO_FUEL] = risk[<int>NO_FUEL] = 0


cdef inline int cost_of_running(const Forecast* forecast, const Plant* plant) noexcept nogil:
    return plant.burns * forecast.price[plant.kind]


cdef inline void forecast_running_costs(const Table* table, int seat, Forecast* forecast) noexcept nogil:
    cdef const Company* company = &table.company[seat]
    cdef const Plant* plant
    cdef SeatForecast* own = &forecast.seat[seat]
    cdef int slot, fuel, power, spare, mixed = burned_by(company.rack, HYBRID)
    own.running_cost = own.power_at_risk = own.stock_worth = own.spare_worth = own.spare_at_risk = 0
    own.weakest = MAX_POWER + 2
    for slot in range(table.rules.plant_limit):
        plant = &table.rules.plant[company.plant[slot]]
        power = amount(company.load[slot], POWER)
        own.running_cost += cost_of_running(forecast, plant)
        own.power_at_risk += power * forecast.risk[plant.kind]
        if power < own.weakest:
            own.weakest, own.weakest_cost = power, cost_of_running(forecast, plant)
    for fuel in range(FUELS):
        spare = max(amount(company.stock, fuel) - amount(company.rack, fuel), 0)
        if fuel < 2:  # this round's hybrids take theirs first
            spare, mixed = max(spare - mixed, 0), max(mixed - spare, 0)
        own.stock_worth += amount(company.stock, fuel) * forecast.price[fuel]
        own.spare_worth += spare * forecast.price[fuel]
        own.spare_at_risk += spare * forecast.risk[fuel]


cdef inline void forecast_incomes(const Table* table, const int* order, Forecast* forecast) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef int penalty = rules.outage_penalty * is_outage(table, forecast.houses_built), place
    cdef int empty = places_empty(table, SOUTH, rules.uranium)
    for place in range(rules.players - 1, -1, -1):
        own, mines = &forecast.seat[order[place]], table.company[order[place]].mines
        own.mine_income = yield_of(rules, mines) * uranium_price(rules, empty) if mines else 0
        empty -= count_of(mines) if mines else 0
        cities = table.company[order[place]].cities + own.houses
        own.income = pay_in_outage(rules, own.powered, cities, penalty) + own.mine_income + rules.place_income[place]
    forecast.uranium_price = later_uranium_price(table, count_of(mines_owned(table))) if rules.mines else 0


cdef inline bint step2_is_drawn(const Table* table) noexcept nogil:
    """By its card, but too late for this round's houses."""
    return table.step2_shuffles and table.building_step == 1


cdef inline void forecast_next_round(
    const Table* table, int seat, const HousePlans* plans, Forecast* forecast
) noexcept nogil:
    cdef const Company* company = &table.company[seat]
    cdef SeatForecast* own = &forecast.seat[seat]
    cdef bint step2_comes = step2_is_due(table, forecast.most_reach) or step2_is_drawn(table)
    cdef const HousePlan* plan = &plans.now[seat]
    cdef int cash = own.cash + own.income
    if step2_comes:
        plan = &plans.next_step[seat]
    own.wealth = cash + own.stock_worth // 2 + own.fuel_bill + CITY_WORTH * (company.cities + own.houses)
    cash += plans.now[seat].cost[own.houses] - max(own.running_cost - own.spare_worth, 0) // 2
    own.next_cities = 16 * company.cities + house_sixteenths_for(plan, cash)
    own.next_powered = min(own.next_cities, 16 * capacity_of(company))
    burned = burned_by_fuel(company.rack)
    own.next_needs = shortfall(shortfall(burned, without_totals(company.stock)), burned)


cdef inline int next_standing(const Table* table, int seat, const Forecast* forecast) noexcept nogil:
    """By which the next round's order is worked out."""
    cdef const SeatForecast* own = &forecast.seat[seat]
    cdef OrderBy order_by = table.rules.order_by
    if order_by == BY_CITIES:
        return standing(table, seat, table.company[seat].cities + own.houses)
    if order_by == BY_MONEY:
        return standing(table, seat, max(own.cash + own.income, 0))
    return standing(table, seat, capacity_of(&table.company[seat])) if order_by == BY_CAPACITY else -own.place


cdef inline void make_forecast(const Table* table, const HousePlans* plans, Forecast* forecast) noexcept nogil:
    cdef int ranked[MAX_SEATS]
    cdef int players = table.rules.players, place, seat
    cdef const int* order = &table.order[0]
    rank_seats(table, ranked)
    if table.phase == AUCTION and is_ordered_after_auction(table):
        order = ranked
    forecast.bought[0] = forecast.bought[1] = forecast.next_on_sale = forecast.most_reach = 0
    forecast.houses_built = table.houses_built
    for place in range(players - 1, -1, -1):
        seat = order[place]
        forecast.seat[seat].place = forecast.seat[ranked[place]].rank = place
        forecast_finish(table, seat, &plans.now[seat], forecast)
    forecast.may_end = forecast.most_reach >= table.rules.end_cities or is_last_round(table)
    forecast_incomes(table, order, forecast)
    forecast_fuel_prices(table, forecast)
    for seat in range(players):
        forecast_running_costs(table, seat, forecast)
        forecast_next_round(table, seat, plans, forecast)
