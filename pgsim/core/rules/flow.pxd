"""The one way to move a game on: apply a move, then run the pending actions up to the next decision."""

from pgsim.core.rulebook cimport FLUX_REMOVAL, STEP3
from pgsim.core.rules.auction cimport (
    award_plant, close_auction_phase, next_offer, offer, open_auction_phase, pass_offer, scrap,
)
from pgsim.core.rules.bidding cimport drop_out, raise_bid
from pgsim.core.rules.building cimport build, next_builder, open_building_phase
from pgsim.core.rules.bureaucracy cimport close_round, fire, open_bureaucracy, open_firing
from pgsim.core.rules.fuel cimport buy, open_fuel_phase
from pgsim.core.rules.market cimport (
    bury_highest, cull, draw, drop_step3_card, minimum_bid, replace_lowest, shrink_market,
)
from pgsim.core.rules.order cimport pass_espionage, sort_players
from pgsim.core.rules.promos cimport attach, award_promo
from pgsim.core.rules.trust cimport next_trust_house, place_trust, trust_takes_plant
from pgsim.core.state cimport (
    ATTACH, BID, BUILD, BUY, FIRE, NOTHING, OFFER, PLACE_TRUST, SCRAP, Decision, Game, Lot, PendingAction, Table,
    ask,
)
from pgsim.core.tokens cimport Tokens

cdef enum:
    PASS = -1

# The answer to whatever decision the game waits for.
cdef struct Move:
    int what       # a card (OFFER), a city (PLACE_TRUST, BUILD), a slot (SCRAP, ATTACH),
    #                a set of slots (FIRE) or a Side (BUY); or PASS (OFFER, BID, BUILD)
    int bid        # OFFER, BID
    Tokens tokens  # SCRAP, BUY, FIRE


cdef inline void run_action(Game* game, PendingAction action) noexcept nogil:
    if action == PendingAction.DRAW:
        draw(game)
    elif action == PendingAction.CULL:
        cull(game)
    elif action == PendingAction.REPLACE_FOR_FLUX:
        replace_lowest(game, FLUX_REMOVAL)
    elif action == PendingAction.SHRINK_MARKET:
        shrink_market(game)
    elif action == PendingAction.DROP_STEP3_CARD:
        drop_step3_card(game)
    elif action == PendingAction.OPEN_AUCTION_PHASE:
        open_auction_phase(game)
    elif action == PendingAction.TRUST_TAKES_PLANT:
        trust_takes_plant(game)
    elif action == PendingAction.NEXT_OFFER:
        next_offer(game)
    elif action == PendingAction.CLOSE_AUCTION_PHASE:
        close_auction_phase(game)
    elif action == PendingAction.OPEN_FUEL_PHASE:
        open_fuel_phase(game)
    elif action == PendingAction.OPEN_BUILDING_PHASE:
        open_building_phase(game)
    elif action == PendingAction.RESUME_BUILDING:
        ask(&game.table, game.table.builder, BUILD)
    elif action == PendingAction.OPEN_BUREAUCRACY:
        open_bureaucracy(game)
    elif action == PendingAction.OPEN_FIRING:
        open_firing(game)
    elif action == PendingAction.BURY_HIGHEST:
        bury_highest(game)
    elif action == PendingAction.CLOSE_ROUND:
        close_round(game)


cdef inline void run_pending(Game* game) noexcept nogil:
    while game.table.decision == NOTHING:
        game.table.pending_count -= 1
        run_action(game, <PendingAction>game.table.pending[game.table.pending_count])


cdef inline void begin_round(Game* game) noexcept nogil:
    """Phase 1, and on to the round's first decision."""
    table = &game.table
    leader = table.order[0]
    table.round += 1
    table.decision = NOTHING
    if table.round > 1:
        sort_players(table)
    game.ledger.lead_changes += table.round > 2 and table.order[0] != leader
    if table.round == 2 and table.rules.espionage:
        pass_espionage(table, 0)
    if table.round == 1 and table.rules.trust:
        next_trust_house(game)
    else:
        open_auction_phase(game)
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
    elif decision == ATTACH:
        attach(&game.table, move.what)
    elif decision == PLACE_TRUST:
        place_trust(game, move.what)
    run_pending(game)
