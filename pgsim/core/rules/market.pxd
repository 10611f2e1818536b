"""The plant market. Any function here that draws may leave actions pending, so it is its caller's last act."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, has, highest, lowest, without_lowest
from pgsim.core.events cimport announce
from pgsim.core.rulebook cimport (
    CULLING, DISCOUNT_UNDERCUT, MAX_SEATS, NO_CARD, PLANT_BURIED, PLANT_ENTERS, STEP2_REMOVAL, STEP3, STEP3_DRAWN,
    STEP3_REMOVAL, TAXES, TAXES_BURIED, RuleEvent, Rules,
)
from pgsim.core.rules.deck cimport cards_left, put_on_top, put_under, reshuffle, take_top_card
from pgsim.core.rules.order cimport rank_seats
from pgsim.core.rules.promos cimport resolve_promo
from pgsim.core.state cimport (
    AUCTION, CULL, DRAW, DROP_STEP3_CARD, NOTHING, REPLACE_FOR_FLUX, SHRINK_MARKET, Game, Table, schedule,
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
    return table.discounted_bid if card == table.discounted else table.rules.plant[card].number


cdef inline void leave_market(Table* table, int card) noexcept nogil:
    table.market &= ~bit(card)
    if card == table.discounted:
        table.discounted = NO_CARD


cdef inline void discard(Game* game, int card, RuleEvent cause) noexcept nogil:
    game.ledger.discarded |= bit(card)
    announce(game, cause, card)


cdef inline bint discard_lowest(Game* game, RuleEvent cause) noexcept nogil:
    plants = market_plants(&game.table)
    if plants:
        leave_market(&game.table, lowest(plants))
        discard(game, lowest(plants), cause)
    return plants != 0


cdef inline void replace_lowest(Game* game, RuleEvent cause) noexcept nogil:
    if discard_lowest(game, cause):
        draw(game)


cdef inline bint is_too_small(const Table* table, int card) noexcept nogil:
    return table.rules.culling and table.rules.plant[card].culled_at <= table.most_cities


cdef inline bint must_cull(const Table* table) noexcept nogil:
    return is_too_small(table, lowest(table.market | bit(STEP3)))


cdef inline void cull(Game* game) noexcept nogil:
    if must_cull(&game.table):
        replace_lowest(game, CULLING)


cdef inline void draw(Game* game) noexcept nogil:
    """Draws until a card enters the market or the deck is empty."""
    table = &game.table
    while cards_left(table):
        card = take_top_card(game)
        if card > STEP3:
            if not deal_with_promo(game, card):
                return
        elif is_too_small(table, card):
            discard(game, card, CULLING)
        elif card < table.discounted and table.rules.discount_removal:
            table.discounted = NO_CARD
            discard(game, card, DISCOUNT_UNDERCUT)
        else:
            enter_market(game, card)
            return
    schedule(game, CULL)


cdef inline bint deal_with_promo(Game* game, int card) noexcept nogil:
    """Whether the draw goes straight on."""
    if card == TAXES and game.table.step == 1:
        put_under(game, card)
        announce(game, TAXES_BURIED, card)
        if cards_left(&game.table) == 1:
            schedule(game, CULL)
        return cards_left(&game.table) > 1
    resolve_promo(game, card)
    if game.table.decision != NOTHING:
        schedule(game, DRAW)
    return game.table.decision == NOTHING


cdef inline void enter_market(Game* game, int card) noexcept nogil:
    table = &game.table
    table.market |= bit(card)
    announce(game, STEP3_DRAWN if card == STEP3 else PLANT_ENTERS, card)
    if table.rules.culling:
        schedule(game, CULL)
    if card == table.rules.flux:
        schedule(game, REPLACE_FOR_FLUX)
    elif card == STEP3:
        table.step3_drawn = True
        reshuffle(game)
        if table.phase != AUCTION:
            schedule(game, SHRINK_MARKET)


cdef inline void change_market_for_step2(Game* game) noexcept nogil:
    cdef int ranked[MAX_SEATS]
    cdef const Rules* rules = game.table.rules
    game.ledger.step2_round = game.table.round
    rank_seats(&game.table, ranked)
    for place in range(rules.players):
        game.ledger.account[ranked[place]].step2_place = place + 1
    put_on_top(game, &rules.step2_cards)
    if discard_lowest(game, STEP2_REMOVAL) and rules.step2_replaced:
        draw(game)


cdef inline void shrink_market(Game* game) noexcept nogil:
    schedule(game, DROP_STEP3_CARD)
    if game.table.step == 1:
        change_market_for_step2(game)


cdef inline void drop_step3_card(Game* game) noexcept nogil:
    game.ledger.step3_round = game.table.round
    game.table.market &= ~bit(STEP3)
    discard_lowest(game, STEP3_REMOVAL)


cdef inline void bury_highest(Game* game) noexcept nogil:
    table = &game.table
    cdef uint64_t candidates = table.market & ~table.rules.never_buried
    if candidates and not table.step3_drawn:
        leave_market(table, highest(candidates))
        put_under(game, highest(candidates))
        announce(game, PLANT_BURIED, highest(candidates))
        draw(game)
