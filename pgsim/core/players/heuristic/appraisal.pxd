"""A seat's surplus on each plant of the market, worked out when it is first asked for in a round."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, clamp, lowest, without_lowest
from pgsim.core.players.common.arithmetic cimport CENTS, only_if, option_in, scored, times_256ths
from pgsim.core.players.heuristic.endgame cimport finish_with, foresee_shops, fuel_bill, last_surplus
from pgsim.core.players.heuristic.lateness cimport lateness
from pgsim.core.players.heuristic.memory cimport NO_SURPLUS, Appraisal, memory_of, stamp_of
from pgsim.core.players.heuristic.opening cimport first_surplus, foresee_first_plants, price_first_plants
from pgsim.core.players.heuristic.outlook cimport end_in_sight, forecast_fuel
from pgsim.core.players.heuristic.parameters cimport Parameters, params_of
from pgsim.core.players.heuristic.valuation cimport plan_cash, plant_value, running_cost, weigh_rack, worth_of_passing
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport MAX_POWER, NO_CARD, SOLD_OUT, Rules
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.state cimport Company, Table
from pgsim.core.tokens cimport POWER, amount


cdef inline Appraisal* appraisal_of(const Agent* agent) noexcept nogil:
    cdef const Table* table = agent.table
    cdef Appraisal* appraisal = &memory_of(agent).appraisal[agent.seat]
    if appraisal.stamp != stamp_of(table):
        appraise(agent, appraisal)
    elif appraisal.drawn != table.deck.top:
        take_in_sale(agent, appraisal)
    return appraisal


cdef inline void take_in_sale(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    """After round 1, valuing again would cost an eighth of the speed for a quarter of a point of win share."""
    appraisal.appraised &= ~bit(appraisal.discounted)  # the token may have gone
    appraisal.drawn, appraisal.discounted = agent.table.deck.top, agent.table.discounted
    if agent.table.round == 1:
        appraisal.appraised = 0
        foresee_first_plants(agent, appraisal)


cdef inline void appraise(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    cdef const Table* table = agent.table
    appraisal.stamp, appraisal.drawn, appraisal.appraised = stamp_of(table), table.deck.top, 0
    appraisal.discounted = table.discounted
    if table.round == 1:
        appraisal.upgrades, appraisal.last_round, appraisal.slot = table.rules.powering[0], False, 0
        appraisal.elektro, appraisal.free_cash = CENTS, table.company[agent.seat].money
        price_first_plants(agent, appraisal)
        foresee_first_plants(agent, appraisal)
        return
    look_ahead(agent, appraisal)
    appraisal.slot = weakest_slot(agent, appraisal)
    cdef int powers = min(amount(table.company[agent.seat].load[appraisal.slot], POWER), MAX_POWER - 1)
    appraisal.upgrades = table.rules.powering[powers + 1] | table.rules.powering[powers] & bit(table.discounted)
    if appraisal.last_round:
        appraisal.upgrades &= ~table.rules.mines
        appraisal.without = finish_with(agent, appraisal, table.company[agent.seat].rack, 0)
        appraisal.waiting = CENTS * params_of(agent).last_wait
    else:
        appraisal.upgrades |= table.rules.mines
        plan_cash(agent, appraisal)
        weigh_rack(agent, appraisal)
        appraisal.waiting = worth_of_passing(agent, appraisal.late)


cdef inline void look_ahead(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    cdef const Parameters* params = params_of(agent)
    cdef int late = lateness(agent), to_build = times_256ths(100 * agent.table.rules.end_cities, 256 - late)
    appraisal.late = late
    appraisal.horizon = clamp(to_build // params.pace, 10, params.horizon)
    appraisal.shortage_fear = 10 * params.shortage_fear + times_256ths(10 * params.shortage_fear_late, late)
    appraisal.last_round = end_in_sight(
        agent, params.own_auction_reserve, params.last_auction_reserve, params.last_plant_reserve
    )
    forecast_fuel(agent, appraisal)
    if appraisal.last_round:
        foresee_shops(agent, appraisal)


cdef inline int weakest_slot(const Agent* agent, const Appraisal* appraisal) noexcept nogil:
    cdef const Rules* rules = agent.table.rules
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int per_city = CENTS * params_of(agent).scrap_by_power, weakest = 1 << 30, slot
    cdef bint cold
    if company.plant[0] == NO_CARD:
        return 0
    for slot in range(rules.plant_limit):
        if appraisal.last_round:
            cold = fuel_bill(agent, appraisal, company.load[slot]) >= SOLD_OUT
            per_city = CENTS * (params_of(agent).last_cold_plant if cold else 100)
        worth = per_city * amount(company.load[slot], POWER)
        worth -= running_cost(agent, appraisal, &rules.plant[company.plant[slot]])
        weakest = min(weakest, scored(worth, slot))
    return option_in(weakest)


cdef inline int felt_price(const Agent* agent, const Appraisal* appraisal, int price) noexcept nogil:
    """In cents: Elektro that were meant for fuel and cities cost more than the others."""
    return appraisal.elektro * price + params_of(agent).cash_strain * max(price - appraisal.free_cash, 0)


cdef inline int price_felt_as(const Agent* agent, const Appraisal* appraisal, int cents) noexcept nogil:
    cdef int beyond = cents - appraisal.elektro * appraisal.free_cash
    if beyond <= 0:
        return cents // appraisal.elektro
    return appraisal.free_cash + beyond // (appraisal.elektro + params_of(agent).cash_strain)


cdef inline int unusual_surplus(const Agent* agent, const Appraisal* appraisal, int card) noexcept nogil:
    if appraisal.last_round:
        return last_surplus(agent, appraisal, card, minimum_bid(agent.table, card))
    return first_surplus(agent, appraisal, card)


cdef inline int usual_surplus(const Agent* agent, const Appraisal* appraisal, int card) noexcept nogil:
    cdef int appetite = only_if(CENTS * params_of(agent).discount_appetite, card == agent.table.discounted)
    return plant_value(agent, appraisal, card) + appetite - felt_price(agent, appraisal, minimum_bid(agent.table, card))


cdef inline void appraise_plants(const Agent* agent, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    """Fills in the surplus of those that have none yet."""
    plants &= ~appraisal.appraised
    if plants:
        appraisal.appraised |= plants
        work_out_surpluses(agent, appraisal, plants)


cdef inline void work_out_surpluses(const Agent* agent, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    cdef bint usual = agent.table.round > 1 and not appraisal.last_round
    while plants:
        card = lowest(plants)
        surplus = usual_surplus(agent, appraisal, card) if usual else unusual_surplus(agent, appraisal, card)
        appraisal.surplus[card] = clamp(surplus, NO_SURPLUS, -NO_SURPLUS)
        plants = without_lowest(plants)


cdef inline int surplus_on(const Agent* agent, Appraisal* appraisal, int card) noexcept nogil:
    """In cents, at the plant's minimum bid."""
    appraise_plants(agent, appraisal, bit(card))
    return appraisal.surplus[card]
