# One game, stepped from Python: for replay, for records, and for experiments that fork it.

from libc.math cimport NAN
from libc.stdint cimport int64_t, uint64_t

from pgsim.core.bits cimport count_of, has
from pgsim.core.play cimport RunningGame, copy_running_game, forget_plans, play_on, rekey, show_top_card, take_turn
from pgsim.core.rng cimport FORK_STREAM, HOUSE_RULE_STREAM, keyed
from pgsim.core.rows cimport AuctionRow, Detail, GameRow, RoundRow, SeatRow, note_detail, write_game
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD, SOLD_OUT, STEP3, RuleEvent
from pgsim.core.rules.auction cimport offer
from pgsim.core.rules.audit cimport audit
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.deck cimport ring, top_card
from pgsim.core.rules.flow cimport PASS, Move, apply, award_if_sold, begin_round, run_pending
from pgsim.core.rules.income cimport earn
from pgsim.core.rules.legal cimport Objection, object_to
from pgsim.core.rules.market cimport on_sale
from pgsim.core.rules.order cimport first_waiting
from pgsim.core.rules.position cimport Position, write_position
from pgsim.core.rules.score cimport Outcome, score_game
from pgsim.core.rules.setup cimport redeal
from pgsim.core.state cimport GAME_OVER, HOUSE_RULE, NOBODY, NOTHING, OFFER, ROUND_OVER, Game, Table
from pgsim.core.tokens cimport Tokens

from pgsim.errors import IllegalMove


cdef bint call_observer(void* owner, const Game* game, Move move) noexcept with gil:
    """A Observer."""
    cdef CompiledGame compiled = <CompiledGame>owner
    try:
        compiled.on_move(game.table.decision, game.table.actor, move.what, move.bid, move.tokens)
    except BaseException as error:
        compiled.error = error
        return False
    return True


cdef void append_event(void* owner, RuleEvent event, int card, int seat, int amount) noexcept with gil:
    """A Listener."""
    (<list>owner).append((event, card, seat, amount))


cdef bint audit_move(void* owner, const Game* game, Move move) noexcept nogil:
    """A Observer that checks the position, and the compiled player's move in it."""
    cdef Objection* fault = <Objection*>owner
    fault[0] = audit(game)
    if fault[0] == NULL:
        fault[0] = object_to(&game.table, move)
    return fault[0] == NULL


@cython.final
cdef class CompiledGame:
    cdef RunningGame running
    cdef Lineup lineup
    cdef list callbacks
    cdef list events
    cdef object on_move
    cdef object error
    cdef Detail detail
    cdef tuple detail_rows  # those that `detail` points into, while a followed game is being written down

    def __init__(self):
        raise TypeError("games come from a Lineup")

    @property
    def turn(self):
        """(round, decision, actor)"""
        table = &self.running.game.table
        return table.round, table.decision, table.actor

    cdef int check_seat(self, int seat) except -1:
        if not 0 <= seat < self.running.game.table.rules.players:
            raise IndexError(f"there is no seat {seat}")
        return 0

    def snapshot(self, int seat):
        self.check_seat(seat)
        show_top_card(&self.running, seat)
        return snapshot_of(self.lineup, &self.running, seat)

    def position(self):
        cdef Position position
        write_position(&self.running.game, &position)
        return position

    def hidden_deck(self):
        game = &self.running.game
        return [game.hidden.deck[ring(place)] for place in range(game.table.deck.top, game.table.deck.bottom)]

    def shuffles(self):
        """The deck as it lay after Step 3's shuffle, or None; then after each of Step 2's so far."""
        table, hidden = &self.running.game.table, &self.running.game.hidden
        decks = [
            [hidden.shuffled[which][place] for place in range(hidden.shuffled_count[which])]
            for which in range(1 + table.step2_shuffles)
        ]
        return [decks[0] if table.step3_drawn and not table.rules.planned_market else None, *decks[1:]]

    def copy(self):
        cdef CompiledGame copy = CompiledGame.__new__(CompiledGame)
        copy_running_game(&copy.running, &self.running)
        copy.lineup, copy.callbacks = self.lineup, forked_callbacks(&copy.running, self.callbacks)
        return copy

    @property
    def house_rule(self):
        """(the rule that has a turn or had the last, its moment)"""
        return self.running.game.table.house_rule, self.running.game.table.moment

    @property
    def house_rule_key(self):
        return self.running.house_rule_key

    def rehearse_house_rule(self, uint64_t key):
        """The rule whose turn it is acts on a copy of the game, so that only its own state moves on."""
        cdef RunningGame running
        if self.running.game.table.decision != HOUSE_RULE:
            raise IllegalMove("it is no house rule's turn")
        copy_running_game(&running, &self.running)
        running.house_rule_key = key
        take_turn(&running)
        raise_errors(self.callbacks)

    def take_events(self):
        """The events since the last call, as (event, card, seat, amount). Nobody listens before the first."""
        taken, self.events = self.events or [], []
        self.running.game.listener, self.running.game.listener_owner = append_event, <void*>self.events
        return taken

    def begin_round(self):
        if self.running.game.table.decision != ROUND_OVER:
            raise IllegalMove("no round can begin here")
        begin_round(&self.running.game)

    def apply(self, int what, int bid, Tokens tokens):
        game = &self.running.game
        if game.table.decision in (ROUND_OVER, GAME_OVER):
            raise IllegalMove("nobody has a move to make")
        objection = objection_to(&game.table, Move(what, bid, tokens))
        if objection is not None:
            raise IllegalMove(objection)
        if self.detail_rows is not None:
            self.check_room()
            note_detail(&self.detail, game, Move(what, bid, tokens))
        apply(game, Move(what, bid, tokens))
        forget_plans(&self.running)
        if self.detail_rows is not None and game.table.decision >= ROUND_OVER:
            note_detail(&self.detail, game, Move(PASS, 0, 0))

    def keep_rows(self, int64_t number, AuctionRow[::1] auctions not None, RoundRow[::1] rounds not None):
        """From here on, the moves that are applied fill these rows, as the game of that number."""
        self.detail_rows = auctions, rounds
        self.detail = Detail(number, &auctions[0], &rounds[0], False, False)

    cdef tuple rows_written(self):
        cdef AuctionRow[::1] auctions = self.detail_rows[0]
        cdef RoundRow[::1] rounds = self.detail_rows[1]
        return self.detail.auction - &auctions[0], self.detail.round - &rounds[0]

    cdef int check_room(self) except -1:
        sales, turns = self.rows_written()
        if sales >= len(self.detail_rows[0]) or turns + MAX_SEATS > len(self.detail_rows[1]):
            raise ValueError("the rows do not fit")
        return 0

    def write_rows(self, GameRow[::1] game not None, SeatRow[::1] seats not None):
        """The game as it stands. Returns how many rows of auctions and of rounds have been kept."""
        if (len(game), len(seats)) != (1, self.running.game.table.rules.players) or self.detail_rows is None:
            raise ValueError("the rows do not fit")
        write_game(&self.running.game, 0, &game[0], &seats[0])
        return self.rows_written()

    def play_until(self, int round, int decision, int seat):
        """Lets the players go on to this decision, in this round or later, by this seat or (-1) any."""
        table = &self.running.game.table
        cdef bint going = True
        with nogil:
            while going and not waits_for(table, round, decision, seat):
                going = take_turn(&self.running)
        raise_errors(self.callbacks)
        return going

    def take_turn(self):
        going = take_turn(&self.running)
        raise_errors(self.callbacks)
        return going

    def observe(self, on_move):
        """Plays to the end, and calls `on_move(decision, actor, what, bid, tokens)` before each move."""
        self.on_move = on_move
        self.running.observer, self.running.owner = call_observer, <void*>self
        play_on(&self.running)
        self.running.observer, self.on_move = NULL, None
        raise_errors(self.callbacks)
        if self.error is not None:
            raise self.error

    def audit(self):
        """Plays to the end. Returns the first illegal move or broken invariant on the way, or None."""
        cdef Objection fault = NULL
        self.running.observer, self.running.owner = audit_move, &fault
        play_on(&self.running)
        self.running.observer = NULL
        raise_errors(self.callbacks)
        return None if fault == NULL else fault.decode()

    def redeal(self, uint64_t key):
        redeal_for_all(&self.running, key)
        self.running.house_rule_key = keyed(key, HOUSE_RULE_STREAM)

    def play_out(self, uint64_t key, double[:, ::1] wins):
        """Fills a row of win shares for each playout, each on a deck of its own. NaN if unfinished."""
        cdef RunningGame running
        cdef Outcome outcome
        cdef int players = self.running.game.table.rules.players
        callbacks = self.callbacks
        if wins.shape[1] != players:
            raise ValueError("one column a seat is needed")
        with nogil:
            for playout in range(wins.shape[0]):
                copy_running_game(&running, &self.running)
                if running.game.table.house_rules_act:
                    with gil:
                        callbacks = forked_callbacks(&running, self.callbacks)
                redeal_for_all(&running, keyed(keyed(key, FORK_STREAM), playout))
                rekey(&running, keyed(keyed(key, FORK_STREAM), playout))
                play_on(&running)
                if running.given_up:
                    break
                score_game(&running.game.table, &outcome)
                share = 1.0 / count_of(outcome.winners) if running.game.table.decision == GAME_OVER else NAN
                for seat in range(players):
                    wins[playout, seat] = share * has(outcome.winners, seat)
        raise_errors(callbacks)

    def give_cash(self, int seat, int amount):
        self.check_seat(seat)
        game = &self.running.game
        if not 0 <= game.table.company[seat].money + <long long>amount < SOLD_OUT:
            raise IllegalMove("the player's cash would be out of range")
        earn(game, seat, amount)
        forget_plans(&self.running)

    def move_to_place(self, int seat, int place):
        table = &self.running.game.table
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
        game = &self.running.game
        if game.table.decision != OFFER or not (0 < card < STEP3 and has(on_sale(&game.table), card)):
            raise IllegalMove("this plant is not on sale")
        if not 0 <= price <= highest_bid(&game.table, game.table.actor, card):
            raise IllegalMove("the player cannot pay this price for this plant")
        offer(game, card, price)
        game.table.decision = NOTHING
        award_if_sold(game)
        run_pending(game)


cdef bint waits_for(const Table* table, int round, int decision, int seat) noexcept nogil:
    return table.round >= round and <int>table.decision == decision and seat in (NOBODY, table.actor)


cdef void redeal_for_all(RunningGame* running, uint64_t key) noexcept nogil:
    """Whatever any player knows is kept, the spy's top card too."""
    redeal(&running.game, NO_CARD if running.game.table.spy == NOBODY else top_card(&running.game), key)
