"""What a plant is worth to a seat: its rack with the plant against its rack without."""

from pgsim.core.bits cimport bit, clamp, has
from pgsim.core.players.endgame cimport finish_with, last_surplus
from pgsim.core.players.mind cimport CENTS, Appraisal, Mind, Survey, blend, error, lateness, stamp_of
from pgsim.core.players.outlook cimport affordable, end_in_sight, forecast_fuel, survey_of
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport NO_CARD, Plant, Rules
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.state cimport OFFER, Company, Table, all_seats, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, HYBRID, NO_FUEL, POWER, amount


cdef inline Appraisal* appraisal_of(const Mind* mind) noexcept nogil:
    cdef Appraisal* appraisal = &mind.notes.appraisal[mind.seat]
    if appraisal.stamp != stamp_of(mind.table):
        appraise(mind, appraisal)
    return appraisal


cdef inline void appraise(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &table.company[mind.seat]
    appraisal.stamp = stamp_of(table)
    appraisal.appraised = 0
    appraisal.late = lateness(table)
    appraisal.horizon = clamp(100 * (table.rules.end_cities - table.most_cities) // weights.pace, 10, weights.horizon)
    appraisal.last_round = end_in_sight(mind, weights.last_auction_reserve, all_seats(table), weights.last_auction_slack)
    forecast_fuel(mind, appraisal)
    appraisal.slot = weakest_slot(mind, appraisal)
    appraisal.other_capacity = capacity_of(company) - amount(company.load[appraisal.slot], POWER)
    if appraisal.last_round:
        appraisal.without = finish_with(mind, company.rack, 0)
        appraisal.waiting = 0
    else:
        plan_cash(mind, appraisal)
        weigh_rack(mind, appraisal)


cdef inline int running_cost(const Mind* mind, const Appraisal* appraisal, const Plant* plant) noexcept nogil:
    """In cents a round."""
    cdef int price = appraisal.price[plant.kind] + mind.weights.own_demand * plant.burns
    cdef int lacking = max(2 * plant.burns - appraisal.spare[plant.kind], 0)
    return plant.burns * price + 10 * mind.weights.shortage_fear * lacking


cdef inline int weakest_slot(const Mind* mind, const Appraisal* appraisal) noexcept nogil:
    cdef const Rules* rules = mind.table.rules
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int per_city = 100 * CENTS if appraisal.last_round else mind.weights.scrap_by_power * CENTS
    cdef int weakest = 1 << 30, slot
    if company.plant[0] == NO_CARD:
        return 0
    for slot in range(rules.plant_limit):
        worth = per_city * amount(company.load[slot], POWER)
        worth -= running_cost(mind, appraisal, &rules.plant[company.plant[slot]])
        weakest = min(weakest, worth * 8 + slot)
    return weakest & 7


cdef inline void plan_cash(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    """The cash that fuel and cities leave for a plant, and the cities that it will have to power."""
    cdef const Rules* rules = mind.table.rules
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef const Survey* survey = survey_of(mind, mind.seat)
    cdef int for_fuel = max(amount(company.rack, ANY_FUEL) - amount(company.stock, ANY_FUEL), 0)
    for_fuel = for_fuel * weights.cash_for_fuel // 10
    cdef int for_cities = survey.cost[min(affordable(survey, company.money), 2)] * weights.cash_for_cities // 100
    appraisal.free_cash = max(company.money - for_fuel - for_cities, 0)
    cdef int final = rules.end_cities + weights.final_need
    cdef int now = company.cities + affordable(survey, (company.money - for_fuel) * 2 // 3)
    appraisal.cities[0] = min(now, rules.houses)
    appraisal.cities[1] = min(now + (weights.pace + 5) // 10, rules.houses)
    appraisal.cities[2] = min(now + (5 * weights.pace + 10) // 20, rules.houses)
    appraisal.cities[3] = final


cdef inline void weigh_rack(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    cdef const Rules* rules = mind.table.rules
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int late = appraisal.late, horizon = appraisal.horizon
    appraisal.weight[0] = weights.income_now
    appraisal.weight[1] = weights.income_next * min(horizon - 10, 10) // 10
    appraisal.weight[2] = weights.income_later * max(horizon - 20, 0) // 10
    appraisal.weight[3] = blend(10 * weights.capacity_early, 10 * weights.capacity_late, late)
    appraisal.keeper_size = rules.end_cities * weights.keeper_size // (10 * rules.plant_limit)
    appraisal.keeper_premium = blend(weights.keeper_early, weights.keeper_late, late)
    appraisal.running_weight = weights.running_cost * horizon // 10
    cdef const Plant* old = &rules.plant[company.plant[appraisal.slot]]
    appraisal.without = capacity_worth(mind, appraisal, capacity_of(company)) + keeper_worth(appraisal, old)
    appraisal.without -= running_cost(mind, appraisal, old) * (weights.running_saved * horizon // 10) // 100
    if company.plant[0] == NO_CARD and mind.table.round > 1:
        appraisal.without += CENTS * weights.slot_charge
    appraisal.waiting = blend(CENTS * weights.wait_early, CENTS * weights.wait_late, late)
    if rules.culling or rules.discount_token:
        appraisal.waiting += CENTS * weights.wait_for_turnover


cdef inline int capacity_worth(const Mind* mind, const Appraisal* appraisal, int capacity) noexcept nogil:
    cdef const int* payment = mind.table.rules.payment
    cdef int worth = appraisal.weight[3] * min(capacity, appraisal.cities[3])
    for when in range(3):
        worth += appraisal.weight[when] * payment[min(capacity, appraisal.cities[when])]
    return worth


cdef inline int keeper_worth(const Appraisal* appraisal, const Plant* plant) noexcept nogil:
    return appraisal.keeper_premium * max(10 * plant.powers - appraisal.keeper_size, 0)


cdef inline int kind_bonus(const Mind* mind, const Plant* plant) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int nuclear = weights.uranium_bonus - weights.phase_out_charge * has(table.market, table.rules.phase_out_plant)
    return (
        weights.eco_bonus * (plant.kind == NO_FUEL)
        + weights.hybrid_bonus * (HYBRID <= plant.kind <= ANY_FUEL)
        + nuclear * (plant.kind == table.rules.uranium)
    )


cdef inline int plant_value(const Mind* mind, const Appraisal* appraisal, int card) noexcept nogil:
    """In cents, in any round but the last."""
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef const Plant* plant = &table.rules.plant[card]
    cdef bint replaces = table.company[mind.seat].plant[0] != NO_CARD
    cdef int value = capacity_worth(mind, appraisal, appraisal.other_capacity + plant.powers)
    value += keeper_worth(appraisal, plant) - appraisal.without
    value -= running_cost(mind, appraisal, plant) * appraisal.running_weight // 100
    value -= CENTS * weights.stopgap_charge * (replaces & (10 * plant.powers < appraisal.keeper_size))
    value -= plant.number * (weights.low_first_plant if table.round == 1 else weights.low_plant)
    value += CENTS * kind_bonus(mind, plant) + error(mind, OFFER, card)
    return value + value // 100 * weights.tax_spending if table.taxes_due else value


cdef inline int felt_price(const Mind* mind, const Appraisal* appraisal, int price) noexcept nogil:
    """In cents: Elektro that were meant for fuel and cities cost more than the others."""
    return CENTS * price + mind.weights.cash_strain * max(price - appraisal.free_cash, 0)


cdef inline int price_felt_as(const Mind* mind, const Appraisal* appraisal, int cents) noexcept nogil:
    cdef int beyond = cents - CENTS * appraisal.free_cash
    return cents // CENTS if beyond <= 0 else appraisal.free_cash + beyond // (CENTS + mind.weights.cash_strain)


cdef inline int surplus_at(const Mind* mind, const Appraisal* appraisal, int card, int price) noexcept nogil:
    if appraisal.last_round:
        return last_surplus(mind, appraisal, card, price)
    return plant_value(mind, appraisal, card) - felt_price(mind, appraisal, price)


cdef inline int surplus_on(const Mind* mind, Appraisal* appraisal, int card) noexcept nogil:
    """In cents, at the plant's minimum bid."""
    cdef const Table* table = mind.table
    if card == table.discounted:
        return surplus_at(mind, appraisal, card, 1) + CENTS * mind.weights.discount_appetite
    if not has(appraisal.appraised, card):
        appraisal.appraised |= bit(card)
        appraisal.surplus[card] = surplus_at(mind, appraisal, card, minimum_bid(table, card))
    return appraisal.surplus[card]
