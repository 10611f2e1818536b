"""The one way to move a game on: apply a move, then run the pending actions up to the next decision."""

from pgsim.core.rulebook cimport AT_SETUP, BEFORE_AUCTION, FLUX_REMOVAL, STEP2_REMOVAL, STEP3, UNSOLD_REMOVAL
from pgsim.core.rules.acts cimport Act, carry_out_act
from pgsim.core.rules.auction cimport (
    award_plant, close_auction_phase, next_offer, offer, open_auction_phase, pass_offer, scrap,
)
from pgsim.core.rules.bidding cimport drop_out, raise_bid
from pgsim.core.rules.board cimport begin_step
from pgsim.core.rules.building cimport build, next_builder, open_building_phase
from pgsim.core.rules.bureaucracy cimport (
    close_round, end_round, fire, hold_step3_back, open_bureaucracy, open_firing, sell_from_mines,
)
from pgsim.core.rules.fuel cimport ask_first_buyer, buy, open_fuel_phase
from pgsim.core.rules.market cimport (
    bury_highest, bury_plants, draw, minimum_bid, replace_lowest, take_out_banned, tidy_market,
)
from pgsim.core.rules.moments cimport ask_house_rule, next_house_rule, stops_at
from pgsim.core.rules.order cimport is_ordered_after_auction, pass_espionage, work_out_order
from pgsim.core.rules.promos cimport attach, award_promo
from pgsim.core.rules.steps cimport (
    PLANNED_IN_STEP3, bury_step2_card, change_market_for_step2, cut_market_to, cut_planned_market, drop_step3_card,
    plan_market, planned_draw, shrink_market,
)
from pgsim.core.rules.trust cimport next_trust_house, place_trust, trust_takes_plant
from pgsim.core.state cimport (
    ATTACH, AUCTION, BAN_AT_SETUP, BID, BUILD, BUREAUCRACY, BUY, FIRE, HOUSE_RULE, NOTHING, OFFER, OPEN_AUCTION_PHASE,
    OPEN_FIRST_ROUND, PLACE_TRUST, SCRAP, SELL, Decision, Game, Lot, PendingAction, Table, all_seats, ask, schedule,
)
from pgsim.core.tokens cimport Tokens

cdef enum:
    PASS = -1

# The answer to whatever decision the game waits for.
cdef struct Move:
    int what       # a card (OFFER), a city (PLACE_TRUST), a site (BUILD), a slot (SCRAP, ATTACH),
    #                a set of slots (FIRE) or a Side (BUY); or PASS (OFFER, BID, BUILD)
    #                For HOUSE_RULE an Act or PASS, with its size in `bid` and its target in `tokens`
    int bid        # OFFER, BID
    Tokens tokens  # SCRAP, BUY, FIRE; for SELL, the set of mines


cdef inline void run_action(Game* game, PendingAction action) noexcept nogil:
    if action == PendingAction.DRAW:
        draw(game)
    elif action == PendingAction.TIDY_MARKET:
        tidy_market(game)
    elif action == PendingAction.REPLACE_FOR_FLUX:
        replace_lowest(game, FLUX_REMOVAL)
    elif action == PendingAction.SHRINK_MARKET:
        shrink_market(game)
    elif action == PendingAction.DROP_STEP3_CARD:
        drop_step3_card(game)
    elif action == PendingAction.CUT_MARKET_FOR_STEP3:
        cut_market_to(game, PLANNED_IN_STEP3)
    elif action == PendingAction.BURY_STEP2_CARD:
        bury_step2_card(game)
    elif action == PendingAction.CHANGE_MARKET_FOR_STEP2:
        change_market_for_step2(game)
    elif action == PendingAction.REPLACE_FOR_STEP2:
        replace_lowest(game, STEP2_REMOVAL)
    elif action == PendingAction.BEGIN_STEP2:
        begin_step(game, 2)
    elif action == PendingAction.BEGIN_STEP3:
        begin_step(game, 3)
    elif action == PendingAction.BAN_AT_SETUP:
        ban_at_setup(game)
    elif action == PendingAction.OPEN_FIRST_ROUND:
        open_first_round(game)
    elif action == PendingAction.APPROACH_AUCTION:
        approach_auction(game)
    elif action == PendingAction.OPEN_AUCTION_PHASE:
        open_auction_phase(game)
    elif action == PendingAction.TRUST_TAKES_PLANT:
        trust_takes_plant(game)
    elif action == PendingAction.NEXT_OFFER:
        next_offer(game)
    elif action == PendingAction.REPLACE_UNSOLD:
        replace_lowest(game, UNSOLD_REMOVAL)
    elif action == PendingAction.CLOSE_AUCTION_PHASE:
        close_auction_phase(game)
    elif action == PendingAction.OPEN_FUEL_PHASE:
        open_fuel_phase(game)
    elif action == PendingAction.OPEN_BUILDING_PHASE:
        open_building_phase(game)
    elif action == PendingAction.ASK_FIRST_BUYER:
        ask_first_buyer(&game.table)
    elif action == PendingAction.NEXT_BUILDER:
        next_builder(game)
    elif action == PendingAction.RESUME_BUILDING:
        ask(&game.table, game.table.builder, BUILD)
    elif action == PendingAction.OPEN_BUREAUCRACY:
        open_bureaucracy(game)
    elif action == PendingAction.HOLD_STEP3_BACK:
        hold_step3_back(game)
    elif action == PendingAction.PLAN_MARKET:
        plan_market(game)
    elif action == PendingAction.PLANNED_DRAW:
        planned_draw(game)
    elif action == PendingAction.CUT_PLANNED_MARKET:
        cut_planned_market(game)
    elif action == PendingAction.OPEN_FIRING:
        open_firing(game)
    elif action == PendingAction.BURY_PLANTS:
        bury_plants(game)
    elif action == PendingAction.BURY_HIGHEST:
        bury_highest(game)
    elif action == PendingAction.CLOSE_ROUND:
        close_round(game)
    elif action == PendingAction.END_ROUND:
        end_round(game)
    elif action == PendingAction.RESUME_HOUSE_RULE:
        ask_house_rule(&game.table)


cdef inline void run_pending(Game* game) noexcept nogil:
    while game.table.decision == NOTHING:
        game.table.pending_count -= 1
        run_action(game, <PendingAction>game.table.pending[game.table.pending_count])


cdef inline void ban_at_setup(Game* game) noexcept nogil:
    game.table.phase = BUREAUCRACY  # what the ban draws is not drawn in the auction
    schedule(game, OPEN_FIRST_ROUND)
    take_out_banned(game)


cdef inline void approach_auction(Game* game) noexcept nogil:
    game.table.phase, game.table.waiting = AUCTION, all_seats(&game.table)
    if not stops_at(game, BEFORE_AUCTION, OPEN_AUCTION_PHASE):
        open_auction_phase(game)


cdef inline void open_first_round(Game* game) noexcept nogil:
    game.table.phase = AUCTION
    if game.table.rules.trust:
        next_trust_house(game)
    else:
        approach_auction(game)


cdef inline void begin_round(Game* game) noexcept nogil:
    """Phase 1, and on to the round's first decision."""
    table = &game.table
    table.round += 1
    table.decision = NOTHING
    table.houses_built = table.outage = 0
    if not is_ordered_after_auction(table):
        work_out_order(game)
    if table.round == 2 and table.rules.espionage:
        pass_espionage(table, 0)
    if table.round > 1:
        approach_auction(game)
    elif not stops_at(game, AT_SETUP, BAN_AT_SETUP):
        ban_at_setup(game)
    run_pending(game)


cdef inline void award_if_sold(Game* game) noexcept nogil:
    if game.table.decision == NOTHING:
        if game.table.lot.card < STEP3:
            award_plant(game)
        else:
            award_promo(game)


cdef inline Lot lot_after(const Table* table, Move move) noexcept nogil:
    """The bidding as an offer, a bid or a dropping out would leave it."""
    cdef Lot lot = table.lot
    if table.decision == OFFER:
        return Lot(move.what, minimum_bid(table, move.what), move.bid, table.actor, table.actor, table.waiting)
    if move.what == PASS:
        lot.bidders &= ~(1 << table.actor)
    else:
        lot.leader, lot.price = table.actor, move.bid
    return lot


cdef inline void apply_offer(Game* game, Move move) noexcept nogil:
    if move.what == PASS:
        pass_offer(game)
    else:
        offer(game, move.what, move.bid)
        award_if_sold(game)


cdef inline void apply_bid(Game* game, Move move) noexcept nogil:
    if move.what == PASS:
        drop_out(&game.table)
    else:
        raise_bid(&game.table, move.bid)
    award_if_sold(game)


cdef inline void apply(Game* game, Move move) noexcept nogil:
    """Makes any legal move, and goes on to the next decision."""
    cdef Decision decision = game.table.decision
    if decision == OFFER:
        apply_offer(game, move)
    elif decision == BID:
        apply_bid(game, move)
    elif decision == SCRAP:
        scrap(game, move.what, move.tokens)
    elif decision == BUY:
        buy(game, move.tokens, move.what)
    elif decision == BUILD and move.what == PASS:
        next_builder(game)
    elif decision == BUILD:
        build(game, move.what)
    elif decision == FIRE:
        fire(game, move.what, move.tokens)
    elif decision == SELL:
        sell_from_mines(game, move.tokens)
    elif decision == HOUSE_RULE and move.what == PASS:
        next_house_rule(&game.table)
    elif decision == HOUSE_RULE:
        carry_out_act(game, <Act>move.what, move.tokens, move.bid)
    elif decision == ATTACH:
        attach(&game.table, move.what)
    elif decision == PLACE_TRUST:
        place_trust(game, move.what)
    run_pending(game)
