"""The one loop of play: ask whoever must decide, and apply the answer."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport has, lowest, without_lowest
from pgsim.core.players.mind cimport Choice, Mind, Notes, forget
from pgsim.core.players.policy cimport firing_by, houses_by, limit_by, offer_by, purchase_by, scrap_by, think
from pgsim.core.rng cimport SEAT_STREAM, keyed
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD
from pgsim.core.rules.auction cimport scrap
from pgsim.core.rules.bidding cimport bid_up_to, highest_bid, rivals_for
from pgsim.core.rules.building cimport build, next_builder
from pgsim.core.rules.bureaucracy cimport fire
from pgsim.core.rules.deck cimport top_card
from pgsim.core.rules.flow cimport PASS, Move, apply, apply_offer, award_if_sold, begin_round, do_chores
from pgsim.core.rules.fuel cimport buy
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.state cimport (
    BID, BUILD, BUY, FIRE, GAME_OVER, NOBODY, OFFER, ROUND_OVER, SCRAP, Decision, Game, Table,
)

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


cdef inline bint ask_adviser(Sitting* sitting, int seat, Decision decision, Choice* choice) noexcept nogil:
    show_top_card(sitting, seat)
    if not sitting.mind[seat].adviser(&sitting.mind[seat], decision, choice):
        sitting.given_up = True
    return not sitting.given_up


cdef inline bint passes_watcher(Sitting* sitting, Move move) noexcept nogil:
    if sitting.watcher != NULL and not sitting.watcher(sitting.owner, &sitting.game, move):
        sitting.given_up = True
        return False
    return True


cdef inline void make_move(Sitting* sitting, Move move) noexcept nogil:
    if passes_watcher(sitting, move):
        apply(&sitting.game, move)


cdef inline int limit_of(Sitting* sitting, int seat) noexcept nogil:
    cdef Choice choice
    cdef const Table* table = &sitting.game.table
    cdef int most = highest_bid(table, seat, table.lot.card)
    if most <= table.lot.price:
        return 0
    if has(sitting.mind[seat].advised, BID):
        return min(choice.move.bid, most) if not sitting.given_up and ask_adviser(sitting, seat, BID, &choice) else 0
    return min(limit_by(&sitting.mind[seat], table.lot.card), most)


cdef inline void hold_bidding(Sitting* sitting, int settled_seat, int settled_limit) noexcept nogil:
    """Each bidder names one limit. `settled_seat`, unless it is NOBODY, has named its own already."""
    cdef int limit[MAX_SEATS]
    table = &sitting.game.table
    cdef int rivals = rivals_for(&table.lot), leader = table.lot.leader, keen = 0, seat
    if table.rules.espionage:
        for seat in range(table.rules.players):
            show_top_card(sitting, seat)
    while rivals:
        seat = lowest(rivals)
        limit[seat] = settled_limit if seat == settled_seat else limit_of(sitting, seat)
        keen |= (limit[seat] > table.lot.price) << seat
        rivals = without_lowest(rivals)
    if leader == settled_seat != NOBODY:
        limit[leader] = settled_limit
    elif leader != NOBODY:
        limit[leader] = limit_of(sitting, leader) if keen else 0
    if sitting.watcher == NULL:
        bid_up_to(table, limit, keen)
        award_if_sold(&sitting.game)
    else:
        bid_one_by_one(sitting, limit)


cdef inline void bid_one_by_one(Sitting* sitting, const int* limit) noexcept nogil:
    table = &sitting.game.table
    card = table.lot.card
    while table.decision == BID and table.lot.card == card and not sitting.given_up:
        make_move(sitting, Move(0 if limit[table.actor] > table.lot.price else <int>PASS, table.lot.price + 1, 0))


cdef inline Move opening_move(const Table* table, int card) noexcept nogil:
    return Move(card, 0 if card == PASS else minimum_bid(table, card), 0)


cdef inline void build_houses(Sitting* sitting, const Choice* choice) noexcept nogil:
    """A promo auction in the middle voids the plan, and the builder is asked again."""
    game = &sitting.game
    for house in range(choice.houses):
        if not passes_watcher(sitting, Move(choice.route.cities[house], 0, 0)):
            return
        build(game, choice.route.cities[house])
        if game.table.decision != BUILD:
            do_chores(game)
            if game.table.decision != BUILD:
                return
    if passes_watcher(sitting, Move(PASS, 0, 0)):
        next_builder(game)


cdef inline void carry_out(Sitting* sitting, Decision decision, int seat, const Choice* choice) noexcept nogil:
    if decision == OFFER:
        make_move(sitting, opening_move(&sitting.game.table, choice.move.what))
    elif decision == BID:
        hold_bidding(sitting, seat, choice.move.bid)
    elif decision == BUILD:
        build_houses(sitting, choice)
    else:
        make_move(sitting, choice.move)
    do_chores(&sitting.game)


cdef inline void any_turn(Sitting* sitting) noexcept nogil:
    cdef Choice choice
    cdef Decision decision = sitting.game.table.decision
    seat = sitting.game.table.actor
    if not has(sitting.mind[seat].advised, decision):
        show_top_card(sitting, seat)
        think(&sitting.mind[seat], decision, &choice)
    elif not ask_adviser(sitting, seat, decision, &choice):
        return
    carry_out(sitting, decision, seat, &choice)


cdef inline void plain_auctions(Sitting* sitting) noexcept nogil:
    game = &sitting.game
    while game.table.decision == OFFER:
        apply_offer(game, opening_move(&game.table, offer_by(&sitting.mind[game.table.actor])))
        if game.table.decision == BID:
            hold_bidding(sitting, NOBODY, 0)
        if game.table.decision == SCRAP:
            move = scrap_by(&sitting.mind[game.table.actor])
            scrap(game, move.what, move.tokens)
        do_chores(game)


cdef inline void plain_turns(Sitting* sitting) noexcept nogil:
    """The rest of a round with no adviser, watcher or spy, up to any unusual decision.

    It is what take_turn comes to, without the dispatch at each turn: 7% fewer instructions for the robot.
    """
    cdef Choice choice
    game = &sitting.game
    plain_auctions(sitting)
    while game.table.decision == BUY:
        move = purchase_by(&sitting.mind[game.table.actor])
        buy(game, move.tokens, move.what)
    do_chores(game)
    while game.table.decision == BUILD:
        houses_by(&sitting.mind[game.table.actor], &choice)
        build_houses(sitting, &choice)
    do_chores(game)
    while game.table.decision == FIRE:
        move = firing_by(&sitting.mind[game.table.actor])
        fire(game, move.what, move.tokens)
    do_chores(game)


cdef inline bint next_round(Sitting* sitting) noexcept nogil:
    cdef const Table* table = &sitting.game.table
    if table.round and not passes_watcher(sitting, Move(PASS, 0, 0)):
        return False
    if table.decision == GAME_OVER or table.round >= table.rules.round_limit:
        return False
    begin_round(&sitting.game)
    return True


cdef inline bint take_turn(Sitting* sitting) noexcept nogil:
    """Moves the game on. False once it is over, given up, or at the round limit."""
    if sitting.game.table.decision == BID:
        hold_bidding(sitting, NOBODY, 0)
    elif sitting.game.table.decision < ROUND_OVER:
        any_turn(sitting)
    elif not next_round(sitting):
        return False
    if sitting.given_up:
        return False
    do_chores(&sitting.game)
    return True


cdef inline void play_on(Sitting* sitting) noexcept nogil:
    cdef bint plain = sitting.watcher == NULL and not sitting.game.table.rules.espionage
    for seat in range(sitting.game.table.rules.players):
        plain &= not sitting.mind[seat].advised
    while take_turn(sitting):
        if plain:
            plain_turns(sitting)
