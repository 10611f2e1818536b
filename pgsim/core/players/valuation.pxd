"""What a plant is worth to a seat: its rack with the plant against its rack without."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, clamp, has, lowest, without_lowest
from pgsim.core.players.endgame cimport finish_with, foresee_shops, last_surplus
from pgsim.core.players.mind cimport (
    CENTS, NO_SURPLUS, Appraisal, Mind, Survey, blend, error, lateness, percent, stamp_of,
)
from pgsim.core.players.outlook cimport affordable, end_in_sight, forecast_fuel, survey_of
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport MAX_POWER, NO_CARD, Plant, Rules
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.state cimport OFFER, Company, Table, all_seats, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, NO_FUEL, POWER, amount


cdef inline Appraisal* appraisal_of(const Mind* mind) noexcept nogil:
    cdef Appraisal* appraisal = &mind.notes.appraisal[mind.seat]
    if appraisal.stamp != stamp_of(mind.table):
        appraise(mind, appraisal)
    if appraisal.discounted != mind.table.discounted:  # the token has gone
        appraisal.appraised &= ~bit(appraisal.discounted)
        appraisal.discounted = mind.table.discounted
    return appraisal


cdef inline void appraise(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &table.company[mind.seat]
    appraisal.stamp = stamp_of(table)
    appraisal.appraised = 0
    appraisal.discounted = table.discounted
    appraisal.late = lateness(table)
    appraisal.horizon = clamp(100 * (table.rules.end_cities - table.most_cities) // weights.pace, 10, weights.horizon)
    appraisal.last_round = end_in_sight(mind, weights.last_auction_reserve, all_seats(table))
    appraisal.shortage_fear = 10 * weights.shortage_fear + (10 * weights.shortage_fear_late * appraisal.late >> 8)
    forecast_fuel(mind, appraisal)
    appraisal.slot = weakest_slot(mind, appraisal)
    appraisal.other_capacity = capacity_of(company) - amount(company.load[appraisal.slot], POWER)
    appraisal.upgrades = table.rules.powering[min(amount(company.load[appraisal.slot], POWER), <int>MAX_POWER)]
    if appraisal.last_round:
        foresee_shops(mind, appraisal)
        appraisal.without = finish_with(mind, appraisal, company.rack, 0)
        appraisal.waiting = 0
    else:
        plan_cash(mind, appraisal)
        weigh_rack(mind, appraisal)


cdef inline int running_cost(const Mind* mind, const Appraisal* appraisal, const Plant* plant) noexcept nogil:
    """In cents a round."""
    cdef int price = appraisal.price[plant.kind] + mind.weights.own_demand * plant.burns
    cdef int lacking = max(2 * plant.burns - appraisal.spare[plant.kind], 0)
    return plant.burns * price + appraisal.shortage_fear * lacking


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
    appraisal.running_weight = weights.running_cost * horizon * 128 // 1000
    appraisal.stopgap_charge = CENTS * weights.stopgap_charge * (company.plant[0] != NO_CARD)
    appraisal.number_charge = weights.low_plant
    if mind.table.round == 1:
        appraisal.number_charge = weights.low_first_plant
        appraisal.weight[3] += 10 * weights.first_plant_power
        appraisal.running_weight = percent(appraisal.running_weight * weights.first_plant_fuel)
    set_bonuses(mind, appraisal, rack_worth(mind, appraisal))
    appraisal.waiting = blend(CENTS * weights.wait_early, CENTS * weights.wait_late, late)
    if rules.culling or rules.discount_token:
        appraisal.waiting += CENTS * weights.wait_for_turnover


cdef inline int capacity_worth(const Mind* mind, const Appraisal* appraisal, int capacity) noexcept nogil:
    cdef const int* payment = &mind.table.rules.payment[0]
    cdef int worth = appraisal.weight[3] * min(capacity, appraisal.cities[3])
    for when in range(3):
        worth += appraisal.weight[when] * payment[min(capacity, appraisal.cities[when])]
    return worth


cdef inline int keeper_worth(const Appraisal* appraisal, const Plant* plant) noexcept nogil:
    return appraisal.keeper_premium * max(10 * plant.powers - appraisal.keeper_size, 0)


cdef inline int rack_worth(const Mind* mind, const Appraisal* appraisal) noexcept nogil:
    """In cents: what a new plant has to beat."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef const Plant* old = &mind.table.rules.plant[company.plant[appraisal.slot]]
    cdef int worth = capacity_worth(mind, appraisal, capacity_of(company)) + keeper_worth(appraisal, old)
    if company.plant[0] == NO_CARD:
        return worth + CENTS * mind.weights.slot_charge * (mind.table.round > 1)
    return worth - percent(running_cost(mind, appraisal, old) * mind.weights.running_saved) * appraisal.horizon // 10


cdef inline void set_bonuses(const Mind* mind, Appraisal* appraisal, int without) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int nuclear = weights.uranium_bonus - weights.phase_out_charge * has(table.market, table.rules.phase_out_plant)
    for fuel in range(FUELS):
        appraisal.bonus[fuel] = -without
    appraisal.bonus[table.rules.uranium] += CENTS * nuclear
    appraisal.bonus[<int>HYBRID] = appraisal.bonus[<int>ANY_FUEL] = CENTS * weights.hybrid_bonus - without
    appraisal.bonus[<int>NO_FUEL] = CENTS * weights.eco_bonus - without


cdef inline int plant_value(const Mind* mind, const Appraisal* appraisal, int card) noexcept nogil:
    """In cents, in any round but the last."""
    cdef const Plant* plant = &mind.table.rules.plant[card]
    cdef int value = capacity_worth(mind, appraisal, appraisal.other_capacity + plant.powers)
    value += keeper_worth(appraisal, plant) + appraisal.bonus[plant.kind] + error(mind, OFFER, card)
    value -= running_cost(mind, appraisal, plant) * appraisal.running_weight >> 7
    value -= appraisal.stopgap_charge & -(10 * plant.powers < appraisal.keeper_size)
    value -= plant.number * appraisal.number_charge
    return value + percent(value) * mind.weights.tax_spending if mind.table.taxes_due else value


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


cdef inline void appraise_plants(const Mind* mind, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    """Fills in the surplus of those that have none yet."""
    cdef int discounted = mind.table.discounted, surplus
    plants &= ~appraisal.appraised
    appraisal.appraised |= plants
    while plants:
        card = lowest(plants)
        surplus = surplus_at(mind, appraisal, card, minimum_bid(mind.table, card))
        surplus += CENTS * mind.weights.discount_appetite * (card == discounted)
        appraisal.surplus[card] = clamp(surplus, NO_SURPLUS, -NO_SURPLUS)
        plants = without_lowest(plants)


cdef inline int surplus_on(const Mind* mind, Appraisal* appraisal, int card) noexcept nogil:
    """In cents, at the plant's minimum bid."""
    appraise_plants(mind, appraisal, bit(card))
    return appraisal.surplus[card]
