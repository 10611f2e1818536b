"""The plant market. Any function here that draws may leave actions pending, so it is its caller's last act."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, has, highest, lowest, without_lowest
from pgsim.core.events cimport announce
from pgsim.core.rulebook cimport (
    BANNED_BURIED, CULLING, DISCOUNT_UNDERCUT, NO_CARD, PLANT_BURIED, PLANT_ENTERS, STEP1_BAN, STEP2_BY_CARD, STEP3,
    STEP3_DRAWN, STEP3_DRAWN_UNSHUFFLED, TAXES, TAXES_BURIED, RuleEvent,
)
from pgsim.core.rules.deck cimport cards_left, plants_in_deck, put_under, reshuffle, take_top_card
from pgsim.core.rules.promos cimport resolve_promo
from pgsim.core.state cimport (
    AUCTION, BURY_HIGHEST, BURY_STEP2_CARD, DRAW, NOTHING, REPLACE_FOR_FLUX, SHRINK_MARKET, TIDY_MARKET, Game, Table,
    schedule, schedule_times,
)


cdef inline uint64_t market_plants(const Table* table) noexcept nogil:
    return table.market & ~bit(STEP3)


cdef inline uint64_t future_plants(const Table* table) noexcept nogil:
    """Those beyond the places that are on sale before Step 3."""
    plants = market_plants(table)
    if table.rules.plants_on_sale == 4:
        return without_lowest(without_lowest(without_lowest(without_lowest(plants))))
    for _ in range(table.rules.plants_on_sale):
        plants = without_lowest(plants)
        if not plants:
            break
    return plants


cdef inline uint64_t on_sale(const Table* table) noexcept nogil:
    plants = market_plants(table)
    if table.step == 3:
        return plants
    future = future_plants(table)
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


cdef inline void replace_taken_plant(Game* game) noexcept nogil:
    if game.table.step == 3 or not game.table.rules.planned_market:
        draw(game)


cdef inline bint is_too_small(const Table* table, int card) noexcept nogil:
    return table.rules.culling and table.rules.plant[card].culled_at <= table.most_cities


cdef inline bint must_cull(const Table* table) noexcept nogil:
    return is_too_small(table, lowest(table.market | bit(STEP3)))


cdef inline void tidy_market(Game* game) noexcept nogil:
    """After every draw."""
    if must_cull(&game.table):
        replace_lowest(game, CULLING)
    elif game.table.rules.banned:
        take_out_banned(game)


cdef inline bint ban_holds(const Table* table) noexcept nogil:
    return table.rules.banned and table.step == 1 and not table.ban_lifted


cdef inline void take_out_banned(Game* game) noexcept nogil:
    table = &game.table
    while ban_holds(table) and on_sale(table) & table.rules.banned:
        card = lowest(on_sale(table) & table.rules.banned)
        leave_market(table, card)
        announce(game, STEP1_BAN, card)
        if has(table.rules.banned_for_good, card):
            game.ledger.discarded |= bit(card)
        else:
            put_under(game, card)
            announce(game, BANNED_BURIED, card)
        if plants_in_deck(game) & ~table.rules.banned:
            schedule(game, DRAW)
            return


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
    schedule(game, TIDY_MARKET)


cdef inline bint deal_with_promo(Game* game, int card) noexcept nogil:
    """Whether the draw goes straight on."""
    if card == TAXES and game.table.step == 1:
        put_under(game, card)
        announce(game, TAXES_BURIED, card)
        if cards_left(&game.table) == 1:
            schedule(game, TIDY_MARKET)
        return cards_left(&game.table) > 1
    resolve_promo(game, card)
    if game.table.decision != NOTHING:
        schedule(game, DRAW)
    return game.table.decision == NOTHING


cdef inline void enter_market(Game* game, int card) noexcept nogil:
    table = &game.table
    table.market |= bit(card)
    if table.rules.tidies_market:
        schedule(game, TIDY_MARKET)
    if card == STEP3:
        draw_step3_card(game)
        return
    announce(game, PLANT_ENTERS, card)
    if card == table.rules.flux:
        schedule(game, REPLACE_FOR_FLUX)


cdef inline void draw_step3_card(Game* game) noexcept nogil:
    """In the auction it waits in the market; elsewhere it acts at once."""
    table = &game.table
    if table.rules.step2_by_card and table.step == 1 and not table.step2_shuffles:
        announce(game, STEP2_BY_CARD, STEP3)
        shuffle_for_step2(game)
    else:
        reveal_step3(game)
    if table.phase == AUCTION:
        table.building_step = 3 if table.step3_drawn else 2
    else:
        schedule(game, SHRINK_MARKET if table.step3_drawn else BURY_STEP2_CARD)


cdef inline void reveal_step3(Game* game) noexcept nogil:
    game.table.step3_drawn = True
    announce(game, STEP3_DRAWN_UNSHUFFLED if game.table.rules.planned_market else STEP3_DRAWN, STEP3)
    if not game.table.rules.planned_market:
        reshuffle(game, 0)


cdef inline void shuffle_for_step2(Game* game) noexcept nogil:
    game.table.step2_shuffles += 1
    reshuffle(game, game.table.step2_shuffles)


cdef inline void bury_plants(Game* game) noexcept nogil:
    if not game.table.step3_drawn:
        schedule_times(game, BURY_HIGHEST, game.table.rules.step2_buries if game.table.step == 2 else 1)


cdef inline void bury_highest(Game* game) noexcept nogil:
    table = &game.table
    cdef uint64_t candidates = table.market & ~table.rules.never_buried
    if candidates:
        leave_market(table, highest(candidates))
        put_under(game, highest(candidates))
        announce(game, PLANT_BURIED, highest(candidates))
        draw(game)
