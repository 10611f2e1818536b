"""Phase 2: the auction of plants."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, has, lowest
from pgsim.core.events cimport announce, emit
from pgsim.core.rulebook cimport (
    DISCOUNT_SOLD, DISCOUNT_UNSOLD, FIFTH_ECO_ON_SALE, FIRST_PASS_REMOVAL, MAX_NUMBER, NO_CARD, NUCLEAR_PHASE_OUT,
    STEP3, Rules,
)
from pgsim.core.rules.bidding cimport next_bidder
from pgsim.core.rules.market cimport (
    future_plants, leave_market, minimum_bid, on_sale, replace_lowest, replace_taken_plant, shuffle_for_step2,
)
from pgsim.core.rules.order cimport first_waiting, pass_espionage, place_of
from pgsim.core.rules.rack cimport add_plant, install, must_scrap_for
from pgsim.core.rules.steps cimport bury_step2_card, shrink_market
from pgsim.core.state cimport (
    BEGIN_STEP2, BEGIN_STEP3, CLOSE_AUCTION_PHASE, NEXT_OFFER, NOTHING, OFFER, OPEN_FUEL_PHASE, REPLACE_UNSOLD, SCRAP,
    TRUST_TAKES_PLANT, Game, Lot, Table, ask, may_go_nuclear, schedule, schedule_times,
)
from pgsim.core.tokens cimport Tokens


cdef inline void open_auction_phase(Game* game) noexcept nogil:
    table = &game.table
    table.plant_sold = False
    table.trust_waits, table.pass_removes = table.rules.trust, table.rules.first_pass_removes
    if table.rules.discount_token and table.market:
        table.discounted = lowest(table.market)
        table.discounted_bid = discounted_bid(table.rules, table.rules.plant[table.discounted].number)
    next_offer(game)


cdef inline int discounted_bid(const Rules* rules, int number) noexcept nogil:
    cdef int share = (rules.discount_share * number + 99) // 100  # rounded up
    return min(max(rules.discount_minimum, share), number)


cdef inline void next_offer(Game* game) noexcept nogil:
    table = &game.table
    if table.waiting and on_sale(table):
        ask(table, first_waiting(table), OFFER)
    else:
        remove_unsold(game)


cdef inline uint64_t allowed_plants(const Table* table, int seat) noexcept nogil:
    """The plants that this seat could offer if they were on sale."""
    cdef int money = table.company[seat].money
    cdef uint64_t plants = table.rules.priced_within[min(money, <int>MAX_NUMBER)]
    plants |= <uint64_t>(money >= table.discounted_bid) << table.discounted
    if not may_go_nuclear(table, seat):
        plants &= ~table.rules.nuclear_plants
    return plants


cdef inline uint64_t within_means(const Table* table, int seat) noexcept nogil:
    return allowed_plants(table, seat) & on_sale(table)


cdef inline void end_offer_turn(Game* game) noexcept nogil:
    schedule(game, NEXT_OFFER)
    if game.table.trust_waits:
        game.table.trust_waits = False
        schedule(game, TRUST_TAKES_PLANT)


cdef inline void pass_offer(Game* game) noexcept nogil:
    game.table.waiting &= ~(1 << game.table.actor)
    game.table.decision = NOTHING
    end_offer_turn(game)
    if game.table.pass_removes:
        game.table.pass_removes = False
        replace_lowest(game, FIRST_PASS_REMOVAL)


cdef inline void offer(Game* game, int card, int bid) noexcept nogil:
    table = &game.table
    table.lot = Lot(card, minimum_bid(table, card), bid, table.actor, table.actor, table.waiting)
    end_offer_turn(game)
    next_bidder(table, table.actor)


cdef inline void award_plant(Game* game) noexcept nogil:
    table = &game.table
    cdef int buyer = table.lot.leader, card = table.lot.card
    note_sale(game, buyer, card)
    table.company[buyer].money -= table.lot.price
    table.waiting &= ~(1 << buyer)
    table.plant_sold = True
    if card == table.rules.phase_out_plant:
        table.uranium_ended = True
        announce(game, NUCLEAR_PHASE_OUT, card)
    if buyer == table.spy:
        pass_espionage(table, place_of(table, buyer))
    leave_market(table, card)
    if must_scrap_for(table, buyer, card):
        ask(table, buyer, SCRAP)
    else:
        add_plant(table, &table.company[buyer], card)
        replace_taken_plant(game)


cdef inline void note_sale(Game* game, int buyer, int card) noexcept nogil:
    table = &game.table
    account = &game.ledger.account[buyer]
    if not account.plants_bought:
        account.first_plant = card
    account.plants_bought += 1
    account.spent_plants += table.lot.price
    game.ledger.overbid += table.lot.price - table.rules.plant[card].number
    if card == table.discounted:
        emit(game, DISCOUNT_SOLD, card, buyer, 1)
    if table.rules.sold_in_fifth_place and table.step < 3 and has(future_plants(table), card):
        emit(game, FIFTH_ECO_ON_SALE, card, buyer, 1)


cdef inline void scrap(Game* game, int slot, Tokens given_up) noexcept nogil:
    table = &game.table
    company = &table.company[table.actor]
    game.ledger.discarded |= bit(company.plant[slot])
    install(table, company, slot, table.lot.card)
    company.stock -= given_up
    table.supply += given_up
    table.decision = NOTHING
    replace_taken_plant(game)


cdef inline void remove_unsold(Game* game) noexcept nogil:
    table = &game.table
    schedule(game, CLOSE_AUCTION_PHASE)
    if not table.rules.discount_removal:
        table.discounted = NO_CARD
    table.discount_unsold = table.discounted != NO_CARD
    cdef int unsold = 0 if table.plant_sold else table.rules.unsold_count * table.rules.unsold_removal
    schedule_times(game, REPLACE_UNSOLD, unsold - table.discount_unsold)
    if table.discount_unsold:
        replace_lowest(game, DISCOUNT_UNSOLD)


cdef inline void close_auction_phase(Game* game) noexcept nogil:
    table = &game.table
    if not has(table.market, STEP3):
        schedule(game, OPEN_FUEL_PHASE)
    elif table.step3_drawn:
        schedule(game, OPEN_FUEL_PHASE)
        schedule(game, BEGIN_STEP3)
        shrink_market(game)
    else:
        schedule(game, CLOSE_AUCTION_PHASE)  # Step 2's draws may bring the card again
        schedule(game, BEGIN_STEP2)
        shuffle_for_step2(game)
        bury_step2_card(game)
