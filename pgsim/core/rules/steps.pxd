"""How the plant market changes for Steps 2 and 3, and the planned market. Draws are as in market.pxd."""

from pgsim.core.bits cimport bit, count_of
from pgsim.core.events cimport announce
from pgsim.core.rulebook cimport (
    BY_CITIES, MAX_SEATS, PLANNED_REMOVAL, STEP2_CARD_BURIED, STEP2_REMOVAL, STEP3, STEP3_REMOVAL, Rules,
)
from pgsim.core.rules.deck cimport put_on_top, put_under
from pgsim.core.rules.market cimport discard_lowest, draw, market_plants
from pgsim.core.rules.order cimport rank_by
from pgsim.core.state cimport (
    CHANGE_MARKET_FOR_STEP2, CUT_MARKET_FOR_STEP3, CUT_PLANNED_MARKET, DRAW, DROP_STEP3_CARD, PLANNED_DRAW,
    REPLACE_FOR_STEP2, Game, schedule, schedule_times,
)

cdef enum:
    PLANNED_IN_STEP3 = 4  # the size of a planned market from then on


cdef inline void change_market_for_step2(Game* game) noexcept nogil:
    cdef int ranked[MAX_SEATS]
    cdef const Rules* rules = game.table.rules
    game.ledger.step2_round = game.table.round
    rank_by(&game.table, BY_CITIES, ranked)
    for place in range(rules.players):
        game.ledger.account[ranked[place]].step2_place = place + 1
    put_on_top(game, &rules.step2_cards)
    if discard_lowest(game, STEP2_REMOVAL) and rules.step2_replaced:
        draw(game)


cdef inline void bury_step2_card(Game* game) noexcept nogil:
    """The Step 3 card, whose first drawing has brought Step 2."""
    game.table.market &= ~bit(STEP3)
    game.table.ban_lifted = True
    put_under(game, STEP3)
    announce(game, STEP2_CARD_BURIED, STEP3)
    schedule(game, REPLACE_FOR_STEP2)
    schedule(game, CHANGE_MARKET_FOR_STEP2)
    draw(game)


cdef inline void shrink_market(Game* game) noexcept nogil:
    game.table.ban_lifted = True
    schedule(game, DROP_STEP3_CARD)
    if game.table.step == 1 and not game.table.step2_shuffles:
        change_market_for_step2(game)


cdef inline void drop_step3_card(Game* game) noexcept nogil:
    game.ledger.step3_round = game.table.round
    game.table.market &= ~bit(STEP3)
    discard_lowest(game, STEP3_REMOVAL)
    if game.table.rules.planned_market:
        schedule(game, CUT_MARKET_FOR_STEP3)
        schedule_times(game, DRAW, PLANNED_IN_STEP3 - count_of(game.table.market))


cdef inline void cut_market_to(Game* game, int size) noexcept nogil:
    while count_of(market_plants(&game.table)) > size:
        discard_lowest(game, PLANNED_REMOVAL)


cdef inline void plan_market(Game* game) noexcept nogil:
    cdef const Rules* rules = game.table.rules
    schedule(game, CUT_PLANNED_MARKET)
    schedule_times(game, PLANNED_DRAW, max(rules.planned_draws, rules.planned_market - count_of(game.table.market)))


cdef inline void planned_draw(Game* game) noexcept nogil:
    if not game.table.step3_drawn:
        draw(game)


cdef inline void cut_planned_market(Game* game) noexcept nogil:
    if not game.table.step3_drawn:
        cut_market_to(game, game.table.rules.planned_market)
