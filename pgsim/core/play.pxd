"""The one loop of play: ask whoever must decide, and apply the answer."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport has, lowest, without_lowest
from pgsim.core.players.mind cimport Choice, Mind, Notes, forget
from pgsim.core.players.policy cimport think
from pgsim.core.rng cimport SEAT_STREAM, keyed
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD
from pgsim.core.rules.bidding cimport highest_bid, rivals_for
from pgsim.core.rules.deck cimport top_card
from pgsim.core.rules.flow cimport PASS, Move, apply, begin_round, settle_bidding
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.state cimport BID, BUILD, BUY, FIRE, GAME_OVER, NOBODY, OFFER, ROUND_OVER, Decision, Game

# Is shown each move before it is made, and each round's end. False gives the game up.
ctypedef bint (*Watcher)(void* owner, const Game* game, Move move) noexcept nogil

# A game with its players. The minds point into it, so it is copied with `copy_sitting`.
cdef struct Sitting:
    Game game
    Mind mind[MAX_SEATS]
    Notes notes
    Watcher watcher  # NULL for none
    void* owner      # the watcher's own
    bint given_up


cdef inline void take_seats(Sitting* sitting, const Mind* minds, int rotation, uint64_t key) noexcept nogil:
    """Seats the minds, moved `rotation` seats clockwise, at a game that has been set up."""
    table = &sitting.game.table
    players = table.rules.players
    for seat in range(players):
        mind = &sitting.mind[seat]
        mind[0] = minds[seat - rotation + players * (seat < rotation)]
        mind.table, mind.notes, mind.seat = table, &sitting.notes, seat
        table.robots |= (mind.weights == NULL) << seat
    rekey(sitting, key)
    forget(&sitting.notes)
    sitting.given_up = False


cdef inline void rekey(Sitting* sitting, uint64_t key) noexcept nogil:
    for seat in range(sitting.game.table.rules.players):
        mind = &sitting.mind[seat]
        mind.key = keyed(keyed(key, SEAT_STREAM + seat), mind.weights.noise_seed if mind.weights else 0)


cdef inline void copy_sitting(Sitting* copy, const Sitting* sitting) noexcept nogil:
    copy[0] = sitting[0]
    for seat in range(MAX_SEATS):
        copy.mind[seat].table, copy.mind[seat].notes = &copy.game.table, &copy.notes


cdef inline void show_top_card(Sitting* sitting, int seat) noexcept nogil:
    sitting.mind[seat].spied = top_card(&sitting.game) if sitting.game.table.spy == seat else <int>NO_CARD


cdef inline bint consult(Sitting* sitting, int seat, Decision decision, Choice* choice) noexcept nogil:
    mind = &sitting.mind[seat]
    show_top_card(sitting, seat)
    if not has(mind.advised, decision):
        think(mind, decision, choice)
    elif not mind.adviser(mind, decision, choice):
        sitting.given_up = True
        return False
    return True


cdef inline bint passes_watcher(Sitting* sitting, Move move) noexcept nogil:
    if sitting.watcher != NULL and not sitting.watcher(sitting.owner, &sitting.game, move):
        sitting.given_up = True
        return False
    return True


cdef inline void make_move(Sitting* sitting, Decision decision, Move move) noexcept nogil:
    if passes_watcher(sitting, move):
        apply(&sitting.game, decision, move)


cdef inline int limit_of(Sitting* sitting, int seat) noexcept nogil:
    cdef Choice choice
    table = &sitting.game.table
    cdef int most = highest_bid(table, seat, table.lot.card)
    if most <= table.lot.price or not consult(sitting, seat, BID, &choice):
        return 0
    return min(choice.move.bid, most)


cdef inline void hold_bidding(Sitting* sitting, int settled_seat, int settled_limit) noexcept nogil:
    """Each bidder names one limit. `settled_seat`, unless it is NOBODY, has named its own already."""
    cdef int limit[MAX_SEATS]
    table = &sitting.game.table
    cdef int rivals = rivals_for(&table.lot), leader = table.lot.leader, best = 0, seat
    while rivals:
        seat = lowest(rivals)
        limit[seat] = settled_limit if seat == settled_seat else limit_of(sitting, seat)
        best = max(best, limit[seat])
        rivals = without_lowest(rivals)
    if leader == settled_seat != NOBODY:
        limit[leader] = settled_limit
    elif leader != NOBODY:
        limit[leader] = limit_of(sitting, leader) if best > table.lot.price else 0
    if sitting.watcher == NULL:
        settle_bidding(&sitting.game, limit)
    else:
        bid_one_by_one(sitting, limit)


cdef inline void bid_one_by_one(Sitting* sitting, const int* limit) noexcept nogil:
    table = &sitting.game.table
    card = table.lot.card
    while table.decision == BID and table.lot.card == card and not sitting.given_up:
        make_move(sitting, BID, Move(0 if limit[table.actor] > table.lot.price else <int>PASS, table.lot.price + 1, 0))


cdef inline void make_offer(Sitting* sitting, int card) noexcept nogil:
    make_move(sitting, OFFER, Move(card, 0 if card == PASS else minimum_bid(&sitting.game.table, card), 0))


cdef inline void build_houses(Sitting* sitting, const Choice* choice) noexcept nogil:
    """A promo auction in the middle voids the plan, and the builder is asked again."""
    for house in range(choice.houses):
        make_move(sitting, BUILD, Move(choice.cities[house], 0, 0))
        if sitting.game.table.decision != BUILD or sitting.given_up:
            return
    make_move(sitting, BUILD, Move(PASS, 0, 0))


cdef inline void simple_turn(Sitting* sitting, Decision decision) noexcept nogil:
    cdef Choice choice
    if consult(sitting, sitting.game.table.actor, decision, &choice):
        make_move(sitting, decision, choice.move)


cdef inline bint take_turn(Sitting* sitting) noexcept nogil:
    """Moves the game on by one turn. False once it is over, given up, or at the round limit."""
    cdef Choice choice
    table = &sitting.game.table
    cdef Decision decision = table.decision
    if decision == OFFER:
        if consult(sitting, table.actor, OFFER, &choice):
            make_offer(sitting, choice.move.what)
    elif decision == BID:
        hold_bidding(sitting, NOBODY, 0)
    elif decision == BUY:
        simple_turn(sitting, BUY)
    elif decision == BUILD:
        if consult(sitting, table.actor, BUILD, &choice):
            build_houses(sitting, &choice)
    elif decision == FIRE:
        simple_turn(sitting, FIRE)
    elif decision == ROUND_OVER or decision == GAME_OVER:
        if table.round and not passes_watcher(sitting, Move(PASS, 0, 0)):
            return False
        if decision == GAME_OVER or table.round >= table.rules.round_limit:
            return False
        begin_round(&sitting.game)
    else:
        simple_turn(sitting, decision)
    return not sitting.given_up


cdef inline void play_on(Sitting* sitting) noexcept nogil:
    while take_turn(sitting):
        pass
