"""The heuristic's building turn: how many houses, for income, for the order, and for the end."""

from libc.stdint cimport INT64_MIN, int16_t, int64_t, uint64_t

from pgsim.core.bits cimport clamp, count_of, has, lowest, without_lowest
from pgsim.core.lanes cimport LANES
from pgsim.core.players.endgame cimport CITY_IN_SCORE, rival_finishes, score_of
from pgsim.core.players.mind cimport CENTS, HALFWAY, SURVEYED, Choice, Mind, Route, blend, error, lateness
from pgsim.core.players.outlook cimport affordable, survey_of
from pgsim.core.players.routes cimport plan_route
from pgsim.core.players.scarcity cimport exposure
from pgsim.core.players.siting cimport choose_first_city, rate_spaces
from pgsim.core.players.weights cimport Weights
from pgsim.core.rules.board cimport empty_cities
from pgsim.core.rules.building cimport ends_the_game
from pgsim.core.rules.bureaucracy cimport step2_is_due
from pgsim.core.rules.market cimport market_plants
from pgsim.core.rules.order cimport standing
from pgsim.core.rules.rack cimport fuelled_capacity
from pgsim.core.state cimport BUILD, Company, Table, capacity_of

cdef enum:
    STANDINGS = 8        # the seats, padded to whole vectors
    BLOCKING_HOUSES = 2  # the most that are built only to take spaces from rivals

# What the rivals are expected to have built by the end of the phase.
cdef struct Field:
    int standing[STANDINGS]  # above any real one for the seat itself and for absent seats
    int most_cities
    bint may_end
    int stall_from           # the cities with which the seat would be the one to start Step 2
    int stall_charge


cdef inline void size_up_rivals(const Mind* mind, Field* field) noexcept nogil:
    cdef const Company* company
    cdef const Table* table = mind.table
    cdef int seat, rival, cities, reachable, spare_capacity = 0
    field.most_cities = field.may_end = 0
    for seat in range(STANDINGS):
        field.standing[seat] = 1 << 20
    for rival in range(table.rules.players - 1):
        seat = rival + (rival >= mind.seat)
        company = &table.company[seat]
        cities = company.cities
        if has(table.waiting, seat):
            reachable = cities + affordable(survey_of(mind, seat), company.money)
            field.may_end |= reachable >= table.rules.end_cities
            cities = clamp(capacity_of(company), cities, reachable)
        field.standing[seat] = standing(table, seat, cities)
        field.most_cities = max(field.most_cities, cities)
        spare_capacity += max(capacity_of(company) - cities, 0)
    field.stall_from, field.stall_charge = table.rules.step2_cities, 0
    if step2_is_due(table, field.stall_from) and field.most_cities < field.stall_from:
        field.stall_charge = CENTS * mind.weights.stall_lead * spare_capacity // (table.rules.players - 1)
        field.stall_charge += CENTS * mind.weights.stall


cdef inline int plants_culled(const Table* table, int cities) noexcept nogil:
    cdef uint64_t plants = market_plants(table)
    cdef int culled = 0
    while plants and table.rules.plant[lowest(plants)].culled_at <= cities:
        culled += 1
        plants = without_lowest(plants)
    return culled


cdef inline int tempo_cost(const Mind* mind, const Field* field, int cities, int place_worth) noexcept nogil:
    """In cents: what having this many cities does to the order, the Step and the plant market."""
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int own = standing(table, mind.seat, cities), passed = 0, rivals = table.rules.players - 1
    for seat in range(STANDINGS):
        passed += own > field.standing[seat]
    cdef int cost = place_worth * passed + CENTS * weights.first_place_charge * (passed == rivals)
    cost += field.stall_charge * (cities >= field.stall_from)
    if table.rules.culling:
        cost -= CENTS * weights.cull_worth * plants_culled(table, max(cities, field.most_cities))
    return cost


cdef inline int city_worth(const Mind* mind, int late) noexcept nogil:
    cdef const Weights* weights = mind.weights
    cdef int extra = weights.first_houses * (mind.table.round == 1)
    extra += weights.city_step2 * (mind.table.step == 2) + weights.city_step3 * (mind.table.step == 3)
    return blend(CENTS * weights.city_early, CENTS * weights.city_late, late) + CENTS * extra


cdef inline int houses_for_growth(const Mind* mind, const Route* route, int most, int fuelled) noexcept nogil:
    """Compares each number of houses up to `most`, in a round that this seat does not end."""
    cdef Field field
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef const Company* company = &table.company[mind.seat]
    size_up_rivals(mind, &field)
    cdef int late = lateness(table), per_city = city_worth(mind, late), capacity = capacity_of(company)
    cdef int ahead_charge = blend(CENTS * weights.ahead_early, CENTS * weights.ahead_late, late)
    cdef int place_worth = blend(10 * weights.place_early, 10 * weights.place_late, late)
    cdef int threat = 0
    if field.may_end:
        threat = rival_finishes(mind, route, clamp(fuelled - company.cities, 0, most)).by_ending
    if late >= HALFWAY:
        place_worth += 10 * weights.place_for_fuel * exposure(mind) * late >> 8
    cdef int auction_cash = blend(weights.auction_cash_early, weights.auction_cash_late, late)
    cdef int per_elektro = CENTS - weights.tax_spending * table.taxes_due
    cdef int64_t best = INT64_MIN
    cdef int houses, worth
    for houses in range(most + 1):
        cities = company.cities + houses
        powered = min(cities, fuelled)
        ahead = max(cities - capacity, 0)
        income = table.rules.payment[powered]
        worth = CENTS * income + per_city * houses - per_elektro * route.cost[houses]
        worth += CENTS * weights.end_insurance * powered * field.may_end
        if threat and score_of(company, fuelled, houses, company.money - route.cost[houses]) > threat:
            worth += CENTS * weights.end_deterrence
        worth -= ahead * (ahead_charge + 5 * weights.ahead_growth * (ahead - 1))
        lacking = max(auction_cash - (company.money - route.cost[houses] + income), 0)
        worth -= weights.auction_cash_weight * lacking * (capacity < min(cities + 2, table.rules.end_cities))
        worth += error(mind, BUILD, houses) // 2 - tempo_cost(mind, &field, cities, place_worth)
        best = max(best, <int64_t>worth * 128 + 127 - houses)
    return 127 - (best & 127)


cdef inline int houses_to_end(const Table* table, int seat) noexcept nogil:
    cdef int houses = table.rules.end_cities - table.company[seat].cities
    return min(houses, count_of(empty_cities(table))) if table.rules.beginner else houses


cdef inline int houses_to_win(const Mind* mind, const Route* route, int fuelled, int fewest) noexcept nogil:
    """The fewest houses with which the seat is ahead of every rival's finish, by shutting them out if need be.

    Returns -1 if there is no such number.
    """
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int doubt = error(mind, BUILD, LANES + 1) * (CITY_IN_SCORE // 1024), houses
    for houses in range(fewest, min(route.count, fewest + BLOCKING_HOUSES) + 1):
        score = score_of(company, fuelled, houses, company.money - route.cost[houses])
        best = rival_finishes(mind, route, houses).best
        if score + doubt >= best:
            return houses
        if not mind.table.waiting or best - score > 2 * CITY_IN_SCORE:
            break
    return -1


cdef inline int count_houses(const Mind* mind, const Route* route) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Company* company = &table.company[mind.seat]
    cdef int fuelled = fuelled_capacity(table, company), to_end = houses_to_end(table, mind.seat)
    cdef int useful = clamp(fuelled - company.cities, 0, route.count), houses = max(useful, to_end)
    if ends_the_game(table):
        return max(houses_to_win(mind, route, fuelled, useful), useful) if table.waiting else useful
    if company.money >= mind.weights.patience or 2 * table.round > table.rules.round_limit:
        return min(houses, route.count)
    winning = houses_to_win(mind, route, fuelled, houses)
    return winning if winning >= 0 else houses_for_growth(mind, route, min(route.count, to_end - 1), fuelled)


cdef inline void plan_houses(const Mind* mind, int first, Route* route) noexcept nogil:
    cdef int16_t appeal[LANES]
    cdef const Table* table = mind.table
    if table.most_cities + SURVEYED // 2 >= table.rules.end_cities or not mind.weights.contest_weight:
        plan_route(table, mind.seat, table.fee, table.fee, first, LANES, route)  # only the price counts now
    else:
        rate_spaces(mind, appeal)
        plan_route(table, mind.seat, table.fee, appeal, first, LANES, route)


cdef inline void build_from(const Mind* mind, int first, Choice* choice) noexcept nogil:
    plan_houses(mind, first, &choice.route)
    choice.houses = count_houses(mind, &choice.route) if choice.route.count else 0


cdef inline void choose_houses(const Mind* mind, Choice* choice) noexcept nogil:
    build_from(mind, -1 if mind.table.company[mind.seat].network else choose_first_city(mind), choice)
