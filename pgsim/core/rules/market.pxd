"""The plant market. Any function here that draws may leave chores, so it is its caller's last act."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, has, highest, lowest, without_lowest
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD, STEP3, TAXES, Rules
from pgsim.core.rules.deck cimport cards_left, put_on_top, put_under, reshuffle, take_top_card
from pgsim.core.rules.order cimport rank_seats
from pgsim.core.rules.promos cimport resolve_promo
from pgsim.core.state cimport (
    AUCTION, CULL, DRAW, DROP_STEP3_CARD, FIRED_CULLING, FIRED_DISCOUNT_UNDERCUT, NOTHING, REPLACE_LOWEST,
    SHRINK_MARKET, Game, Table, later,
)


cdef inline uint64_t market_plants(const Table* table) noexcept nogil:
    return table.market & ~bit(STEP3)


cdef inline uint64_t beyond_fourth(uint64_t plants) noexcept nogil:
    return without_lowest(without_lowest(without_lowest(without_lowest(plants))))


cdef inline uint64_t on_sale(const Table* table) noexcept nogil:
    plants = market_plants(table)
    if table.step == 3:
        return plants
    future = beyond_fourth(plants)
    if future & table.rules.sold_in_fifth_place and has(table.rules.sold_in_fifth_place, lowest(future)):
        future = without_lowest(future)
    return plants ^ future


cdef inline int minimum_bid(const Table* table, int card) noexcept nogil:
    return 1 if card == table.discounted else table.rules.plant[card].number


cdef inline void leave_market(Table* table, int card) noexcept nogil:
    table.market &= ~bit(card)
    if card == table.discounted:
        table.discounted = NO_CARD


cdef inline bint discard_lowest(Game* game) noexcept nogil:
    plants = market_plants(&game.table)
    if plants:
        leave_market(&game.table, lowest(plants))
        game.ledger.discarded |= bit(lowest(plants))
    return plants != 0


cdef inline void replace_lowest(Game* game) noexcept nogil:
    if discard_lowest(game):
        draw(game)


cdef inline bint is_too_small(const Table* table, int card) noexcept nogil:
    return table.rules.culling and table.rules.plant[card].culled_at <= table.most_cities


cdef inline bint must_cull(const Table* table) noexcept nogil:
    return is_too_small(table, lowest(table.market | bit(STEP3)))


cdef inline void cull(Game* game) noexcept nogil:
    if must_cull(&game.table):
        game.ledger.fired[<int>FIRED_CULLING] += 1
        replace_lowest(game)


cdef inline void draw(Game* game) noexcept nogil:
    """Draws until a card enters the market or the deck is empty."""
    table = &game.table
    while cards_left(table):
        card = take_top_card(game)
        if card > STEP3:
            if not deal_with_promo(game, card):
                return
        elif is_too_small(table, card):
            game.ledger.fired[<int>FIRED_CULLING] += 1
            game.ledger.discarded |= bit(card)
        elif card < table.discounted:
            table.discounted = NO_CARD
            game.ledger.fired[<int>FIRED_DISCOUNT_UNDERCUT] += 1
            game.ledger.discarded |= bit(card)
        else:
            enter_market(game, card)
            return
    later(game, CULL)


cdef inline bint deal_with_promo(Game* game, int card) noexcept nogil:
    """Whether the draw goes straight on."""
    if card == TAXES and game.table.step == 1:
        put_under(game, card)
        if cards_left(&game.table) == 1:
            later(game, CULL)
        return cards_left(&game.table) > 1
    resolve_promo(game, card)
    if game.table.decision != NOTHING:
        later(game, DRAW)
    return game.table.decision == NOTHING


cdef inline void enter_market(Game* game, int card) noexcept nogil:
    table = &game.table
    table.market |= bit(card)
    if table.rules.culling:
        later(game, CULL)
    if card == table.rules.flux:
        later(game, REPLACE_LOWEST)
    elif card == STEP3:
        table.step3_drawn = True
        reshuffle(game)
        if table.phase != AUCTION:
            later(game, SHRINK_MARKET)


cdef inline void change_market_for_step2(Game* game) noexcept nogil:
    cdef int ranked[MAX_SEATS]
    cdef const Rules* rules = game.table.rules
    game.ledger.step2_round = game.table.round
    rank_seats(&game.table, ranked)
    for place in range(rules.players):
        game.ledger.account[ranked[place]].step2_place = place + 1
    put_on_top(game, &rules.step2_cards)
    if discard_lowest(game) and rules.step2_replaced:
        draw(game)


cdef inline void shrink_market(Game* game) noexcept nogil:
    later(game, DROP_STEP3_CARD)
    if game.table.step == 1:
        change_market_for_step2(game)


cdef inline void drop_step3_card(Game* game) noexcept nogil:
    game.ledger.step3_round = game.table.round
    game.table.market &= ~bit(STEP3)
    discard_lowest(game)


cdef inline void bury_highest(Game* game) noexcept nogil:
    table = &game.table
    cdef uint64_t candidates = table.market & ~table.rules.never_buried
    if candidates and not table.step3_drawn:
        leave_market(table, highest(candidates))
        put_under(game, highest(candidates))
        draw(game)
