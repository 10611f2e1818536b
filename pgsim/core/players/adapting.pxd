"""What the heuristic changes for the rules of the plant market, once, as it sits down."""

from pgsim.core.players.mind cimport percent
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport Rules

cdef enum:
    LEAST_CASH_WORTH = 50  # prices are divided by it


cdef inline int clog_of(const Weights* weights, const Rules* rules) noexcept nogil:
    """In percent. Unless some rule clears the small plants out, the big ones come late or never."""
    if rules.discount_token or rules.smallest_leaves_each_round:
        return 0
    cdef int clog = weights.clog_with_culling if rules.culling else 100
    return percent(clog * weights.clog_with_unsold) if rules.unsold_removal else clog


cdef inline void expect_clog(Weights* weights, int clog) noexcept nogil:
    weights.first_plant_power += percent(clog * weights.clog_first_plant_power)
    weights.running_cost += percent(clog * weights.clog_running_cost)
    weights.same_fuel += percent(clog * weights.clog_same_fuel)
    weights.capacity_mid += percent(clog * weights.clog_capacity_mid)
    weights.capacity_late += percent(clog * weights.clog_capacity_late)
    weights.keeper_size += percent(clog * weights.clog_keeper_size)
    weights.keeper_early += percent(clog * weights.clog_keeper_early)
    weights.slot_charge += percent(clog * weights.clog_slot_charge)
    weights.wait_early += percent(clog * weights.clog_wait_early)
    weights.bid_shading += percent(clog * weights.clog_bid_shading)
    weights.cash_worth = max(weights.cash_worth + percent(clog * weights.clog_cash_worth), LEAST_CASH_WORTH)
    weights.place_mid += percent(clog * weights.clog_place_mid)


cdef inline void adapt_to_rules(Weights* weights, const Rules* rules) noexcept nogil:
    cdef int wait = weights.wait_for_culling * rules.culling + weights.wait_without_token * (not rules.discount_token)
    weights.wait_early += wait
    weights.wait_mid += wait
    weights.wait_late += wait
    expect_clog(weights, clog_of(weights, rules))
