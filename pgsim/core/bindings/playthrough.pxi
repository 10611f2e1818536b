# One game, stepped from Python: for replay, for records, and for experiments that fork it.

from libc.math cimport NAN
from libc.stdint cimport uint64_t

from pgsim.core.bits cimport count_of
from pgsim.core.play cimport Sitting, copy_sitting, play_on, rekey, show_top_card, take_turn
from pgsim.core.players.mind cimport forget
from pgsim.core.rng cimport FORK_STREAM, keyed
from pgsim.core.rulebook cimport NO_CARD
from pgsim.core.rules.audit cimport audit
from pgsim.core.rules.deck cimport top_card
from pgsim.core.rules.flow cimport apply, award_if_sold, begin_round, do_chores
from pgsim.core.rules.auction cimport offer
from pgsim.core.rules.order cimport first_waiting
from pgsim.core.rules.setup cimport redeal
from pgsim.core.state cimport GAME_OVER, NOBODY, NOTHING, ROUND_OVER, Game

from pgsim.errors import IllegalMove


cdef bint call_observer(void* owner, const Game* game, Move move) noexcept with gil:
    """A Watcher."""
    cdef Playthrough playthrough = <Playthrough>owner
    try:
        playthrough.observer(game.table.decision, game.table.actor, move.what, move.bid, move.tokens)
    except BaseException as error:
        playthrough.error = error
        return False
    return True


cdef bint audit_move(void* owner, const Game* game, Move move) noexcept nogil:
    """A Watcher that checks the position, and the compiled player's move in it."""
    cdef Objection* fault = <Objection*>owner
    fault[0] = audit(game)
    if fault[0] == NULL:
        fault[0] = object_to(&game.table, move)
    return fault[0] == NULL


@cython.final
cdef class Playthrough:
    cdef Sitting sitting
    cdef Seating seating
    cdef list counsels
    cdef object observer
    cdef object error

    def __init__(self):
        raise TypeError("playthroughs come from a Seating")

    @property
    def turn(self):
        """(round, decision, actor)"""
        table = &self.sitting.game.table
        return table.round, table.decision, table.actor

    cdef int check_seat(self, int seat) except -1:
        if not 0 <= seat < self.sitting.game.table.rules.players:
            raise IndexError(f"there is no seat {seat}")
        return 0

    def position(self, int seat):
        self.check_seat(seat)
        show_top_card(&self.sitting, seat)
        mind = &self.sitting.mind[seat]
        return position_of(self.seating.layout, mind, mind.advised and (<Counsel>mind.owner).searches)

    def hidden_deck(self):
        game = &self.sitting.game
        return [game.hidden.deck[ring(place)] for place in range(game.table.deck.top, game.table.deck.bottom)]

    def reshuffled(self):
        """The deck as it lay after the Step 3 card, or None before."""
        hidden = &self.sitting.game.hidden
        if not self.sitting.game.table.step3_drawn:
            return None
        return [hidden.reshuffled[place] for place in range(hidden.reshuffled_count)]

    def copy(self):
        cdef Playthrough copy = Playthrough.__new__(Playthrough)
        copy.seating, copy.counsels = self.seating, self.counsels
        copy_sitting(&copy.sitting, &self.sitting)
        return copy

    def begin_round(self):
        if self.sitting.game.table.decision != ROUND_OVER:
            raise IllegalMove("no round can begin here")
        begin_round(&self.sitting.game)

    def apply(self, int what, int bid, Tokens tokens):
        game = &self.sitting.game
        if game.table.decision in (ROUND_OVER, GAME_OVER):
            raise IllegalMove("nobody has a move to make")
        objection = objection_to(&game.table, Move(what, bid, tokens))
        if objection is not None:
            raise IllegalMove(objection)
        apply(game, Move(what, bid, tokens))
        forget(&self.sitting.notes)

    def play_until(self, int round, int decision, int seat):
        """Lets the players go on to this decision, in this round or later, by this seat or (-1) any."""
        table = &self.sitting.game.table
        cdef bint going = True
        with nogil:
            while going and not waits_for(table, round, decision, seat):
                going = take_turn(&self.sitting)
        raise_errors(self.counsels)
        return going

    def take_turn(self):
        going = take_turn(&self.sitting)
        raise_errors(self.counsels)
        return going

    def observe(self, observer):
        """Plays to the end, and calls `observer(decision, actor, what, bid, tokens)` before each move."""
        self.observer = observer
        self.sitting.watcher, self.sitting.owner = call_observer, <void*>self
        play_on(&self.sitting)
        self.sitting.watcher, self.observer = NULL, None
        raise_errors(self.counsels)
        if self.error is not None:
            raise self.error

    def audit(self):
        """Plays to the end. Returns the first illegal move or broken invariant on the way, or None."""
        cdef Objection fault = NULL
        self.sitting.watcher, self.sitting.owner = audit_move, &fault
        play_on(&self.sitting)
        self.sitting.watcher = NULL
        raise_errors(self.counsels)
        return None if fault == NULL else fault.decode()

    def redeal(self, uint64_t key):
        redeal_for_all(&self.sitting, key)

    def play_out(self, uint64_t key, double[:, ::1] wins):
        """Fills a row of win shares for each playout, each on a deck of its own. NaN if unfinished."""
        cdef Sitting sitting
        cdef Outcome outcome
        cdef int players = self.sitting.game.table.rules.players
        if wins.shape[1] != players:
            raise ValueError("one column a seat is needed")
        with nogil:
            for playout in range(wins.shape[0]):
                copy_sitting(&sitting, &self.sitting)
                redeal_for_all(&sitting, keyed(keyed(key, FORK_STREAM), playout))
                rekey(&sitting, keyed(keyed(key, FORK_STREAM), playout))
                play_on(&sitting)
                if sitting.given_up:
                    break
                score_game(&sitting.game.table, &outcome)
                share = 1.0 / count_of(outcome.winners) if sitting.game.table.decision == GAME_OVER else NAN
                for seat in range(players):
                    wins[playout, seat] = share * has(outcome.winners, seat)
        raise_errors(self.counsels)

    def give_cash(self, int seat, int amount):
        self.check_seat(seat)
        game = &self.sitting.game
        if not 0 <= game.table.company[seat].money + <long long>amount < SOLD_OUT:
            raise IllegalMove("the player's cash would be out of range")
        game.table.company[seat].money += amount
        game.ledger.account[seat].income += amount
        forget(&self.sitting.notes)

    def move_to_place(self, int seat, int place):
        table = &self.sitting.game.table
        self.check_seat(seat)
        self.check_seat(place)
        if table.decision != OFFER:
            raise IllegalMove("the order can only be changed when a plant is to be offered")
        order = [table.order[other] for other in range(table.rules.players) if table.order[other] != seat]
        order.insert(place, seat)
        for place, seat in enumerate(order):
            table.order[place] = seat
        table.actor = first_waiting(table)

    def sell(self, int card, int price):
        """The seat whose turn it is to offer gets a plant on sale at this price, with no bidding."""
        game = &self.sitting.game
        if game.table.decision != OFFER or not (0 < card < STEP3 and has(on_sale(&game.table), card)):
            raise IllegalMove("this plant is not on sale")
        if not 0 <= price <= highest_bid(&game.table, game.table.actor, card):
            raise IllegalMove("the player cannot pay this price for this plant")
        offer(game, card, price)
        game.table.decision = NOTHING
        award_if_sold(game)
        do_chores(game)


cdef bint waits_for(const Table* table, int round, int decision, int seat) noexcept nogil:
    return table.round >= round and <int>table.decision == decision and seat in (NOBODY, table.actor)


cdef void redeal_for_all(Sitting* sitting, uint64_t key) noexcept nogil:
    """Whatever any player knows is kept, the spy's top card too."""
    redeal(&sitting.game, NO_CARD if sitting.game.table.spy == NOBODY else top_card(&sitting.game), key)
