# A setup with its players: deals games, and plays batches of them without the GIL.

from libc.stdint cimport int64_t, uint64_t

from pgsim.core.play cimport RunningGame, play_on, take_seats
from pgsim.core.players.interface cimport Agent
from pgsim.core.rng cimport deal_key
from pgsim.core.rows cimport AuctionRow, Detail, GameRow, RoundRow, SeatRow, note_detail, write_game
from pgsim.core.rulebook cimport CARDS, MAX_SEATS, Setup
from pgsim.core.rules.deck cimport plants_in_deck, show_back_of_top_card
from pgsim.core.rules.position cimport Position, lay_position
from pgsim.core.rules.setup cimport deal, lay_deck, lay_table
from pgsim.core.state cimport SHUFFLES


def row_formats():
    """The buffer formats of the rows of games, seats, auctions and rounds."""
    cdef GameRow game
    cdef SeatRow seat
    cdef AuctionRow auction
    cdef RoundRow round
    rows = [<GameRow[:1]>&game, <SeatRow[:1]>&seat, <AuctionRow[:1]>&auction, <RoundRow[:1]>&round]
    return [memoryview(row).format for row in rows]


@cython.final
cdef class Lineup:
    """`players` has a CompiledPlayer for each seat of rotation 0.

    The methods take `hosts`: for each such seat, None or (host, the decisions that go to it as bits).
    Where there are house rules, their host follows.
    """

    cdef CompiledSetup compiled
    cdef const Setup* setup
    cdef list players
    cdef int rotations

    def __cinit__(self, CompiledSetup compiled not None, list players, int rotations):
        if len(players) != compiled.setup.rules.players or not 0 < rotations <= len(players):
            raise ValueError("one player a seat is needed")
        self.compiled, self.setup, self.players, self.rotations = compiled, &compiled.setup, players, rotations

    cdef list make_agents(self, RunningGame* running, Agent* agents, list hosts, stop):
        """Fills in the agents for one call, and brings in the house rules. They last as long as the list returned."""
        cdef PythonCallback callback
        callbacks = []
        for seat in range(self.setup.rules.players):
            agent = &agents[seat]
            agent[0] = (<CompiledPlayer?>self.players[seat]).agent
            if hosts[seat] is not None or agent.calls_back:
                callback = PythonCallback()
                callback.lineup, callback.stop = self, stop
                callback.host, agent.hosted = hosts[seat] or (None, 0)
                agent.calls_back |= agent.hosted
                agent.callback, agent.owner, agent.inlined = call_python, <void*>callback, False
                callbacks.append(callback)
        if self.setup.rules.has_house_rules:
            callback = HouseRuleCallback()
            callback.lineup, callback.host = self, hosts[self.setup.rules.players]
            callbacks.append(callback)
        return with_house_rules(running, callbacks)

    cdef int set_up(self, RunningGame* running, const Agent* agents, uint64_t seed, int64_t game) noexcept nogil:
        cdef uint64_t key = deal_key(seed, game // self.rotations)
        zone = deal(&running.game, self.setup, key)
        take_seats(running, agents, game % self.rotations, key)
        return zone

    def play(
        self, uint64_t seed, int64_t first, list hosts, stop, GameRow[::1] games, SeatRow[::1] seats,
        AuctionRow[::1] auctions=None, RoundRow[::1] rounds=None,
    ):
        """Plays a game for each row of `games`. Returns how many rows of auctions and of rounds it wrote."""
        cdef Agent agents[MAX_SEATS]
        cdef RunningGame running
        cdef Detail detail
        cdef Py_ssize_t count = games.shape[0], players = self.setup.rules.players, index
        cdef bint detailed = auctions is not None and rounds is not None
        most_rows = count * (players * self.setup.rules.round_limit + 4)
        if first < 0 or seats.shape[0] != count * players or detailed and min(len(auctions), len(rounds)) < most_rows:
            raise ValueError("the rows do not fit")
        callbacks = self.make_agents(&running, agents, hosts, stop)
        running.observer = NULL
        if detailed:
            detail.auction, detail.round = &auctions[0], &rounds[0]
            detail.noted_prices = detail.counted_fuel = False
            running.observer, running.owner = note_detail, &detail
        with nogil:
            for index in range(count):
                detail.game = first + index
                zone = self.set_up(&running, agents, seed, first + index)
                play_on(&running)
                if running.given_up:
                    break
                write_game(&running.game, zone, &games[index], &seats[index * players])
        raise_errors(callbacks)
        if not detailed:
            return 0, 0
        return detail.auction - &auctions[0], detail.round - &rounds[0]

    cdef CompiledGame new_game(self, Agent* agents, list hosts, stop):
        cdef CompiledGame compiled = CompiledGame.__new__(CompiledGame)
        compiled.lineup, compiled.callbacks = self, self.make_agents(&compiled.running, agents, hosts, stop)
        return compiled

    def deal(self, uint64_t seed, uint64_t game, list hosts, stop):
        """The same game that `play` plays, before its first round."""
        cdef Agent agents[MAX_SEATS]
        compiled = self.new_game(agents, hosts, stop)
        self.set_up(&compiled.running, agents, seed, game)
        return compiled

    def lay_out(self, list order, uint64_t market, list deck, list shuffles, int robots, list hosts, stop):
        """A game in the first zone from a given deal, which the caller has checked against the rules.

        `shuffles` has the deck, or its top, after Step 3's shuffle and then after each of Step 2's.
        """
        cdef Agent agents[MAX_SEATS]
        cdef int seats[MAX_SEATS]
        compiled = self.new_game(agents, hosts, stop)
        game = &compiled.running.game
        for place in range(self.setup.rules.players):
            seats[place] = order[place]
        lay_table(game, self.setup, 0, seats)
        lay_deck(game, market)
        if len(deck) != game.table.deck.bottom or len(shuffles) > SHUFFLES or max(map(len, shuffles)) > CARDS:
            raise ValueError("the deck has the wrong size")
        for place, card in enumerate(deck):
            game.hidden.deck[place] = card
        for which, cards in enumerate(shuffles):
            game.hidden.shuffled_count[which] = len(cards)
            for place, card in enumerate(cards):
                game.hidden.shuffled[which][place] = card
        game.hidden.scripted = True
        game.ledger.discarded = game.table.deck.unseen & ~plants_in_deck(game)
        show_back_of_top_card(game)
        take_seats(&compiled.running, agents, 0, 0)
        game.table.robots = robots
        return compiled

    def lay_out_position(self, Position position, uint64_t gone, uint64_t key, list hosts, stop):
        """A game in the first zone from a position that the caller has checked. The plants `gone` were seen to go."""
        cdef Agent agents[MAX_SEATS]
        compiled = self.new_game(agents, hosts, stop)
        game = &compiled.running.game
        lay_position(game, self.setup, &position, key)
        game.ledger.discarded |= gone
        game.ledger.step2_round = position.step > 1 or position.ban_lifted
        take_seats(&compiled.running, agents, 0, key)
        return compiled
