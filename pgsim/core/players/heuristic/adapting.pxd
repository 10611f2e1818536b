"""What the heuristic changes for the rules of the plant market, once, as it sits down."""

from pgsim.core.players.common.arithmetic cimport percent
from pgsim.core.players.heuristic.parameters cimport Parameters
from pgsim.core.rulebook cimport Rules

cdef enum:
    LEAST_CASH_WORTH = 50  # prices are divided by it


cdef inline bint token_clears(const Rules* rules) noexcept nogil:
    return rules.discount_token and rules.discount_removal


cdef inline int clog_of(const Parameters* params, const Rules* rules) noexcept nogil:
    """In percent. Unless some rule clears the small plants out, the big ones come late or never."""
    if token_clears(rules) or rules.smallest_leaves_each_round:
        return 0
    cdef int clog = params.clog_with_culling if rules.culling else 100
    return percent(clog * params.clog_with_unsold) if rules.unsold_removal else clog


cdef inline void expect_clog(Parameters* params, int clog) noexcept nogil:
    params.first_plant_power += percent(clog * params.clog_first_plant_power)
    params.running_cost += percent(clog * params.clog_running_cost)
    params.same_fuel += percent(clog * params.clog_same_fuel)
    params.capacity_mid += percent(clog * params.clog_capacity_mid)
    params.capacity_late += percent(clog * params.clog_capacity_late)
    params.keeper_size += percent(clog * params.clog_keeper_size)
    params.keeper_early += percent(clog * params.clog_keeper_early)
    params.slot_charge += percent(clog * params.clog_slot_charge)
    params.wait_early += percent(clog * params.clog_wait_early)
    params.bid_shading += percent(clog * params.clog_bid_shading)
    params.cash_worth = max(params.cash_worth + percent(clog * params.clog_cash_worth), LEAST_CASH_WORTH)
    params.place_mid += percent(clog * params.clog_place_mid)


cdef inline void adapt_to_rules(Parameters* params, const Rules* rules) noexcept nogil:
    cdef int wait = params.wait_for_culling * rules.culling + params.wait_without_token * (not token_clears(rules))
    params.wait_early += wait
    params.wait_mid += wait
    params.wait_late += wait
    params.discount_appetite = params.discount_appetite * (100 - rules.discount_share) // 100
    expect_clog(params, clog_of(params, rules))
