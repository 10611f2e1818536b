"""What the network is told of each seat. The rule for changing these is that of table_inputs.pxd.

Those that most moves change stand together, as the network takes its inputs in pairs and skips unchanged ones.
"""

from libc.stdint cimport int16_t, uint64_t

from pgsim.core.bits cimport clamp, count_of, has, lowest, without_lowest
from pgsim.core.players.common.arithmetic cimport nth_rival
from pgsim.core.players.common.mines cimport paydays_left
from pgsim.core.players.learned.forecast cimport CASH_BITS, Forecast, SeatForecast, cost_of_running, next_standing
from pgsim.core.players.learned.house_plans cimport NO_SPACE, HousePlan, HousePlans, house_sixteenths_for, houses_for
from pgsim.core.players.learned.table_inputs cimport ONE, flag, per
from pgsim.core.rulebook cimport MAX_POWER, NO_CARD, SUPPLY_CONTRACT, WAREHOUSE, Plant, Rules
from pgsim.core.rules.auction cimport allowed_plants
from pgsim.core.rules.building cimport is_last_round
from pgsim.core.rules.bureaucracy cimport step2_is_due
from pgsim.core.rules.income cimport is_outage, yield_of
from pgsim.core.rules.market cimport market_plants, minimum_bid, on_sale
from pgsim.core.rules.shop cimport gets_rebate
from pgsim.core.rules.sites cimport linked_to, may_start_again, second_sites
from pgsim.core.state cimport AUCTION, Company, Table, capacity_of, highest_plant, may_go_nuclear, owns
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, POWER, Tokens, amount, burned_by, shortfall, totalled

cdef struct SeatInputs:
    # Cash, up to four ceilings
    int16_t money[4]
    # This round's best finish
    int16_t cash_left
    int16_t cash_after_income
    int16_t fuel_bill
    int16_t houses_affordable
    int16_t powered
    int16_t income
    int16_t powered_to_end
    int16_t unfuelled
    int16_t reaches_end
    int16_t reach_to_end
    int16_t fuelled_over_cities
    int16_t houses_needed
    # The next round
    int16_t next_cities
    int16_t next_powered
    int16_t next_reaches_end
    int16_t next_cities_to_end
    int16_t next_powered_to_end
    int16_t next_powered_lead
    int16_t wealth_lead
    int16_t early_wealth_lead
    # The turn and the order
    int16_t has_fuel
    int16_t has_built
    int16_t may_buy_plant
    int16_t money_lead_in_auction
    int16_t place
    int16_t first
    int16_t last
    int16_t rank
    int16_t ranks_first
    int16_t ranks_last
    int16_t rank_after_building
    int16_t highest_plant
    # Cities
    int16_t cities
    int16_t cities_to_end
    int16_t has_end_cities
    int16_t has_step2_cities
    int16_t spare_capacity
    int16_t dark_cities
    int16_t cities_lead
    int16_t contested_cities
    int16_t house_cost[4]
    int16_t next_step_house_cost[4]
    int16_t shut_in
    int16_t shut_in_next_step
    # Plants
    int16_t capacity
    int16_t capacity_to_end[4]
    int16_t capacity_lead
    int16_t plants
    int16_t large_plants[3]
    int16_t weakest_plant
    int16_t second_weakest_plant
    int16_t strongest_plant
    int16_t capacity_kept
    int16_t one_plant_from_end
    int16_t power_by_kind[6]
    int16_t burns[5]
    # Fuel
    int16_t running_cost
    int16_t weakest_running_cost
    int16_t power_at_risk
    int16_t stock_worth
    int16_t spare_worth
    int16_t spare_at_risk
    int16_t stock[4]
    int16_t next_fuel_short
    int16_t next_fuel_short_if_hoarded
    # The plant market as this seat could use it: now, if it may still buy, or else next round
    int16_t upgrade_now
    int16_t bargain_now
    int16_t upgrade_later
    int16_t bargain_later
    int16_t upgrade_to_end
    int16_t last_plant_gain
    int16_t future_upgrade
    int16_t next_powered_with_upgrade
    # Against the best rival, were this round the last
    int16_t powered_lead
    int16_t wins_if_ended
    int16_t lead_if_ended
    int16_t cash_lead_if_tied
    int16_t wins_by_ending
    int16_t wins_as_it_ends
    # Promo cards and the board's own rules
    int16_t supply_contract
    int16_t warehouse
    int16_t transformer
    int16_t spy
    int16_t barred_from_uranium
    int16_t rebate
    # Whether it is the seat that judges. Only training against another player gives this a meaning.
    int16_t own_seat
    # The later maps' rules
    int16_t may_start_again
    int16_t second_starts
    int16_t cut_off_from_end
    int16_t mine_income
    int16_t mine_yield
    int16_t mine_earnings
    int16_t mine_bargain
    int16_t outage_loss
    # House rules
    int16_t next_place_income
    int16_t unused[6]

# The most that any rival of a seat has.
cdef struct BestRival:
    int cities
    int capacity
    int finish
    int next_powered
    int bidder_money
    uint64_t next_cities  # all the rivals' together
    int ahead             # how many will be before the seat in the order after this round's building
    Tokens buy_first      # what the others will need of the fuel market before the seat's turn
    int wealth            # the sum over all seats


cdef inline void describe_finish(
    const Table* table, const Company* company, const HousePlan* plan, const SeatForecast* own, SeatInputs* x
) noexcept nogil:
    cdef int end = table.rules.end_cities, money = company.money, income = own.income
    x.money[0], x.money[1] = per(min(money, 25), 25), per(min(money, 60), 40)
    x.money[2], x.money[3] = per(min(money, 120), 64), per(min(money, 400), 128)
    x.cash_left, x.cash_after_income = per(min(own.cash, 150), 50), per(min(own.cash + income, 300), 80)
    x.fuel_bill, x.houses_needed = per(min(own.fuel_bill, 80), 25), per(own.houses, 3)
    x.houses_affordable = 0 if own.has_built else per(house_sixteenths_for(plan, money - own.fuel_bill), 50)
    x.powered, x.income = per(own.powered, 7), per(income, 64)
    x.powered_to_end = per(clamp(own.powered - end + 3, 0, 5), 2)
    x.unfuelled = per(min(capacity_of(company) - own.fuelled, 6), 3)
    x.reaches_end, x.reach_to_end = flag(own.reach >= end), per(clamp(own.reach - end + 3, 0, 5), 2)
    x.fuelled_over_cities = per(clamp(own.fuelled - company.cities, -4, 6), 4)
    x.next_cities, x.next_powered = per(own.next_cities, 16 * 7), per(own.next_powered, 16 * 7)
    x.next_reaches_end = per(clamp(own.next_cities - 16 * (end - 1), 0, 16), 16)
    x.next_cities_to_end = per(clamp(own.next_cities - 16 * (end - 4), 0, 16 * 6), 50)
    x.next_powered_to_end = per(clamp(own.next_powered - 16 * (end - 4), 0, 16 * 6), 50)


cdef inline void describe_turn(const Table* table, int seat, const SeatForecast* own, SeatInputs* x) noexcept nogil:
    cdef const Company* company = &table.company[seat]
    cdef int last = table.rules.players - 1, step = ONE // last
    x.has_fuel, x.has_built = flag(own.has_fuel), flag(own.has_built)
    x.may_buy_plant = flag(table.phase == AUCTION and has(table.waiting, seat))
    x.place, x.first, x.last = own.place * step, flag(own.place == 0), flag(own.place == last)
    x.rank, x.ranks_first, x.ranks_last = own.rank * step, flag(own.rank == 0), flag(own.rank == last)
    x.highest_plant = per(table.rules.plant[highest_plant(table, seat)].number, 25)
    x.supply_contract, x.warehouse = flag(owns(company, SUPPLY_CONTRACT)), flag(owns(company, WAREHOUSE))
    x.transformer, x.spy = flag(company.boosted != NO_CARD), flag(table.spy == seat)
    x.barred_from_uranium, x.rebate = flag(not may_go_nuclear(table, seat)), flag(gets_rebate(table, seat))


cdef inline int16_t describe_plan(const HousePlan* plan, int16_t* mean_cost) noexcept nogil:
    """That of the next 1, 2, 4 and 8 houses. Returns how far the seat is shut in."""
    for i in range(4):
        mean_cost[i] = per(min(16 * plan.cost[1 << i] >> i, 16 * 45) - 16 * 20, 160)
    return flag(plan.cost[3] >= NO_SPACE) + flag(plan.cost[6] >= NO_SPACE)


cdef inline void describe_house_costs(const HousePlans* plans, int seat, SeatInputs* x) noexcept nogil:
    x.shut_in = describe_plan(&plans.now[seat], x.house_cost)
    x.shut_in_next_step = describe_plan(&plans.next_step[seat], x.next_step_house_cost)


cdef inline void describe_second_network(const Table* table, const Company* company, SeatInputs* x) noexcept nogil:
    if table.rules.second_network < 0:
        return
    cdef uint64_t starts = second_sites(table, company.network) if may_start_again(table, company) else 0
    cdef int within_reach = count_of(linked_to(table.zone, company.network | starts))
    x.may_start_again, x.second_starts = flag(starts != 0), per(min(count_of(starts), 6), 4)
    x.cut_off_from_end = per(clamp(table.rules.end_cities + 2 - within_reach, 0, 12), 4)


cdef inline void describe_mines(const Table* table, int seat, const Forecast* forecast, SeatInputs* x) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef uint64_t mines = on_sale(table) & rules.mines
    cdef int cities = yield_of(rules, table.company[seat].mines), bargain = 0
    cdef int each = forecast.uranium_price * paydays_left(table)
    while mines:
        bargain = max(bargain, rules.plant[lowest(mines)].yields * each - minimum_bid(table, lowest(mines)))
        mines = without_lowest(mines)
    x.mine_income, x.mine_yield = per(min(forecast.seat[seat].mine_income, 100), 20), per(min(cities, 20), 4)
    x.mine_earnings = per(min(cities * each, 400), 50)
    x.mine_bargain = per(min(bargain, 200), 50) * (x.may_buy_plant != 0)


cdef inline void describe_outage(const Table* table, int seat, const Forecast* forecast, SeatInputs* x) noexcept nogil:
    cdef int loss = table.rules.outage_penalty * (table.company[seat].cities + forecast.seat[seat].houses)
    x.outage_loss = per(min(loss, 150), 30) * is_outage(table, forecast.houses_built)


cdef inline void describe_cities(const Table* table, int seat, SeatInputs* x) noexcept nogil:
    cdef int cities = table.company[seat].cities, capacity = capacity_of(&table.company[seat])
    cdef int end = table.rules.end_cities
    x.cities, x.cities_to_end = per(cities, 7), per(clamp(cities - end + 6, 0, 6), 3)
    x.has_end_cities, x.has_step2_cities = flag(cities >= end), flag(step2_is_due(table, cities))
    x.spare_capacity, x.dark_cities = per(clamp(capacity - cities, 0, 6), 4), per(clamp(cities - capacity, 0, 4), 2)


cdef inline void describe_capacity(const Table* table, int capacity, int weakest, SeatInputs* x) noexcept nogil:
    cdef int over = capacity - table.rules.end_cities
    x.capacity, x.capacity_kept = per(capacity, 7), per(capacity - weakest, 7)
    x.capacity_to_end[0], x.capacity_to_end[1] = flag(over >= 0), per(clamp(over + 3, 0, 2), 2)
    x.capacity_to_end[2], x.capacity_to_end[3] = per(clamp(over, 0, 3), 2), per(clamp(over + 7, 0, 4), 3)
    x.one_plant_from_end = per(clamp(over - weakest + 7, -2, 3), 2)


cdef inline void describe_plants(const Table* table, const Company* company, SeatInputs* x) noexcept nogil:
    cdef int weakest = MAX_POWER, second = MAX_POWER, strongest = 0, slot, kind, power, i
    x.plants = x.large_plants[0] = x.large_plants[1] = x.large_plants[2] = 0
    for kind in range(6):
        x.power_by_kind[kind] = 0
    for slot in range(table.rules.plant_limit):
        kind, power = table.rules.plant[company.plant[slot]].kind, amount(company.load[slot], POWER)
        x.power_by_kind[kind - (kind > HYBRID)] += per(power, 5)  # the flux generator counts as a hybrid
        x.plants += flag(power > 0) // 2
        for i in range(3):
            x.large_plants[i] += per(power >= 4 + i, 2)
        second, weakest, strongest = min(second, max(weakest, power)), min(weakest, power), max(strongest, power)
    x.weakest_plant, x.strongest_plant = per(weakest, 3), per(strongest, 4)
    x.second_weakest_plant = per(min(second, 8), 4)
    for kind in range(HYBRID + 1):
        x.burns[kind] = per(burned_by(company.rack, kind), 3)
    describe_capacity(table, capacity_of(company), weakest, x)


cdef inline void describe_running_costs(const Company* company, const SeatForecast* own, SeatInputs* x) noexcept nogil:
    for fuel in range(FUELS):
        x.stock[fuel] = per(amount(company.stock, fuel), 4)
    x.running_cost = per(min(own.running_cost, 400), 40)
    x.weakest_running_cost = per(min(own.weakest_cost, 200), 20)
    x.power_at_risk, x.spare_at_risk = per(own.power_at_risk, 4 * 256), per(own.spare_at_risk, 2 * 256)
    x.stock_worth, x.spare_worth = per(min(own.stock_worth, 500), 50), per(min(own.spare_worth, 250), 25)


cdef inline void describe_upgrades(
    const Table* table, int seat, const HousePlan* plan, const Forecast* forecast, SeatInputs* x
) noexcept nogil:
    cdef const Company* company = &table.company[seat]
    cdef const SeatForecast* own = &forecast.seat[seat]
    cdef const Plant* plant
    cdef bint buys = x.may_buy_plant != 0
    cdef bint near_end = forecast.most_reach + 2 >= table.rules.end_cities or forecast.may_end
    cdef uint64_t sale = on_sale(table), future = market_plants(table) & ~sale
    cdef uint64_t plants = sale & allowed_plants(table, seat) if buys else sale
    cdef int capacity = capacity_of(company), upgrade = 0, bargain = 0, last_gain = 0, gain, saved, price
    while plants:
        plant = &table.rules.plant[lowest(plants)]
        price = minimum_bid(table, lowest(plants))
        gain, saved = plant.powers - own.weakest, own.weakest_cost - cost_of_running(forecast, plant)
        upgrade, bargain = max(upgrade, gain), max(bargain, 18 * gain + 2 * saved - price)
        if buys and near_end:
            reach = company.cities + houses_for(plan, company.money - price - own.fuel_bill + saved // 2)
            last_gain = max(last_gain, min(capacity + gain, reach) - own.powered)
        plants = without_lowest(plants)
    x.upgrade_now, x.bargain_now = per(upgrade * buys, 3), per(bargain * buys, 40)
    x.upgrade_later, x.bargain_later = per(upgrade * (not buys), 3), per(bargain * (not buys), 40)
    x.upgrade_to_end = per(clamp(capacity + upgrade - table.rules.end_cities + 2, 0, 4), 2)
    x.last_plant_gain = per(last_gain, 2)
    x.future_upgrade = per(max(table.rules.plant[lowest(future) if future else 0].powers - own.weakest, 0), 3)
    x.next_powered_with_upgrade = per(min(own.next_cities, 16 * (capacity + upgrade)) - own.next_powered, 32)


cdef inline BestRival best_rival(
    const Table* table, int seat, const HousePlans* plans, const Forecast* forecast
) noexcept nogil:
    cdef const SeatForecast* other
    cdef BestRival best = BestRival(0, 0, 0, 0, 0, 0, 0, 0, forecast.seat[seat].wealth)
    cdef int own = next_standing(table, seat, forecast), n, rival
    for n in range(table.rules.players - 1):
        rival = nth_rival(seat, n)
        other = &forecast.seat[rival]
        best.cities = max(best.cities, table.company[rival].cities)
        best.capacity = max(best.capacity, capacity_of(&table.company[rival]))
        best.finish, best.next_powered = max(best.finish, other.finish), max(best.next_powered, other.next_powered)
        best.bidder_money = max(best.bidder_money, table.company[rival].money * has(table.waiting, rival))
        best.next_cities |= plans.now[rival].next_cities
        if next_standing(table, rival, forecast) > own:
            best.ahead += 1
        else:
            best.buy_first += other.next_needs
        best.wealth += other.wealth
    return best


cdef inline int tokens_short(Tokens needs, Tokens offered, Tokens bought_first) noexcept nogil:
    return amount(totalled(shortfall(shortfall(bought_first & 0x7F7F7F7FULL, offered), needs)), ANY_FUEL)


cdef inline void describe_leads(
    const Table* table, int seat, const HousePlans* plans, const Forecast* forecast, SeatInputs* x
) noexcept nogil:
    cdef const Company* company = &table.company[seat]
    cdef const SeatForecast* own = &forecast.seat[seat]
    cdef BestRival rival = best_rival(table, seat, plans, forecast)
    cdef int players = table.rules.players, lead = own.powered - (rival.finish >> CASH_BITS)
    cdef int wealth = clamp(4 * own.wealth - 4 * rival.wealth // players, -400, 400)
    cdef int wins = (ONE if own.finish > rival.finish else -ONE) * forecast.may_end
    x.cities_lead = per(clamp(company.cities - rival.cities, -5, 4), 3)
    x.capacity_lead = per(clamp(capacity_of(company) - rival.capacity, -6, 4), 4)
    x.next_powered_lead = per(clamp(own.next_powered - rival.next_powered, -64, 48), 32)
    x.wealth_lead, x.early_wealth_lead = per(wealth, 100), per(clamp(wealth, -128, 128), 32) * (table.round <= 3)
    x.money_lead_in_auction = per(clamp(company.money - rival.bidder_money, -50, 50), 40) * (x.may_buy_plant != 0)
    x.contested_cities = per(count_of(plans.now[seat].next_cities & rival.next_cities), 2)
    x.next_fuel_short = per(tokens_short(own.next_needs, forecast.next_on_sale, rival.buy_first), 2)
    x.next_fuel_short_if_hoarded = per(tokens_short(own.next_needs, forecast.next_on_sale, 2 * rival.buy_first), 3)
    x.rank_after_building = rival.ahead * (ONE // (players - 1))
    x.next_place_income = per(clamp(table.rules.place_income[rival.ahead], -60, 60), 12)
    x.powered_lead, x.wins_if_ended = per(clamp(lead, -4, 3), 2), wins
    x.lead_if_ended = per(clamp(lead, -3, 2), 2) * (wins != 0)
    x.cash_lead_if_tied = per(clamp(own.finish - rival.finish, -10, 10), 10) * (wins != 0 and lead == 0)
    x.wins_by_ending = wins * (x.reaches_end != 0)
    x.wins_as_it_ends = wins * (table.most_cities >= table.rules.end_cities or is_last_round(table))


cdef inline void describe_seat(
    const Table* table, int seat, const HousePlans* plans, const Forecast* forecast, SeatInputs* x
) noexcept nogil:
    """All but its plants and its house costs, which seldom change."""
    cdef const Company* company = &table.company[seat]
    describe_finish(table, company, &plans.now[seat], &forecast.seat[seat], x)
    describe_turn(table, seat, &forecast.seat[seat], x)
    describe_cities(table, seat, x)
    describe_running_costs(company, &forecast.seat[seat], x)
    describe_upgrades(table, seat, &plans.now[seat], forecast, x)
    describe_leads(table, seat, plans, forecast, x)
    if table.rules.mines:
        describe_mines(table, seat, forecast, x)
    if table.rules.outage_penalty:
        describe_outage(table, seat, forecast, x)
