"""The last round, where only the cities powered and then the cash count."""

from pgsim.core.bits cimport has
from pgsim.core.players.errands cimport basket_cost, shopping_list
from pgsim.core.players.mind cimport CENTS, Appraisal, Mind, Survey, error
from pgsim.core.players.outlook cimport affordable, survey_of
from pgsim.core.rulebook cimport SOLD_OUT
from pgsim.core.rules.rack cimport fuelled_capacity
from pgsim.core.rules.shop cimport Shop, enter_shop
from pgsim.core.state cimport OFFER, Company, Table
from pgsim.core.tokens cimport POWER, Tokens, amount

cdef enum:
    CITY_IN_SCORE = 1 << 20  # more than any cash


cdef inline int fuel_bill(const Mind* mind, Tokens rack) noexcept nogil:
    cdef Shop shop
    cdef int least = SOLD_OUT
    for side in range(mind.table.rules.sides):
        enter_shop(mind.table, mind.seat, side, &shop)
        least = min(least, basket_cost(&shop, shopping_list(&shop, mind.table.company[mind.seat].stock, rack)))
    return least + mind.weights.last_fuel_margin * (least > 0)


cdef inline int finish_worth(const Mind* mind, int capacity, int cash) noexcept nogil:
    """In cents: the cities that this capacity and cash can power, and the cash that is left."""
    cdef int cities = mind.table.company[mind.seat].cities
    cdef const Survey* survey = survey_of(mind, mind.seat)
    cdef int powered = min(capacity, cities + affordable(survey, cash))
    cdef int unused = min(capacity, mind.table.rules.end_cities + 2) - powered
    cash -= survey.cost[max(powered - cities, 0)]
    return CENTS * (mind.weights.last_city_worth * powered + mind.weights.last_capacity * max(unused, 0) + cash)


cdef inline int finish_with(const Mind* mind, Tokens rack, int price) noexcept nogil:
    """The worth of the finish with this rack, after paying this price."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int cash = company.money - price, fuel = fuel_bill(mind, rack)
    if fuel > cash:  # some plant stays cold: take it to be one of average size
        return finish_worth(mind, amount(rack, POWER) * 2 // 3, cash // 2)
    return finish_worth(mind, amount(rack, POWER), cash - fuel)


cdef inline Tokens rack_with(const Mind* mind, const Appraisal* appraisal, int card) noexcept nogil:
    cdef const Company* company = &mind.table.company[mind.seat]
    return company.rack - company.load[appraisal.slot] + mind.table.rules.plant[card].load


cdef inline int last_surplus(const Mind* mind, const Appraisal* appraisal, int card, int price) noexcept nogil:
    return finish_with(mind, rack_with(mind, appraisal, card), price) - appraisal.without + error(mind, OFFER, card)


cdef inline int last_limit(const Mind* mind, const Appraisal* appraisal, int card, int fallback) noexcept nogil:
    """The highest price at which the finish still beats the fallback, trying each number of houses."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef const Survey* survey = survey_of(mind, mind.seat)
    rack = rack_with(mind, appraisal, card)
    cdef int cash = company.money - fuel_bill(mind, rack), limit = 0
    for houses in range(affordable(survey, cash) + 1):
        gain = finish_worth(mind, amount(rack, POWER), survey.cost[houses]) - appraisal.without - fallback
        limit = max(limit, cash - survey.cost[houses] + min(gain // CENTS, 0))
    return limit


cdef inline int best_rival_finish(const Mind* mind) noexcept nogil:
    """The highest score that a rival has, or could still build to in this phase."""
    cdef const Survey* survey
    cdef const Company* company
    cdef const Table* table = mind.table
    cdef int best = 0, cash, houses
    for seat in range(table.rules.players):
        if seat == mind.seat:
            continue
        company = &table.company[seat]
        capacity = fuelled_capacity(table, company)
        cash, houses = company.money, 0
        if has(table.waiting, seat) and capacity > company.cities:
            survey = survey_of(mind, seat)
            cash += mind.weights.end_margin
            houses = min(affordable(survey, cash), capacity - company.cities)
            cash -= survey.cost[houses]
        best = max(best, min(capacity, company.cities + houses) * CITY_IN_SCORE + cash)
    return best
