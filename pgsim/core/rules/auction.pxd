"""Phase 2: the auction of plants."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, has, lowest
from pgsim.core.rulebook cimport MAX_NUMBER, NO_CARD, STEP3
from pgsim.core.rules.bidding cimport next_bidder
from pgsim.core.rules.market cimport (
    beyond_fourth, draw, leave_market, minimum_bid, on_sale, replace_lowest, shrink_market,
)
from pgsim.core.rules.order cimport first_waiting, pass_espionage, place_of
from pgsim.core.rules.rack cimport install
from pgsim.core.state cimport (
    AUCTION, CLOSE_AUCTION_PHASE, FIRED_DISCOUNT_SOLD, FIRED_DISCOUNT_UNSOLD, FIRED_FIFTH_ECO,
    FIRED_NUCLEAR_PHASE_OUT, FIRED_UNSOLD_REMOVAL, NEXT_OFFER, NOTHING, OFFER, OPEN_FUEL_PHASE, SCRAP,
    TRUST_TAKES_PLANT, Game, Lot, Table, all_seats, ask, later, may_go_nuclear,
)
from pgsim.core.tokens cimport Tokens


cdef inline void open_auction_phase(Game* game) noexcept nogil:
    table = &game.table
    table.phase = AUCTION
    table.waiting = all_seats(table)
    table.plant_sold = False
    table.trust_waits = table.rules.trust
    if table.rules.discount_token and table.market:
        table.discounted = lowest(table.market)
    next_offer(game)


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
    plants |= <uint64_t>(money > 0) << table.discounted
    if not may_go_nuclear(table, seat):
        plants &= ~table.rules.nuclear_plants
    return plants


cdef inline uint64_t within_means(const Table* table, int seat) noexcept nogil:
    return allowed_plants(table, seat) & on_sale(table)


cdef inline void end_offer_turn(Game* game) noexcept nogil:
    later(game, NEXT_OFFER)
    if game.table.trust_waits:
        game.table.trust_waits = False
        later(game, TRUST_TAKES_PLANT)


cdef inline void pass_offer(Game* game) noexcept nogil:
    game.table.waiting &= ~(1 << game.table.actor)
    game.table.decision = NOTHING
    end_offer_turn(game)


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
        game.ledger.fired[<int>FIRED_NUCLEAR_PHASE_OUT] += 1
    if buyer == table.spy:
        pass_espionage(table, place_of(table, buyer))
    leave_market(table, card)
    if table.company[buyer].plant[0] == NO_CARD:
        install(table, &table.company[buyer], 0, card)
        draw(game)
    else:
        ask(table, buyer, SCRAP)


cdef inline void note_sale(Game* game, int buyer, int card) noexcept nogil:
    table = &game.table
    account = &game.ledger.account[buyer]
    if not account.plants_bought:
        account.first_plant = card
    account.plants_bought += 1
    account.spent_plants += table.lot.price
    game.ledger.overbid += table.lot.price - table.rules.plant[card].number
    game.ledger.fired[<int>FIRED_DISCOUNT_SOLD] += card == table.discounted
    if table.rules.sold_in_fifth_place and table.step < 3:
        game.ledger.fired[<int>FIRED_FIFTH_ECO] += has(beyond_fourth(table.market), card)


cdef inline void scrap(Game* game, int slot, Tokens given_up) noexcept nogil:
    table = &game.table
    company = &table.company[table.actor]
    game.ledger.discarded |= bit(company.plant[slot])
    install(table, company, slot, table.lot.card)
    company.stock -= given_up
    table.supply += given_up
    table.decision = NOTHING
    draw(game)


cdef inline void remove_unsold(Game* game) noexcept nogil:
    table = &game.table
    later(game, CLOSE_AUCTION_PHASE)
    table.discount_unsold = table.discounted != NO_CARD
    if table.discount_unsold:
        game.ledger.fired[<int>FIRED_DISCOUNT_UNSOLD] += 1
        replace_lowest(game)
    elif table.rules.unsold_removal and not table.plant_sold:
        game.ledger.fired[<int>FIRED_UNSOLD_REMOVAL] += on_sale(table) != 0
        replace_lowest(game)


cdef inline void close_auction_phase(Game* game) noexcept nogil:
    later(game, OPEN_FUEL_PHASE)
    if has(game.table.market, STEP3):
        shrink_market(game)
