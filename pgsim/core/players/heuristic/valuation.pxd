"""What a plant is worth to a seat: its rack with the plant against its rack without."""

from pgsim.core.bits cimport clamp, has
from pgsim.core.players.common.arithmetic cimport CENTS, only_if, percent, thousandths_as_128ths, times_128ths
from pgsim.core.players.common.mines cimport earnings_of_mine
from pgsim.core.players.heuristic.lateness cimport blend, curve
from pgsim.core.players.heuristic.memory cimport Appraisal, HouseCosts
from pgsim.core.players.heuristic.outlook cimport affordable, house_costs_of
from pgsim.core.players.heuristic.parameters cimport Parameters, noise_on, params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport MAX_POWER, NO_CARD, Plant, Rules
from pgsim.core.rules.order cimport place_of
from pgsim.core.state cimport OFFER, Company, Table, capacity_of
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, NO_FUEL, POWER, amount, shortfall


cdef inline int running_cost(const Agent* agent, const Appraisal* appraisal, const Plant* plant) noexcept nogil:
    """In cents a round."""
    cdef int price = appraisal.price[plant.kind] + params_of(agent).own_demand * plant.burns
    cdef int lacking = max(2 * plant.burns - appraisal.spare[plant.kind], 0)
    return plant.burns * price + appraisal.shortage_fear * lacking


cdef inline void plan_cash(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    """The cash that fuel and cities leave for a plant, and the cities that it will have to power."""
    cdef const Rules* rules = agent.table.rules
    cdef const Parameters* params = params_of(agent)
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef const HouseCosts* costs = house_costs_of(agent, agent.seat)
    cdef int for_fuel = max(amount(company.rack, ANY_FUEL) - amount(company.stock, ANY_FUEL), 0)
    for_fuel = percent(10 * for_fuel * params.cash_for_fuel)
    cdef int for_cities = percent(min(costs.cost[2], company.money) * params.cash_for_cities)
    appraisal.elektro = blend(params.cash_worth, CENTS, appraisal.late)
    appraisal.free_cash = max(company.money - for_fuel - for_cities, 0)
    cdef int now = company.cities + affordable(costs, percent((company.money - for_fuel) * params.cash_for_growth))
    appraisal.cities[0] = min(now, rules.houses)
    appraisal.cities[1] = min(now + percent(10 * params.pace + 50), rules.houses)
    appraisal.cities[2] = min(now + percent(25 * params.pace + 50), rules.houses)
    appraisal.cities[3] = rules.end_cities + params.final_need


cdef inline void weigh_rack(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    cdef const Rules* rules = agent.table.rules
    cdef const Parameters* params = params_of(agent)
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int late = appraisal.late, horizon = appraisal.horizon
    appraisal.weight[0] = params.income_now
    appraisal.weight[1] = percent(10 * params.income_next * min(horizon - 10, 10))
    appraisal.weight[2] = percent(10 * params.income_later * max(horizon - 20, 0))
    appraisal.weight[3] = curve(
        10 * params.capacity_early, 10 * params.capacity_mid, 10 * params.capacity_late, late
    )
    appraisal.keeper_size = rules.end_cities * params.keeper_size // (10 * rules.plant_limit)
    appraisal.keeper_premium = blend(params.keeper_early, params.keeper_late, late)
    appraisal.base_need = 10 * rules.end_cities - params.next_plant
    appraisal.base_premium = blend(params.base_early, params.base_late, late)
    appraisal.running_weight = thousandths_as_128ths(params.running_cost * horizon)
    appraisal.stopgap_charge = CENTS * params.stopgap_charge * (company.plant[0] != NO_CARD)
    weigh_other_slots(agent, appraisal)
    set_bonuses(agent, appraisal, rack_worth(agent, appraisal))


cdef inline void weigh_other_slots(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int weakest = MAX_POWER, slot
    others = company.rack - company.load[appraisal.slot]
    for slot in range(agent.table.rules.plant_limit):
        weakest = min(weakest, amount(company.load[slot], POWER) + MAX_POWER * (slot == appraisal.slot))
    appraisal.other_capacity, appraisal.other_weakest = amount(others, POWER), weakest
    room = company.room - agent.table.rules.plant[company.plant[appraisal.slot]].room
    appraisal.homeless = shortfall(room, company.stock)


cdef inline int capacity_worth(const Agent* agent, const Appraisal* appraisal, int capacity) noexcept nogil:
    cdef const int* payment = &agent.table.rules.payment[0]
    cdef int worth = appraisal.weight[3] * min(capacity, appraisal.cities[3])
    for when in range(3):
        worth += appraisal.weight[when] * payment[min(capacity, appraisal.cities[when])]
    return worth


cdef inline int keeper_worth(const Appraisal* appraisal, int powers) noexcept nogil:
    """For a large plant, and for the capacity that will be left when the next weakest goes in its turn."""
    cdef int base = appraisal.other_capacity + max(powers - appraisal.other_weakest, 0)
    cdef int worth = appraisal.base_premium * min(10 * base, appraisal.base_need)
    return worth + appraisal.keeper_premium * max(10 * powers - appraisal.keeper_size, 0)


cdef inline int rack_worth(const Agent* agent, const Appraisal* appraisal) noexcept nogil:
    """In cents: what a new plant has to beat."""
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef const Plant* old = &agent.table.rules.plant[company.plant[appraisal.slot]]
    cdef int worth = capacity_worth(agent, appraisal, capacity_of(company)) + keeper_worth(appraisal, old.powers)
    if company.plant[0] == NO_CARD:
        return worth + CENTS * params_of(agent).slot_charge
    saved = percent(running_cost(agent, appraisal, old) * params_of(agent).running_saved)
    return worth - saved * appraisal.horizon // 10


cdef inline void set_bonuses(const Agent* agent, Appraisal* appraisal, int without) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    cdef int nuclear = blend(CENTS * params.uranium_early, CENTS * params.uranium_late, appraisal.late)
    nuclear -= CENTS * params.phase_out_charge * has(table.market, table.rules.phase_out_plant)
    for fuel in range(FUELS):
        appraisal.bonus[fuel] = -without
    appraisal.bonus[table.rules.uranium] += nuclear
    appraisal.bonus[<int>HYBRID] = appraisal.bonus[<int>ANY_FUEL] = CENTS * params.hybrid_bonus - without
    appraisal.bonus[<int>NO_FUEL] = blend(CENTS * params.eco_early, CENTS * params.eco_late, appraisal.late) - without


cdef inline int worth_of_passing(const Agent* agent, int late) noexcept nogil:
    """In cents. It is more for a seat that will choose late again, and less for one that is richer than the rest."""
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    cdef int players = table.rules.players, cash = 0
    for seat in range(players):
        cash += table.company[seat].money
    cdef int worth = curve(CENTS * params.wait_early, CENTS * params.wait_mid, CENTS * params.wait_late, late)
    worth += params.wait_for_cash * clamp(table.company[agent.seat].money - cash // players, -100, 100)
    return worth + 5 * params.wait_by_place * (2 * place_of(table, agent.seat) + 1 - players)


cdef inline int worth_of_mine(const Table* table, int card) noexcept nogil:
    """In cents. The price goes on rising beyond the forecast, and the faster the more seats there are.

    At these shares, a seat that takes a higher or a lower one gains little.
    """
    return max(150, 40 * table.rules.players - 10) * earnings_of_mine(table, card)


cdef inline int plant_value(const Agent* agent, const Appraisal* appraisal, int card) noexcept nogil:
    """In cents, in any round but the first and the last."""
    cdef const Plant* plant = &agent.table.rules.plant[card]
    if plant.yields:
        return worth_of_mine(agent.table, card) + noise_on(agent, OFFER, card)
    cdef int value = capacity_worth(agent, appraisal, appraisal.other_capacity + plant.powers)
    value += keeper_worth(appraisal, plant.powers) + appraisal.bonus[plant.kind] + noise_on(agent, OFFER, card)
    value -= times_128ths(running_cost(agent, appraisal, plant), appraisal.running_weight)
    value += 10 * params_of(agent).stock_kept * min(amount(appraisal.homeless, plant.kind), 2 * plant.burns)
    value -= only_if(appraisal.stopgap_charge, 10 * plant.powers < appraisal.keeper_size)
    return value + percent(value) * params_of(agent).tax_spending if agent.table.taxes_due else value
