# A layout with its players: deals games, and plays batches of them without the GIL.

from libc.stdint cimport int64_t

from pgsim.core.play cimport take_seats
from pgsim.core.players.adapting cimport adapt_to_rules
from pgsim.core.rng cimport deal_key
from pgsim.core.rows cimport AuctionRow, Detail, GameRow, RoundRow, SeatRow, note_detail, write_game
from pgsim.core.rulebook cimport MAX_SEATS
from pgsim.core.rules.deck cimport show_back_of_top_card
from pgsim.core.rules.setup cimport deal, lay_deck, lay_table
from pgsim.core.state cimport BUY


def row_formats():
    """The buffer formats of the rows of games, seats, auctions and rounds."""
    cdef GameRow game
    cdef SeatRow seat
    cdef AuctionRow auction
    cdef RoundRow round
    rows = [<GameRow[:1]>&game, <SeatRow[:1]>&seat, <AuctionRow[:1]>&auction, <RoundRow[:1]>&round]
    return [memoryview(row).format for row in rows]


@cython.final
cdef class Seating:
    """`weights` has a dict of parameters, or None for the robot, for each seat of rotation 0.

    The methods take `hosts`: for each such seat, None or (host, the decisions that go to it as bits).
    """

    cdef Layout layout
    cdef Weights weights[MAX_SEATS]
    cdef Mind minds[MAX_SEATS]
    cdef list searches
    cdef int rotations

    def __cinit__(self, Layout layout not None, list weights, list searches, int rotations):
        if not len(weights) == len(searches) == layout.rules.players or not 0 < rotations <= len(weights):
            raise ValueError("one player a seat is needed")
        self.layout, self.searches, self.rotations = layout, searches, rotations
        for seat, parameters in enumerate(weights):
            if parameters is not None:
                self.weights[seat] = parameters
                adapt_to_rules(&self.weights[seat], &layout.rules)
                self.minds[seat].weights = &self.weights[seat]

    cdef list hire(self, Mind* minds, list hosts, stop):
        """Fills in the minds for one call. They last as long as the list that is returned."""
        cdef Counsel counsel
        cdef int searched = 1 << OFFER | 1 << BID | 1 << SCRAP | 1 << BUY | 1 << BUILD
        counsels = []
        for seat in range(self.layout.rules.players):
            minds[seat] = self.minds[seat]
            if hosts[seat] is not None or self.searches[seat]:
                counsel = Counsel()
                counsel.layout, counsel.searches, counsel.stop = self.layout, self.searches[seat], stop
                counsel.host, counsel.hosted = hosts[seat] or (None, 0)
                minds[seat].advised = counsel.hosted | searched * counsel.searches
                minds[seat].adviser, minds[seat].owner = advise, <void*>counsel
                counsels.append(counsel)
        return counsels

    cdef int set_up(self, Sitting* sitting, const Mind* minds, uint64_t seed, int64_t game) noexcept nogil:
        cdef uint64_t key = deal_key(seed, game // self.rotations)
        zone = deal(&sitting.game, &self.layout.rules, self.layout.zones, self.layout.zone_count, key)
        take_seats(sitting, minds, game % self.rotations, key)
        return zone

    def play(
        self, uint64_t seed, int64_t first, list hosts, stop, GameRow[::1] games, SeatRow[::1] seats,
        AuctionRow[::1] auctions=None, RoundRow[::1] rounds=None,
    ):
        """Plays a game for each row of `games`. Returns how many rows of auctions and of rounds it wrote."""
        cdef Mind minds[MAX_SEATS]
        cdef Sitting sitting
        cdef Detail detail
        cdef Py_ssize_t count = games.shape[0], players = self.layout.rules.players, index
        cdef bint detailed = auctions is not None and rounds is not None
        most_rows = count * (players * self.layout.rules.round_limit + 4)
        if first < 0 or seats.shape[0] != count * players or detailed and min(len(auctions), len(rounds)) < most_rows:
            raise ValueError("the rows do not fit")
        counsels = self.hire(minds, hosts, stop)
        sitting.watcher = NULL
        if detailed:
            detail.auction, detail.round = &auctions[0], &rounds[0]
            sitting.watcher, sitting.owner = note_detail, &detail
        with nogil:
            for index in range(count):
                detail.game = first + index
                zone = self.set_up(&sitting, minds, seed, first + index)
                play_on(&sitting)
                if sitting.given_up:
                    break
                write_game(&sitting.game, zone, &games[index], &seats[index * players])
        raise_errors(counsels)
        if not detailed:
            return 0, 0
        return detail.auction - &auctions[0], detail.round - &rounds[0]

    cdef Playthrough new_playthrough(self, Mind* minds, list hosts, stop):
        cdef Playthrough playthrough = Playthrough.__new__(Playthrough)
        playthrough.seating, playthrough.counsels = self, self.hire(minds, hosts, stop)
        return playthrough

    def deal(self, uint64_t seed, uint64_t game, list hosts, stop):
        """The same game that `play` plays, before its first round."""
        cdef Mind minds[MAX_SEATS]
        playthrough = self.new_playthrough(minds, hosts, stop)
        self.set_up(&playthrough.sitting, minds, seed, game)
        return playthrough

    def lay_out(self, list order, uint64_t market, list deck, list reshuffled, int robots, list hosts, stop):
        """A game in the first zone from a given deal, which the caller has checked against the rules."""
        cdef Mind minds[MAX_SEATS]
        cdef int seats[MAX_SEATS]
        playthrough = self.new_playthrough(minds, hosts, stop)
        game = &playthrough.sitting.game
        for place in range(self.layout.rules.players):
            seats[place] = order[place]
        lay_table(game, &self.layout.rules, self.layout.zones, seats)
        lay_deck(game, market)
        if len(deck) != game.table.deck.bottom or len(reshuffled) > CARDS:
            raise ValueError("the deck has the wrong size")
        for place, card in enumerate(deck):
            game.hidden.deck[place] = card
        for place, card in enumerate(reshuffled):
            game.hidden.reshuffled[place] = card
        game.hidden.scripted, game.hidden.reshuffled_count = True, len(reshuffled)
        game.ledger.discarded = game.table.deck.unseen & ~sum(1 << card for card in deck if card < STEP3)
        show_back_of_top_card(game)
        take_seats(&playthrough.sitting, minds, 0, 0)
        game.table.robots = robots
        return playthrough
