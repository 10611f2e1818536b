"""The heuristic at an auction: what to offer, how high to go, and what to scrap."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, count_of, has, lowest, without_lowest
from pgsim.core.players.appraisal cimport appraisal_of, appraise_plants, felt_price, price_felt_as, surplus_on
from pgsim.core.players.endgame cimport last_limit
from pgsim.core.players.mind cimport CENTS, NO_SURPLUS, Appraisal, Mind, blend, percent
from pgsim.core.players.outlook cimport survey_of
from pgsim.core.players.weights cimport Weights
from pgsim.core.rulebook cimport NO_CARD, STEP3, SUPPLY_CONTRACT, THEME_PARK, TRANSFORMER
from pgsim.core.rules.auction cimport allowed_plants, within_means
from pgsim.core.rules.deck cimport cards_left, ring
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.market cimport is_too_small, market_plants, minimum_bid, on_sale
from pgsim.core.rules.rack cimport least_to_give_up
from pgsim.core.state cimport Company, Table
from pgsim.core.tokens cimport POWER, amount


cdef inline int best_surplus(const Mind* mind, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    """As `surplus * 64 + card`."""
    cdef int best = NO_SURPLUS * 64
    plants &= appraisal.upgrades
    appraise_plants(mind, appraisal, plants)
    while plants:
        card = lowest(plants)
        best = max(best, appraisal.surplus[card] * 64 + card)
        plants = without_lowest(plants)
    return best


cdef inline int surplus_if_affordable(const Mind* mind, Appraisal* appraisal, int card) noexcept nogil:
    if not has(appraisal.upgrades & allowed_plants(mind.table, mind.seat), card):
        return 0
    return max(surplus_on(mind, appraisal, card), 0)


cdef inline int mean_surplus(const Mind* mind, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    cdef int total = 0, count = max(count_of(plants), 1)
    plants &= appraisal.upgrades & allowed_plants(mind.table, mind.seat)
    appraise_plants(mind, appraisal, plants)
    while plants:
        total += max(appraisal.surplus[lowest(plants)], 0)
        plants = without_lowest(plants)
    return total // count


cdef inline int chance_of_higher(const Table* table, int card) noexcept nogil:
    """In percent, that the next plant drawn is higher than this one, by the back of the top card."""
    cdef uint64_t plants = table.deck.unseen
    plants &= table.rules.plugs if table.deck.top_is_plug else ~table.rules.plugs
    if table.discounted and table.deck.top_is_plug:
        plants &= ~(bit(table.discounted) - 1)
    while plants and is_too_small(table, lowest(plants)):
        plants = without_lowest(plants)
    return 100 * count_of(plants >> card) // count_of(plants) if plants else 100


cdef inline int future_surplus(const Mind* mind, Appraisal* appraisal) noexcept nogil:
    """What the plant that comes on sale after the next sale is expected to offer."""
    cdef const Table* table = mind.table
    cdef int top = NO_CARD
    if cards_left(table):
        top = mind.spied or table.deck.known[ring(table.deck.top)]
    if table.step == 3:
        if NO_CARD < top < STEP3:
            return surplus_if_affordable(mind, appraisal, top)
        if appraisal.last_round:
            return percent(mean_surplus(mind, appraisal, table.deck.unseen) * mind.weights.last_draw_weight)
        return CENTS * mind.weights.draw_hope if cards_left(table) else 0
    cdef uint64_t future = market_plants(table) & ~on_sale(table)
    if not future:
        return 0
    card = lowest(future)
    if top:
        return surplus_if_affordable(mind, appraisal, min(card, top))
    surplus = surplus_if_affordable(mind, appraisal, card)
    return percent(surplus) * chance_of_higher(table, card) if surplus else 0


cdef inline int worth_of_waiting(const Mind* mind, const Appraisal* appraisal, int future) noexcept nogil:
    return appraisal.waiting + percent(future) * mind.weights.wait_for_future * (not appraisal.last_round)


cdef inline int choose_offer(const Mind* mind) noexcept nogil:
    cdef const Table* table = mind.table
    cdef uint64_t plants = within_means(table, mind.seat)
    if not plants:
        return PASS
    appraisal = appraisal_of(mind)
    cdef int best = best_surplus(mind, appraisal, plants)
    if table.round == 1:
        return best & 63
    if best >> 6 < appraisal.waiting:
        return PASS
    cdef int future = future_surplus(mind, appraisal)
    cdef int fear = percent(future) * mind.weights.reveal_fear * (count_of(table.waiting) - 1)
    if best >> 6 < worth_of_waiting(mind, appraisal, future) + fear * (not appraisal.last_round):
        return PASS
    return best & 63


cdef inline int first_fallback(const Mind* mind, Appraisal* appraisal, int card) noexcept nogil:
    """In round 1 everybody must buy, and the prices rise until each is as well off as the last buyer.

    That one gets the best plant that the others leave, and each sale brings another from the future market.
    """
    cdef const Table* table = mind.table
    cdef uint64_t plants = within_means(table, mind.seat) & ~bit(card)
    cdef uint64_t future = market_plants(table) & ~on_sale(table) & allowed_plants(table, mind.seat)
    cdef int first = 0, best = 0, sale, left
    for sale in range(count_of(table.waiting) - 1):
        if future and (sale or chance_of_higher(table, lowest(future)) > 50):
            plants |= bit(lowest(future))
            future = without_lowest(future)
        if not plants:
            break
        left = best_surplus(mind, appraisal, plants)
        best = (left >> 6) - 10 * mind.weights.first_future * (not has(on_sale(table), left & 63))
        first = first if sale else best
        plants &= ~bit(left & 63)
    return first + percent((best - first) * mind.weights.first_crowding)


cdef inline int fallback_for(const Mind* mind, Appraisal* appraisal, int card) noexcept nogil:
    """The surplus that the seat expects if a rival gets this plant."""
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int future = future_surplus(mind, appraisal), waiting = worth_of_waiting(mind, appraisal, future)
    cdef int other = best_surplus(mind, appraisal, within_means(table, mind.seat) & ~bit(card)) >> 6
    if future:
        other = max(other, percent(future) * weights.future_weight)
    if other <= 0:
        return max(other, waiting)
    alone = not without_lowest(without_lowest(table.waiting))
    return max(percent(other) * (weights.fallback_alone if alone else weights.fallback_crowded), waiting)


cdef inline bint has_richer_rival(const Mind* mind) noexcept nogil:
    cdef const Table* table = mind.table
    cdef bint richer = False
    for seat in range(table.rules.players):
        richer |= has(table.lot.bidders, seat) & (table.company[seat].money > table.company[mind.seat].money)
    return richer


cdef inline int choose_limit(const Mind* mind, int card) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    if card > STEP3:
        return promo_limit(mind, card)
    appraisal = appraisal_of(mind)
    if not has(appraisal.upgrades, card):
        return 0
    cdef int surplus = surplus_on(mind, appraisal, card), minimum = minimum_bid(table, card)
    if table.round > 1 and surplus <= appraisal.waiting:
        return 0
    if appraisal.last_round:
        return last_limit(mind, appraisal, card, fallback_for(mind, appraisal, card))
    bid_away = surplus_to_bid_away(mind, appraisal, card, surplus)
    cdef int limit = price_felt_as(mind, appraisal, felt_price(mind, appraisal, minimum) + bid_away)
    cdef int driven = minimum + percent(10 * weights.price_driving * table.rules.plant[card].powers)
    return driven if driven > max(limit, minimum) and has_richer_rival(mind) else limit


cdef inline int surplus_to_bid_away(const Mind* mind, Appraisal* appraisal, int card, int surplus) noexcept nogil:
    cdef const Weights* weights = mind.weights
    if mind.table.round == 1:
        surplus -= first_fallback(mind, appraisal, card)
        return percent(surplus * weights.bid_shading_first) + 10 * weights.bid_margin_first
    surplus -= fallback_for(mind, appraisal, card)
    cdef int shading = weights.bid_shading * blend(100 - weights.bid_growth, 100 + weights.bid_growth, appraisal.late)
    return percent(surplus) * percent(shading) + 10 * weights.bid_margin


cdef inline int promo_limit(const Mind* mind, int card) noexcept nogil:
    cdef const Table* table = mind.table
    cdef const Weights* weights = mind.weights
    cdef int rounds = 10 * max(table.rules.end_cities - table.most_cities, 0) // weights.pace, limit
    if card == TRANSFORMER:
        limit = weights.transformer_worth
    elif card == THEME_PARK:
        limit = min(survey_of(mind, mind.seat).cost[1], 3 * table.rules.house_costs[table.step - 1])
        limit += weights.theme_park_worth
    else:
        limit = rounds * (weights.contract_worth if card == SUPPLY_CONTRACT else weights.warehouse_worth)
    return min(limit, table.company[mind.seat].money * weights.promo_cash // 100)


cdef inline Move choose_scrap(const Mind* mind) noexcept nogil:
    slot = appraisal_of(mind).slot
    return Move(slot, 0, least_to_give_up(mind.table, &mind.table.company[mind.seat], slot))


cdef inline int choose_boosted(const Mind* mind) noexcept nogil:
    """The transformer goes on the largest plant, which is the last to be scrapped."""
    cdef const Company* company = &mind.table.company[mind.seat]
    cdef int best = 0, slot
    for slot in range(mind.table.rules.plant_limit):
        best = max(best, amount(company.load[slot], POWER) * 8 + slot)
    return best & 7
