"""The heuristic at an auction: what to offer, how high to go, and what to scrap."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, count_of, has, lowest, without_lowest
from pgsim.core.players.common.arithmetic cimport CENTS, option_in, percent, score_in, scored
from pgsim.core.players.heuristic.appraisal cimport appraisal_of, appraise_plants, felt_price, price_felt_as, surplus_on
from pgsim.core.players.heuristic.endgame cimport last_limit
from pgsim.core.players.heuristic.lateness cimport blend
from pgsim.core.players.heuristic.memory cimport NO_SURPLUS, Appraisal
from pgsim.core.players.heuristic.outlook cimport house_costs_of
from pgsim.core.players.heuristic.parameters cimport Parameters, params_of
from pgsim.core.players.interface cimport Agent
from pgsim.core.rulebook cimport NO_CARD, STEP3, SUPPLY_CONTRACT, THEME_PARK, TRANSFORMER
from pgsim.core.rules.auction cimport allowed_plants, within_means
from pgsim.core.rules.deck cimport cards_left, ring
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.market cimport is_too_small, market_plants, minimum_bid, on_sale
from pgsim.core.rules.rack cimport least_to_give_up
from pgsim.core.state cimport Table


cdef inline int best_surplus(const Agent* agent, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    """The plant, `scored` by its surplus."""
    cdef int best = scored(NO_SURPLUS, 0)
    plants &= appraisal.upgrades
    appraise_plants(agent, appraisal, plants)
    while plants:
        card = lowest(plants)
        best = max(best, scored(appraisal.surplus[card], card))
        plants = without_lowest(plants)
    return best


cdef inline int surplus_if_affordable(const Agent* agent, Appraisal* appraisal, int card) noexcept nogil:
    if not has(appraisal.upgrades & allowed_plants(agent.table, agent.seat), card):
        return 0
    return max(surplus_on(agent, appraisal, card), 0)


cdef inline int mean_surplus(const Agent* agent, Appraisal* appraisal, uint64_t plants) noexcept nogil:
    cdef int total = 0, count = max(count_of(plants), 1)
    plants &= appraisal.upgrades & allowed_plants(agent.table, agent.seat)
    appraise_plants(agent, appraisal, plants)
    while plants:
        total += max(appraisal.surplus[lowest(plants)], 0)
        plants = without_lowest(plants)
    return total // count


cdef inline int chance_of_higher(const Table* table, int card) noexcept nogil:
    """In percent, that the next plant drawn is higher than this one, by the back of the top card."""
    cdef uint64_t plants = table.deck.unseen
    plants &= table.rules.plugs if table.deck.top_is_plug else ~table.rules.plugs
    if table.discounted and table.deck.top_is_plug and table.rules.discount_removal:
        plants &= ~(bit(table.discounted) - 1)
    while plants and is_too_small(table, lowest(plants)):
        plants = without_lowest(plants)
    return 100 * count_of(plants >> card) // count_of(plants) if plants else 100


cdef inline int future_surplus(const Agent* agent, Appraisal* appraisal) noexcept nogil:
    """What the plant that comes on sale after the next sale is expected to offer."""
    cdef const Table* table = agent.table
    cdef int top = NO_CARD
    if cards_left(table):
        top = agent.spied or table.deck.known[ring(table.deck.top)]
    if table.step == 3:
        if NO_CARD < top < STEP3:
            return surplus_if_affordable(agent, appraisal, top)
        if appraisal.last_round:
            return percent(mean_surplus(agent, appraisal, table.deck.unseen) * params_of(agent).last_draw_weight)
        return CENTS * params_of(agent).draw_hope if cards_left(table) else 0
    cdef uint64_t future = market_plants(table) & ~on_sale(table)
    if not future:
        return 0
    card = lowest(future)
    if top:
        return surplus_if_affordable(agent, appraisal, min(card, top))
    surplus = surplus_if_affordable(agent, appraisal, card)
    return percent(surplus) * chance_of_higher(table, card) if surplus else 0


cdef inline int worth_of_waiting(const Agent* agent, const Appraisal* appraisal, int future) noexcept nogil:
    return appraisal.waiting + percent(future) * params_of(agent).wait_for_future * (not appraisal.last_round)


cdef inline int choose_offer(const Agent* agent) noexcept nogil:
    cdef const Table* table = agent.table
    cdef uint64_t plants = within_means(table, agent.seat)
    if not plants:
        return PASS
    appraisal = appraisal_of(agent)
    cdef int best = best_surplus(agent, appraisal, plants)
    if table.round == 1:
        return option_in(best)
    if score_in(best) < appraisal.waiting:
        return PASS
    cdef int future = future_surplus(agent, appraisal)
    cdef int fear = percent(future) * params_of(agent).reveal_fear * (count_of(table.waiting) - 1)
    if score_in(best) < worth_of_waiting(agent, appraisal, future) + fear * (not appraisal.last_round):
        return PASS
    return option_in(best)


cdef inline int first_fallback(const Agent* agent, Appraisal* appraisal, int card) noexcept nogil:
    """In round 1 everybody must buy, and the prices rise until each is as well off as the last buyer.

    That one gets the best plant that the others leave, and each sale brings another from the future market.
    """
    cdef const Table* table = agent.table
    cdef uint64_t plants = within_means(table, agent.seat) & ~bit(card)
    cdef uint64_t future = market_plants(table) & ~on_sale(table) & allowed_plants(table, agent.seat)
    cdef int first = 0, best = 0, sale, left
    for sale in range(count_of(table.waiting) - 1):
        if future and (sale or chance_of_higher(table, lowest(future)) > 50):
            plants |= bit(lowest(future))
            future = without_lowest(future)
        if not plants:
            break
        left = best_surplus(agent, appraisal, plants)
        best = score_in(left) - 10 * params_of(agent).first_future * (not has(on_sale(table), option_in(left)))
        first = first if sale else best
        plants &= ~bit(option_in(left))
    return first + percent((best - first) * params_of(agent).first_crowding)


cdef inline int fallback_for(const Agent* agent, Appraisal* appraisal, int card) noexcept nogil:
    """The surplus that the seat expects if a rival gets this plant."""
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    cdef int future = future_surplus(agent, appraisal), waiting = worth_of_waiting(agent, appraisal, future)
    cdef int other = score_in(best_surplus(agent, appraisal, within_means(table, agent.seat) & ~bit(card)))
    if future:
        other = max(other, percent(future) * params.future_weight)
    if other <= 0:
        return max(other, waiting)
    alone = not without_lowest(without_lowest(table.waiting))
    return max(percent(other) * (params.fallback_alone if alone else params.fallback_crowded), waiting)


cdef inline bint has_richer_rival(const Agent* agent) noexcept nogil:
    cdef const Table* table = agent.table
    cdef bint richer = False
    for seat in range(table.rules.players):
        richer |= has(table.lot.bidders, seat) & (table.company[seat].money > table.company[agent.seat].money)
    return richer


cdef inline int choose_limit(const Agent* agent, int card) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    if card > STEP3:
        return promo_limit(agent, card)
    appraisal = appraisal_of(agent)
    if not has(appraisal.upgrades, card):
        return 0
    cdef int surplus = surplus_on(agent, appraisal, card), minimum = minimum_bid(table, card)
    if table.round > 1 and surplus <= appraisal.waiting:
        return 0
    if appraisal.last_round:
        return last_limit(agent, appraisal, card, fallback_for(agent, appraisal, card))
    bid_away = surplus_to_bid_away(agent, appraisal, card, surplus)
    cdef int limit = price_felt_as(agent, appraisal, felt_price(agent, appraisal, minimum) + bid_away)
    cdef int driven = minimum + percent(10 * params.price_driving * table.rules.plant[card].powers)
    return driven if driven > max(limit, minimum) and has_richer_rival(agent) else limit


cdef inline int surplus_to_bid_away(const Agent* agent, Appraisal* appraisal, int card, int surplus) noexcept nogil:
    cdef const Parameters* params = params_of(agent)
    if agent.table.round == 1:
        surplus -= first_fallback(agent, appraisal, card)
        return percent(surplus * params.bid_shading_first) + 10 * params.bid_margin_first
    surplus -= fallback_for(agent, appraisal, card)
    cdef int shading = params.bid_shading * blend(100 - params.bid_growth, 100 + params.bid_growth, appraisal.late)
    return percent(surplus) * percent(shading) + 10 * params.bid_margin


cdef inline int promo_limit(const Agent* agent, int card) noexcept nogil:
    cdef const Table* table = agent.table
    cdef const Parameters* params = params_of(agent)
    cdef int rounds = 10 * max(table.rules.end_cities - table.most_cities, 0) // params.pace, limit
    if card == TRANSFORMER:
        limit = params.transformer_worth
    elif card == THEME_PARK:
        limit = min(house_costs_of(agent, agent.seat).cost[1], 3 * table.rules.house_costs[table.step - 1])
        limit += params.theme_park_worth
    else:
        limit = rounds * (params.contract_worth if card == SUPPLY_CONTRACT else params.warehouse_worth)
    return min(limit, table.company[agent.seat].money * params.promo_cash // 100)


cdef inline Move choose_scrap(const Agent* agent) noexcept nogil:
    slot = appraisal_of(agent).slot
    return Move(slot, 0, least_to_give_up(agent.table, &agent.table.company[agent.seat], slot))
