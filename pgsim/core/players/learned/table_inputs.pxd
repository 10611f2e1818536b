"""What the network is told of the table as a whole. All of it is public, and none of it names a map or a plant.

A trained file names each input, so a field is never renamed or given another meaning. A new one takes the
place of some of `unused`, and older files give it no weight.
"""

from libc.stdint cimport int16_t, uint64_t

from pgsim.core.bits cimport clamp, count_of, has, lowest, without_lowest
from pgsim.core.lanes cimport LANES
from pgsim.core.players.learned.forecast cimport Forecast, cost_of_running, step2_is_drawn
from pgsim.core.rulebook cimport NO_CARD, SOUTH, STEP3, Plant, Rules
from pgsim.core.rules.auction cimport discounted_bid
from pgsim.core.rules.board cimport empty_cities, free_spaces
from pgsim.core.rules.building cimport ends_the_game
from pgsim.core.rules.bureaucracy cimport step2_is_due
from pgsim.core.rules.deck cimport cards_left, ring
from pgsim.core.rules.income cimport is_outage, yield_of
from pgsim.core.rules.market cimport ban_holds, market_plants, on_sale
from pgsim.core.state cimport AUCTION, BUILDING, Table
from pgsim.core.tokens cimport FUELS, amount

cdef enum:
    ONE = 256         # INPUT_BITS
    DRAWS_IN_STEP2 = 12  # roughly, between the Step 3 card's two drawings
    MARKET_SHOWN = 7  # the lowest plants; a sale leaves that many before the draw

cdef struct TableInputs:
    # The rules, and the deck as it is before the move
    int16_t players
    int16_t two_players
    int16_t trust
    int16_t end_cities
    int16_t plant_limit
    int16_t beginner
    int16_t token_removal
    int16_t token_discount
    int16_t culling
    int16_t unsold_removal
    int16_t smallest_leaves
    int16_t two_markets
    int16_t stored_fuel
    int16_t nuclear_ban
    int16_t pay_at_end
    int16_t pay_halfway
    int16_t house_costs
    int16_t cities_per_seat
    int16_t cards_to_step3
    int16_t step3_close
    int16_t cards_left
    int16_t top_is_plug
    int16_t unseen_plugs
    int16_t unseen_fives
    int16_t unseen_sixes
    int16_t unseen_sevens
    int16_t unseen_promos
    int16_t taxes_due
    int16_t phase_out_ahead
    int16_t fuel_places[4]
    int16_t first_round
    int16_t round
    int16_t step[3]
    # The course of the game
    int16_t phase[3]
    int16_t waiting
    int16_t plant_sold
    int16_t token_out
    int16_t progress
    int16_t cities_to_step2
    int16_t step2_due
    int16_t step2_in_reach
    int16_t ends
    int16_t end_in_reach
    int16_t reach_to_end
    int16_t empty_cities
    # Fuel
    int16_t fuel_price[4]
    int16_t fuel_left[4]
    int16_t fuel_plenty[4]
    int16_t fuel_risk[4]
    int16_t fuel_drain[4]
    int16_t fuel_refill[4]
    # The plant market, lowest first
    int16_t plant_number[7]
    int16_t plant_powers[7]
    int16_t plant_running_cost[7]
    int16_t market_size
    # The later maps' rules
    int16_t one_token_turns
    int16_t outage_penalty
    int16_t planned_market
    int16_t plants_on_sale
    int16_t order_after_auction
    int16_t unsold_count
    int16_t mines
    int16_t surcharge_ahead
    int16_t small_zone
    int16_t cards_to_step2
    int16_t free_spaces
    int16_t pass_removes
    int16_t ban_holds
    int16_t step2_drawn
    int16_t outage_sure
    int16_t outage_near
    int16_t uranium_price
    int16_t mine_on_sale
    int16_t mine_to_come
    int16_t glut
    # House rules
    int16_t storage_runs
    int16_t order_by[3]
    int16_t place_income
    int16_t rounds_to_step2
    int16_t rounds_to_end
    int16_t unused[3]


cdef inline int16_t per(int value, int unit) noexcept nogil:
    """The input for a value divided by `unit`, a constant. It must come to less than 64."""
    return <int16_t>(value * (16 * ONE // unit) >> 4)


cdef inline int16_t flag(bint holds) noexcept nogil:
    return ONE if holds else 0


cdef inline void describe_rules(const Table* table, TableInputs* x) noexcept nogil:
    cdef const Rules* rules = table.rules
    x.players, x.two_players, x.trust = per(rules.players - 4, 2), flag(rules.players == 2), flag(rules.trust)
    x.end_cities, x.plant_limit = per(rules.end_cities - 17, 4), per(rules.plant_limit - 3, 1)
    x.beginner, x.two_markets = flag(rules.beginner), flag(rules.sides > 1)
    x.token_removal = flag(rules.discount_token and rules.discount_removal)
    x.token_discount = per(20 - discounted_bid(rules, 20), 19) * rules.discount_token
    x.culling, x.unsold_removal = flag(rules.culling), flag(rules.unsold_removal)
    x.smallest_leaves = flag(rules.smallest_leaves_each_round)
    x.stored_fuel, x.nuclear_ban = flag(rules.stored_fuel >= 0), flag(table.zone.nuclear_ban)
    x.pay_at_end = per(rules.payment[rules.end_cities] - 142, 50)
    x.pay_halfway = per(rules.payment[rules.end_cities // 2] - 98, 50)
    x.house_costs = per(rules.house_costs[0] + rules.house_costs[1] + rules.house_costs[2] - 45, 20)
    x.cities_per_seat = per(table.zone.cities // rules.players - 7, 4)
    for fuel in range(FUELS):
        x.fuel_places[fuel] = per(rules.market[<int>SOUTH].places[fuel] - (12 if fuel == rules.uranium else 24), 8)


cdef inline void describe_map_rules(const Table* table, TableInputs* x) noexcept nogil:
    cdef const Rules* rules = table.rules
    x.one_token_turns, x.outage_penalty = flag(rules.one_token_turns), per(min(rules.outage_penalty, 9), 3)
    x.planned_market, x.mines = flag(rules.planned_market), flag(rules.uranium_mines)
    x.plants_on_sale = per(rules.plants_on_sale - 4, 2) * (not rules.planned_market)
    x.order_after_auction = flag(rules.order_after_auction)
    x.unsold_count = per(min(rules.unsold_count - 1, 3), 1) * rules.unsold_removal
    x.small_zone = per(clamp(rules.end_cities + 3 - table.zone.cities, 0, 6), 3) * rules.full_zone


cdef inline void describe_house_rules(const Rules* rules, TableInputs* x) noexcept nogil:
    x.storage_runs = per(rules.storage_runs - 2, 1)
    for i in range(3):
        x.order_by[i] = flag(<int>rules.order_by == i + 1)
    x.place_income = per(clamp(rules.place_income[rules.players - 1] - rules.place_income[0], -60, 60), 12)


cdef inline int16_t nearness_of_round(const Table* table, int round) noexcept nogil:
    """Nothing for no round, or a distant one."""
    return per(clamp(table.round + 6 - round, 0, 6), 3) if round else 0


cdef inline int cards_to_step3(const Table* table) noexcept nogil:
    """0 if that card is not in the deck. Where it is shuffled into a pile, to the middle of that."""
    cdef uint64_t plants = table.deck.unseen
    cdef int halves = 2 * count_of(table.deck.unseen_promos), own = table.rules.plant[<int>STEP3].tier
    for place in range(table.deck.top, table.deck.bottom):
        card = table.deck.known[ring(place)]
        if card == STEP3:
            return place - table.deck.top + 1
        halves += 2 * (card != NO_CARD and has(table.rules.sorted_cards, card & 63))
    if not has(plants, STEP3):
        return 0
    while plants:
        tier = table.rules.plant[lowest(plants)].tier
        halves, plants = halves + (tier < own) + (tier <= own), without_lowest(plants)
    return (halves + 1) // 2


cdef inline void describe_deck(const Table* table, TableInputs* x) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef uint64_t unseen = table.deck.unseen
    cdef int to_step3 = cards_to_step3(table), count = max(count_of(unseen), 1)
    x.cards_to_step2 = 0
    if rules.step2_by_card and not table.step2_shuffles and to_step3:
        x.cards_to_step2, to_step3 = per(max(24 - to_step3, 0), 12), to_step3 + DRAWS_IN_STEP2
    x.cards_to_step3, x.step3_close = per(to_step3, 20), per(max(7 - to_step3, 0) * (to_step3 > 0), 5)
    x.cards_left = per(min(cards_left(table), 12), 8) * table.step3_drawn
    x.top_is_plug, x.unseen_plugs = flag(table.deck.top_is_plug), per(count_of(unseen & rules.plugs), 3)
    x.unseen_fives = 2 * ONE * count_of(unseen & rules.powering[5]) // count
    x.unseen_sixes = 2 * ONE * count_of(unseen & rules.powering[6]) // count
    x.unseen_sevens = 2 * ONE * count_of(unseen & rules.powering[7]) // count
    x.unseen_promos, x.taxes_due = per(count_of(table.deck.unseen_promos), 5), flag(table.taxes_due)
    x.phase_out_ahead = flag(has(table.market, rules.phase_out_plant))


cdef inline void describe_course(const Table* table, const Forecast* forecast, TableInputs* x) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef int end = rules.end_cities, i
    x.first_round, x.round = flag(table.round == 1), per(min(table.round, 14), 8)
    for i in range(3):
        x.step[i], x.phase[i] = flag(table.building_step == i + 1), flag(min(<int>table.phase, <int>BUILDING) == i)
    x.waiting = ONE * count_of(table.waiting) // rules.players
    x.plant_sold, x.token_out = flag(table.plant_sold and table.phase == AUCTION), flag(table.discounted != NO_CARD)
    x.progress = 2 * ONE * min(table.most_cities, end) // end
    x.cities_to_step2 = per(clamp(rules.step2_cities - table.most_cities, 0, 6), 4) * step2_is_due(table, LANES)
    x.step2_due = flag(step2_is_due(table, table.most_cities))
    x.step2_in_reach = flag(step2_is_due(table, forecast.most_reach))
    x.ends, x.end_in_reach = flag(ends_the_game(table)), flag(forecast.may_end)
    x.reach_to_end = per(clamp(forecast.most_reach - end + 4, 0, 6), 3)
    x.rounds_to_end = nearness_of_round(table, rules.end_by_round)
    x.rounds_to_step2 = nearness_of_round(table, rules.step2_by_round) * step2_is_due(table, LANES)


cdef inline void describe_map_course(const Table* table, const Forecast* forecast, TableInputs* x) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef int slid = 0, fuel
    x.pass_removes = flag(table.pass_removes and table.phase == AUCTION) + flag(rules.first_pass_removes)
    x.ban_holds, x.step2_drawn = flag(ban_holds(table)), flag(step2_is_drawn(table))
    x.surcharge_ahead = per(min(rules.step3_surcharge, 8), 2) * (table.step == 2)
    if rules.outage_penalty:
        x.outage_sure = flag(is_outage(table, table.houses_built))
        x.outage_near = per(clamp(forecast.houses_built - 2 * rules.players + 2, 0, 4), 2)
    if rules.mines:
        x.uranium_price = per(min(forecast.uranium_price, 16), 4)
        x.mine_on_sale = per(min(yield_of(rules, on_sale(table) & rules.mines), 12), 4)
        x.mine_to_come = per(min(yield_of(rules, table.market & rules.mines & ~on_sale(table)), 12), 4)
    for fuel in range(FUELS if rules.glut else 0):
        slid += rules.market[<int>SOUTH].places[fuel] - amount(table.dear_end[<int>SOUTH], fuel)
    x.glut = per(min(slid, 24), 12) + flag(rules.glut)


cdef inline void describe_board(const Table* table, TableInputs* x) noexcept nogil:
    x.empty_cities = per(min(count_of(empty_cities(table)), 16), 10)
    if table.rules.full_zone:
        x.free_spaces = per(max(16 - free_spaces(table), 0), 8)


cdef inline void describe_fuel(const Forecast* forecast, TableInputs* x) noexcept nogil:
    for fuel in range(FUELS):
        x.fuel_price[fuel], x.fuel_risk[fuel] = per(forecast.price[fuel], 10), per(forecast.risk[fuel], 128)
        x.fuel_left[fuel], x.fuel_plenty[fuel] = per(min(forecast.left[fuel], 8), 7), per(forecast.left[fuel], 16)
        x.fuel_drain[fuel] = per(clamp(forecast.burned[fuel] - 2 * forecast.refill[fuel], -16, 16), 10)
        x.fuel_refill[fuel] = per(forecast.refill[fuel] - 4, 3)


cdef inline void describe_market(const Table* table, const Forecast* forecast, TableInputs* x) noexcept nogil:
    cdef const Plant* plant
    cdef uint64_t plants = market_plants(table)
    x.market_size = per(count_of(plants) - 7, 2)
    for i in range(MARKET_SHOWN):
        plant = &table.rules.plant[lowest(plants) if plants else 0]
        x.plant_number[i], x.plant_powers[i] = per(plant.number, 25), per(plant.powers, 4)
        x.plant_running_cost[i] = per(min(cost_of_running(forecast, plant), 200), 20)
        plants = without_lowest(plants)
