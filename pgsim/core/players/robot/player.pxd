"""The robot: fixed rules of thumb, the baseline for strength and speed. It must never be tuned."""

from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport lowest, without_lowest
from pgsim.core.lanes cimport LANES, add_nearness
from pgsim.core.players.common.arithmetic cimport CENTS, lowest_first, only_if, option_in, score_in, scored
from pgsim.core.players.common.mines cimport earnings_of_mine, sell_from_all
from pgsim.core.players.common.routes cimport plan_route
from pgsim.core.players.common.shopping cimport (
    basket_cost, cut_to_fit, every_plant_pays, fire_everything, fuel_to_burn, largest_plant, may_skip_subsets,
    needs_every_plant, price_loads, shopping_list,
)
from pgsim.core.players.interface cimport ROBOT, Agent, Choice
from pgsim.core.rulebook cimport MAX_POWER, MAX_SEATS, NEIGHBOURHOOD, SOUTH, Plant, Rules
from pgsim.core.rules.auction cimport within_means
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.rules.rack cimport MAX_SUBSETS, least_to_give_up, list_subsets
from pgsim.core.rules.shop cimport Shop, enter_shop
from pgsim.core.rules.sites cimport start_sites
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport (
    ATTACH, BID, BUILD, BUY, FIRE, OFFER, PLACE_TRUST, SCRAP, SELL, Company, Decision, Table, capacity_of,
)
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, NO_FUEL, PLANT_KINDS, POWER, Tokens, amount, covers

cdef enum:
    RIVALS_TOKENS = 2     # bought, it assumes, before its own turn
    DEAREST_RUN = 40
    CASH_KEPT = 8
    CROWDING = 5
    COMFORTABLE = 90      # cash at which it builds one ahead of its plants
    RICH = 250            # cash at which it builds for the end regardless

# What a seat makes of its rack, once a round.
cdef struct Needs:
    int stamp
    int lowest  # the cities that its lowest plant powers
    int soon    # capacity that it lacks for the next cities
    int ever    # and for the end
    int per_city
    int fuel_saved
    int cash

cdef struct RobotMemory:
    int round                       # in which the prices were noted
    const int* prices[PLANT_KINDS]  # running totals, as in Shop
    Needs needs[MAX_SEATS]


cdef inline RobotMemory* robot_memory(const Agent* agent) noexcept nogil:
    return <RobotMemory*>agent.memory


cdef inline void clear_robot_memory(RobotMemory* memory) noexcept nogil:
    memory.round = 0
    for seat in range(MAX_SEATS):
        memory.needs[seat].stamp = 0


cdef inline const int* cheaper_run(const int* one, const int* other) noexcept nogil:
    return other if other[3] - other[0] < one[3] - one[0] else one


cdef inline void note_fuel_prices(const Agent* agent) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const int** prices = robot_memory(agent).prices
    cdef int fuel
    robot_memory(agent).round = table.round
    for fuel in range(FUELS):
        prices[fuel] = table.price_end[<int>SOUTH][fuel] - max(amount(table.fuel[<int>SOUTH], fuel) - RIVALS_TOKENS, 0)
    prices[<int>HYBRID] = prices[<int>NO_FUEL] = cheaper_run(prices[0], prices[1])
    prices[<int>ANY_FUEL] = cheaper_run(prices[<int>HYBRID], cheaper_run(prices[2], prices[3]))


cdef inline int cost_of_a_run(const Agent* agent, const Plant* plant) noexcept nogil:
    cdef const int* total = robot_memory(agent).prices[plant.kind]
    return min(total[plant.burns] - total[0], <int>DEAREST_RUN)


cdef inline const Needs* needs_of(const Agent* agent) noexcept nogil:
    cdef Needs* needs = &robot_memory(agent).needs[agent.seat]
    if needs.stamp != agent.table.round:
        work_out_needs(agent, needs)
    return needs


cdef inline void work_out_needs(const Agent* agent, Needs* needs) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Company* company = &table.company[agent.seat]
    if robot_memory(agent).round != table.round:
        note_fuel_prices(agent)
    cdef int capacity = capacity_of(company), ever = table.rules.end_cities + 1
    cdef int soon = min(company.cities + 2 + (table.most_cities >= table.rules.end_cities - 5), ever)
    needs.lowest = amount(company.load[0], POWER)
    needs.soon, needs.ever = max(soon - capacity, 0), max(ever - capacity, 0)
    needs.per_city = 2 + 2 * (capacity < soon)
    needs.fuel_saved = cost_of_a_run(agent, &table.rules.plant[company.plant[0]])
    needs.cash = company.money - CASH_KEPT
    needs.stamp = table.round


cdef inline int worth_to_robot(const Agent* agent, const Needs* needs, int card) noexcept nogil:
    """Capacity that it needs soon, capacity for the end, and fuel saved against its lowest plant."""
    cdef const Plant* plant = &agent.table.rules.plant[card]
    if plant.yields:
        return min(earnings_of_mine(agent.table, card) // 2, needs.cash) if agent.table.round > 1 else 0
    cdef int gain = plant.powers - needs.lowest
    cdef int value = 5 * (min(gain, needs.soon) + min(gain, needs.ever)) + needs.per_city * plant.powers
    return only_if(min(value + needs.fuel_saved - cost_of_a_run(agent, plant), needs.cash), gain > 0)


cdef inline int robot_limit(const Agent* agent, int card) noexcept nogil:
    """Nothing for a promo card, which powers no city."""
    return worth_to_robot(agent, needs_of(agent), card)


cdef inline int robot_offer(const Agent* agent) noexcept nogil:
    """The best bargain, the lower plant on a tie; none at a loss after round 1."""
    cdef const Table* table = agent.table
    cdef uint64_t plants = within_means(table, agent.seat)
    cdef const Needs* needs = needs_of(agent)
    if table.round > 1:
        plants &= table.rules.powering[min(needs.lowest + 1, <int>MAX_POWER)] | table.rules.mines
    cdef int nothing = -(1 << 24) if table.round == 1 else 0, best = nothing
    while plants:
        card = lowest(plants)
        best = max(best, scored(worth_to_robot(agent, needs, card) - minimum_bid(table, card), lowest_first(card)))
        plants = without_lowest(plants)
    return <int>PASS if best == nothing else lowest_first(option_in(best))


cdef inline Move robot_scrap(const Agent* agent) noexcept nogil:
    return Move(0, 0, least_to_give_up(agent.table, &agent.table.company[agent.seat], 0))


cdef inline Move robot_purchase(const Agent* agent) noexcept nogil:
    """Fuel for the plants that pay best on the cities it expects to have, and none to spare."""
    cdef Tokens load[MAX_SUBSETS]
    cdef int cost[MAX_SUBSETS]
    cdef Shop shop
    cdef Move move = Move(SOUTH, 0, 0)
    cdef const Table* table = agent.table
    cdef const Rules* rules = table.rules
    cdef const Company* company = &table.company[agent.seat]
    cdef int per_city = 30 if table.most_cities >= rules.end_cities - 4 else 3
    cdef int expected = min(company.cities + max((company.money - 10) // 20, 1), rules.houses)
    cdef int least = max(rules.payment[0], 1), side, subset, found
    if may_skip_subsets(table, company, expected):
        enter_shop(table, agent.seat, SOUTH, &shop)
        basket = shopping_list(&shop, company.stock, company.rack)
        if basket_cost(&shop, basket) <= company.money:
            if every_plant_pays(table, company, &shop, basket, expected, CENTS * per_city):
                return Move(SOUTH, 0, basket)
    cdef int subsets = list_subsets(table, company, load)
    for side in range(rules.sides):
        enter_shop(table, agent.seat, side, &shop)
        price_loads(&shop, company, load, subsets, cost)
        found = 0
        for subset in range(1, subsets):
            powered = min(amount(load[subset], POWER), expected)
            gain = rules.payment[powered] + per_city * powered - cost[subset]
            found = max(found, scored(only_if(gain, cost[subset] <= company.money), lowest_first(subset)))
        if score_in(found) >= least:
            least = score_in(found) + 1
            move = Move(side, 0, shopping_list(&shop, company.stock, load[lowest_first(option_in(found))]))
    move.tokens = cut_to_fit(table, company, move.tokens)
    return move


cdef inline Move robot_firing(const Agent* agent) noexcept nogil:
    """Powers all the cities it can, with the least capacity to spare."""
    cdef Tokens load[MAX_SUBSETS]
    cdef const Company* company = &agent.table.company[agent.seat]
    cdef int best = scored(0, lowest_first(0)), subset
    if covers(company.stock, company.rack) & needs_every_plant(agent.table, company):
        return fire_everything(agent.table, company, 0)
    for subset in range(1, list_subsets(agent.table, company, load)):
        powers = amount(load[subset], POWER)
        merit = covers(company.stock, load[subset]) * (256 * min(powers, company.cities) - powers)
        best = max(best, scored(merit, lowest_first(subset)))
    subset = lowest_first(option_in(best))
    return Move(subset, 0, fuel_to_burn(company.stock, load[subset], 0))


cdef inline int most_central(const Table* table, uint64_t cities, int sign) noexcept nogil:
    """The city with the most others close by and the fewest rivals; with sign -1, the opposite."""
    cdef const int16_t* central = &table.zone.centrality[0]
    cdef int16_t crowded[LANES]
    cdef int best = -(1 << 30)
    if not cities:
        return -1
    memset(crowded, 0, sizeof(crowded))
    for seat in range(table.rules.players):
        if table.company[seat].network:
            add_nearness(crowded, table.company[seat].reach, NEIGHBOURHOOD, table.zone.wide)
    while cities:
        city = lowest(cities)
        best = max(best, scored(sign * (central[city] - CROWDING * crowded[city]), lowest_first(city)))
        cities = without_lowest(cities)
    return lowest_first(option_in(best))


cdef inline int robot_trust_site(const Agent* agent) noexcept nogil:
    return most_central(agent.table, trust_sites(agent.table), -1)


cdef inline int cities_wanted(const Table* table, int seat) noexcept nogil:
    cdef const Company* company = &table.company[seat]
    cdef int end = table.rules.end_cities, capacity = capacity_of(company), strongest = 0
    cdef int wanted = capacity + (company.money > COMFORTABLE)
    if company.cities >= end - 5 and capacity >= end - 2:
        for rival in range(table.rules.players):
            strongest = max(strongest, capacity_of(&table.company[rival]))
        if capacity == strongest:
            return max(wanted, end)
    return max(wanted, end) if company.money > RICH else wanted


cdef inline void robot_houses(const Agent* agent, Choice* choice) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Company* company = &table.company[agent.seat]
    first = -1 if company.network else most_central(table, start_sites(table), 1)
    houses = cities_wanted(table, agent.seat) - company.cities
    plan_route(table, agent.seat, table.fee, table.fee, first, houses, &choice.route)
    choice.houses = choice.route.count


cdef inline void robot_choose(const Agent* agent, Decision decision, Choice* choice) noexcept nogil:
    move = &choice.move
    move[0] = Move(0, 0, 0)
    if decision == OFFER:
        move.what = robot_offer(agent)
    elif decision == BID:
        move.bid = robot_limit(agent, agent.table.lot.card)
    elif decision == SCRAP:
        move[0] = robot_scrap(agent)
    elif decision == BUY:
        move[0] = robot_purchase(agent)
    elif decision == BUILD:
        robot_houses(agent, choice)
    elif decision == FIRE:
        move[0] = robot_firing(agent)
    elif decision == SELL:
        move[0] = sell_from_all(agent.table)
    elif decision == ATTACH:
        move.what = largest_plant(agent.table, agent.seat)
    elif decision == PLACE_TRUST:
        move.what = robot_trust_site(agent)


cdef inline void make_robot(Agent* agent) noexcept nogil:
    agent.kind, agent.choose, agent.bid_limit, agent.inlined = ROBOT, robot_choose, robot_limit, True
