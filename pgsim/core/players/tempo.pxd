"""What a number of cities does to the order, the Step and the plant market."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport clamp, has, lowest, without_lowest
from pgsim.core.players.mind cimport CENTS, HALFWAY, Mind, blend, curve
from pgsim.core.players.outlook cimport affordable, survey_of
from pgsim.core.players.scarcity cimport exposure
from pgsim.core.players.weights cimport Weights
from pgsim.core.rules.bureaucracy cimport step2_is_due
from pgsim.core.rules.market cimport market_plants
from pgsim.core.rules.order cimport standing
from pgsim.core.state cimport Company, Table, capacity_of

# What the rivals are expected to have built by the end of the phase.
cdef struct Field:
    uint64_t passed          # four bits for each number of houses: the rivals that the seat would then be ahead of
    int most_cities
    bint may_end
    int stall_from           # the cities with which the seat would be the one to start Step 2
    int stall_charge         # in cents, like the next two
    int place_worth
    int last_place_worth


cdef inline void size_up_rivals(const Mind* mind, Field* field) noexcept nogil:
    cdef const Company* company
    cdef const Table* table = mind.table
    cdef int seat, rival, cities, reachable, spare_capacity = 0
    cdef int own = standing(table, mind.seat, table.company[mind.seat].cities)
    field.passed = field.most_cities = field.may_end = 0
    for rival in range(table.rules.players - 1):
        seat = rival + (rival >= mind.seat)
        company = &table.company[seat]
        cities = company.cities
        if has(table.waiting, seat):
            reachable = cities + affordable(survey_of(mind, seat), company.money)
            field.may_end |= reachable >= table.rules.end_cities
            cities = clamp(capacity_of(company), cities, reachable)
        field.passed += 0x1111111111111111ULL << 4 * clamp((standing(table, seat, cities) - own + 64) >> 6, 0, 15)
        field.most_cities = max(field.most_cities, cities)
        spare_capacity += max(capacity_of(company) - cities, 0)
    field.stall_from, field.stall_charge = table.rules.step2_cities, 0
    if step2_is_due(table, field.stall_from) and field.most_cities < field.stall_from:
        field.stall_charge = CENTS * mind.weights.stall_lead * spare_capacity // (table.rules.players - 1)
        field.stall_charge += CENTS * mind.weights.stall


cdef inline void price_places(const Mind* mind, Field* field, int late) noexcept nogil:
    cdef const Weights* weights = mind.weights
    field.place_worth = curve(10 * weights.place_early, 10 * weights.place_mid, 10 * weights.place_late, late)
    field.place_worth += 10 * weights.place_step3 * mind.table.step3_drawn
    if late >= HALFWAY:
        field.place_worth += 10 * weights.place_for_fuel * exposure(mind) * late >> 8
    field.last_place_worth = blend(CENTS * weights.last_place_early, CENTS * weights.last_place_late, late)


cdef inline int plants_culled(const Table* table, int cities) noexcept nogil:
    cdef uint64_t plants = market_plants(table)
    cdef int culled = 0
    while plants and table.rules.plant[lowest(plants)].culled_at <= cities:
        culled += 1
        plants = without_lowest(plants)
    return culled


cdef inline int tempo_cost(const Mind* mind, const Field* field, int houses) noexcept nogil:
    """In cents, of building this many houses."""
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int cities = table.company[mind.seat].cities + houses, rivals = table.rules.players - 1
    cdef int passed = <int>(field.passed >> 4 * min(houses, 15)) & 15
    cdef int cost = field.place_worth * passed + CENTS * weights.first_place_charge * (passed == rivals)
    cost += field.stall_charge * (cities >= field.stall_from) - field.last_place_worth * (passed == 0)
    if table.rules.culling:
        cost -= CENTS * weights.cull_worth * plants_culled(table, max(cities, field.most_cities))
    return cost
