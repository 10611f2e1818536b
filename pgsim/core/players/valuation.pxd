"""What a plant is worth to a seat: its rack with the plant against its rack without."""

from pgsim.core.bits cimport clamp, has
from pgsim.core.players.mind cimport CENTS, Appraisal, Mind, Survey, blend, curve, error, percent
from pgsim.core.players.outlook cimport affordable, survey_of
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport MAX_POWER, NO_CARD, Plant, Rules
from pgsim.core.rules.order cimport place_of
from pgsim.core.rules.rack cimport room_of
from pgsim.core.state cimport OFFER, Company, Table, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, NO_FUEL, POWER, amount, shortfall


cdef inline int running_cost(const Mind* mind, const Appraisal* appraisal, const Plant* plant) noexcept nogil:
    """In cents a round."""
    cdef int price = appraisal.price[plant.kind] + mind.weights.own_demand * plant.burns
    cdef int lacking = max(2 * plant.burns - appraisal.spare[plant.kind], 0)
    return plant.burns * price + appraisal.shortage_fear * lacking


cdef inline void plan_cash(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    """The cash that fuel and cities leave for a plant, and the cities that it will have to power."""
    cdef const Rules* rules = mind.table.rules
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef const Survey* survey = survey_of(mind, mind.seat)
    cdef int for_fuel = max(amount(company.rack, ANY_FUEL) - amount(company.stock, ANY_FUEL), 0)
    for_fuel = percent(10 * for_fuel * weights.cash_for_fuel)
    cdef int for_cities = percent(min(survey.cost[2], company.money) * weights.cash_for_cities)
    appraisal.elektro = blend(weights.cash_worth, CENTS, appraisal.late)
    appraisal.free_cash = max(company.money - for_fuel - for_cities, 0)
    cdef int now = company.cities + affordable(survey, percent((company.money - for_fuel) * weights.cash_for_growth))
    appraisal.cities[0] = min(now, rules.houses)
    appraisal.cities[1] = min(now + percent(10 * weights.pace + 50), rules.houses)
    appraisal.cities[2] = min(now + percent(25 * weights.pace + 50), rules.houses)
    appraisal.cities[3] = rules.end_cities + weights.final_need


cdef inline void weigh_rack(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    cdef const Rules* rules = mind.table.rules
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int late = appraisal.late, horizon = appraisal.horizon
    appraisal.weight[0] = weights.income_now
    appraisal.weight[1] = percent(10 * weights.income_next * min(horizon - 10, 10))
    appraisal.weight[2] = percent(10 * weights.income_later * max(horizon - 20, 0))
    appraisal.weight[3] = curve(
        10 * weights.capacity_early, 10 * weights.capacity_mid, 10 * weights.capacity_late, late
    )
    appraisal.keeper_size = rules.end_cities * weights.keeper_size // (10 * rules.plant_limit)
    appraisal.keeper_premium = blend(weights.keeper_early, weights.keeper_late, late)
    appraisal.base_need = 10 * rules.end_cities - weights.next_plant
    appraisal.base_premium = blend(weights.base_early, weights.base_late, late)
    appraisal.running_weight = weights.running_cost * horizon * 131 >> 10
    appraisal.stopgap_charge = CENTS * weights.stopgap_charge * (company.plant[0] != NO_CARD)
    weigh_other_slots(mind, appraisal)
    set_bonuses(mind, appraisal, rack_worth(mind, appraisal))


cdef inline void weigh_other_slots(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int weakest = MAX_POWER, slot
    others = company.rack - company.load[appraisal.slot]
    for slot in range(mind.table.rules.plant_limit):
        weakest = min(weakest, amount(company.load[slot], POWER) + MAX_POWER * (slot == appraisal.slot))
    appraisal.other_capacity, appraisal.other_weakest = amount(others, POWER), weakest
    appraisal.homeless = shortfall(room_of(others), company.stock)


cdef inline int capacity_worth(const Mind* mind, const Appraisal* appraisal, int capacity) noexcept nogil:
    cdef const int* payment = &mind.table.rules.payment[0]
    cdef int worth = appraisal.weight[3] * min(capacity, appraisal.cities[3])
    for when in range(3):
        worth += appraisal.weight[when] * payment[min(capacity, appraisal.cities[when])]
    return worth


cdef inline int keeper_worth(const Appraisal* appraisal, int powers) noexcept nogil:
    """For a large plant, and for the capacity that will be left when the next weakest goes in its turn."""
    cdef int base = appraisal.other_capacity + max(powers - appraisal.other_weakest, 0)
    cdef int worth = appraisal.base_premium * min(10 * base, appraisal.base_need)
    return worth + appraisal.keeper_premium * max(10 * powers - appraisal.keeper_size, 0)


cdef inline int rack_worth(const Mind* mind, const Appraisal* appraisal) noexcept nogil:
    """In cents: what a new plant has to beat."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef const Plant* old = &mind.table.rules.plant[company.plant[appraisal.slot]]
    cdef int worth = capacity_worth(mind, appraisal, capacity_of(company)) + keeper_worth(appraisal, old.powers)
    if company.plant[0] == NO_CARD:
        return worth + CENTS * mind.weights.slot_charge
    return worth - percent(running_cost(mind, appraisal, old) * mind.weights.running_saved) * appraisal.horizon // 10


cdef inline void set_bonuses(const Mind* mind, Appraisal* appraisal, int without) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int nuclear = blend(CENTS * weights.uranium_early, CENTS * weights.uranium_late, appraisal.late)
    nuclear -= CENTS * weights.phase_out_charge * has(table.market, table.rules.phase_out_plant)
    for fuel in range(FUELS):
        appraisal.bonus[fuel] = -without
    appraisal.bonus[table.rules.uranium] += nuclear
    appraisal.bonus[<int>HYBRID] = appraisal.bonus[<int>ANY_FUEL] = CENTS * weights.hybrid_bonus - without
    appraisal.bonus[<int>NO_FUEL] = blend(CENTS * weights.eco_early, CENTS * weights.eco_late, appraisal.late) - without


cdef inline int worth_of_passing(const Mind* mind, int late) noexcept nogil:
    """In cents. It is more for a seat that will choose late again, and less for one that is richer than the rest."""
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int players = table.rules.players, cash = 0
    for seat in range(players):
        cash += table.company[seat].money
    cdef int worth = curve(CENTS * weights.wait_early, CENTS * weights.wait_mid, CENTS * weights.wait_late, late)
    worth += weights.wait_for_cash * clamp(table.company[mind.seat].money - cash // players, -100, 100)
    return worth + 5 * weights.wait_by_place * (2 * place_of(table, mind.seat) + 1 - players)


cdef inline int plant_value(const Mind* mind, const Appraisal* appraisal, int card) noexcept nogil:
    """In cents, in any round but the first and the last."""
    cdef const Plant* plant = &mind.table.rules.plant[card]
    cdef int value = capacity_worth(mind, appraisal, appraisal.other_capacity + plant.powers)
    value += keeper_worth(appraisal, plant.powers) + appraisal.bonus[plant.kind] + error(mind, OFFER, card)
    value -= running_cost(mind, appraisal, plant) * appraisal.running_weight >> 7
    value += 10 * mind.weights.stock_kept * min(amount(appraisal.homeless, plant.kind), 2 * plant.burns)
    value -= appraisal.stopgap_charge & -(10 * plant.powers < appraisal.keeper_size)
    return value + percent(value) * mind.weights.tax_spending if mind.table.taxes_due else value
