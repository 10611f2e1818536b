"""A seat's surplus on each plant of the market, worked out when it is first asked for in a round."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, clamp, lowest, without_lowest
from pgsim.core.players.endgame cimport finish_with, foresee_shops, fuel_bill, last_surplus
from pgsim.core.players.mind cimport CENTS, NO_SURPLUS, Appraisal, Mind, lateness, stamp_of
from pgsim.core.players.opening cimport first_surplus, foresee_first_plants, price_first_plants
from pgsim.core.players.outlook cimport end_in_sight, forecast_fuel
from pgsim.core.players.valuation cimport plan_cash, plant_value, running_cost, weigh_rack, worth_of_passing
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport MAX_POWER, NO_CARD, SOLD_OUT, Rules
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.state cimport Company, Table
from pgsim.core.tokens cimport POWER, amount


cdef inline Appraisal* appraisal_of(const Mind* mind) noexcept nogil:
    cdef const Table* table = mind.table
    cdef Appraisal* appraisal = &mind.notes.appraisal[mind.seat]
    if appraisal.stamp != stamp_of(table):
        appraise(mind, appraisal)
    elif appraisal.drawn != table.deck.top:
        take_in_sale(mind, appraisal)
    return appraisal


cdef inline void take_in_sale(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    """After round 1, valuing again would cost an eighth of the speed for a quarter of a point of win share."""
    appraisal.appraised &= ~bit(appraisal.discounted)  # the token may have gone
    appraisal.drawn, appraisal.discounted = mind.table.deck.top, mind.table.discounted
    if mind.table.round == 1:
        appraisal.appraised = 0
        foresee_first_plants(mind, appraisal)


cdef inline void appraise(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    cdef const Table* table = mind.table
    appraisal.stamp, appraisal.drawn, appraisal.appraised = stamp_of(table), table.deck.top, 0
    appraisal.discounted = table.discounted
    if table.round == 1:
        appraisal.upgrades, appraisal.last_round, appraisal.slot = table.rules.powering[0], False, 0
        appraisal.elektro, appraisal.free_cash = CENTS, table.company[mind.seat].money
        price_first_plants(mind, appraisal)
        foresee_first_plants(mind, appraisal)
        return
    look_ahead(mind, appraisal)
    appraisal.slot = weakest_slot(mind, appraisal)
    cdef int powers = min(amount(table.company[mind.seat].load[appraisal.slot], POWER), MAX_POWER - 1)
    appraisal.upgrades = table.rules.powering[powers + 1] | table.rules.powering[powers] & bit(table.discounted)
    if appraisal.last_round:
        appraisal.without = finish_with(mind, appraisal, table.company[mind.seat].rack, 0)
        appraisal.waiting = CENTS * mind.weights.last_wait
    else:
        plan_cash(mind, appraisal)
        weigh_rack(mind, appraisal)
        appraisal.waiting = worth_of_passing(mind, appraisal.late)


cdef inline void look_ahead(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    cdef const Weights* weights = mind.weights
    cdef int late = lateness(mind), to_build = 100 * mind.table.rules.end_cities * (256 - late) >> 8
    appraisal.late = late
    appraisal.horizon = clamp(to_build // weights.pace, 10, weights.horizon)
    appraisal.shortage_fear = 10 * weights.shortage_fear + (10 * weights.shortage_fear_late * late >> 8)
    appraisal.last_round = end_in_sight(
        mind, weights.own_auction_reserve, weights.last_auction_reserve, weights.last_plant_reserve
    )
    forecast_fuel(mind, appraisal)
    if appraisal.last_round:
        foresee_shops(mind, appraisal)


cdef inline int weakest_slot(const Mind* mind, const Appraisal* appraisal) noexcept nogil:
    cdef const Rules* rules = mind.table.rules
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int per_city = CENTS * mind.weights.scrap_by_power, weakest = 1 << 30, slot
    cdef bint cold
    if company.plant[0] == NO_CARD:
        return 0
    for slot in range(rules.plant_limit):
        if appraisal.last_round:
            cold = fuel_bill(mind, appraisal, company.load[slot]) >= SOLD_OUT
            per_city = CENTS * (mind.weights.last_cold_plant if cold else 100)
        worth = per_city * amount(company.load[slot], POWER)
        worth -= running_cost(mind, appraisal, &rules.plant[company.plant[slot]])
        weakest = min(weakest, worth * 8 + slot)
    return weakest & 7


cdef inline int felt_price(const Mind* mind, const Appraisal* appraisal, int price) noexcept nogil:
    """In cents: Elektro that were meant for fuel and cities cost more than the others."""
    return appraisal.elektro * price + mind.weights.cash_strain * max(price - appraisal.free_cash, 0)


cdef inline int price_felt_as(const Mind* mind, const Appraisal* appraisal, int cents) noexcept nogil:
    cdef int beyond = cents - appraisal.elektro * appraisal.free_cash
    if beyond <= 0:
        return cents // appraisal.elektro
    return appraisal.free_cash + beyond // (appraisal.elektro + mind.weights.cash_strain)


cdef inline int unusual_surplus(const Mind* mind, const Appraisal* appraisal, int card) noexcept nogil:
    if appraisal.last_round:
        return last_surplus(mind, appraisal, card, minimum_bid(mind.table, card))
    return first_surplus(mind, appraisal, card)


cdef inline int usual_surplus(const Mind* mind, const Appraisal* appraisal, int card) noexcept nogil:
    cdef int appetite = CENTS * mind.weights.discount_appetite & -(card == mind.table.discounted)
    return plant_value(mind, appraisal, card) + appetite - felt_price(mind, appraisal, minimum_bid(mind.table, card))


cdef inline void appraise_plants(const Mind* mind, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    """Fills in the surplus of those that have none yet."""
    plants &= ~appraisal.appraised
    if plants:
        appraisal.appraised |= plants
        work_out_surpluses(mind, appraisal, plants)


cdef inline void work_out_surpluses(const Mind* mind, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    cdef bint usual = mind.table.round > 1 and not appraisal.last_round
    while plants:
        card = lowest(plants)
        surplus = usual_surplus(mind, appraisal, card) if usual else unusual_surplus(mind, appraisal, card)
        appraisal.surplus[card] = clamp(surplus, NO_SURPLUS, -NO_SURPLUS)
        plants = without_lowest(plants)


cdef inline int surplus_on(const Mind* mind, Appraisal* appraisal, int card) noexcept nogil:
    """In cents, at the plant's minimum bid."""
    appraise_plants(mind, appraisal, bit(card))
    return appraisal.surplus[card]
