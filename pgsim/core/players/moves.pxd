"""The whole-turn moves that a player of any kind may weigh."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport lowest, without_lowest
from pgsim.core.players.common.shopping cimport can_buy, fuel_to_burn, shopping_list
from pgsim.core.players.interface cimport Choice
from pgsim.core.rulebook cimport NO_CARD, SOUTH
from pgsim.core.rules.auction cimport within_means
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.rack cimport MAX_SUBSETS, fuelled_capacity, least_to_give_up, list_subsets
from pgsim.core.rules.shop cimport Shop, enter_shop
from pgsim.core.state cimport BID, BUILD, OFFER, SCRAP, Company, Decision, Table
from pgsim.core.tokens cimport POWER, Tokens, amount, covers

cdef enum:
    MAX_MOVES = 40

cdef struct MoveList:
    int count
    Choice choice[MAX_MOVES]

# The best few moves that a player has weighed, the best first.
cdef struct Shortlist:
    MoveList moves
    int room
    int score[MAX_MOVES]


cdef inline void add_to_shortlist(Shortlist* shortlist, const Choice* choice, int score) noexcept nogil:
    """A move whose score is listed already is taken for the same move. The room must be less than MAX_MOVES."""
    cdef int place = shortlist.moves.count
    for listed in range(place):
        if shortlist.score[listed] == score:
            return
    while place and score > shortlist.score[place - 1]:
        shortlist.moves.choice[place] = shortlist.moves.choice[place - 1]
        shortlist.score[place] = shortlist.score[place - 1]
        place -= 1
    shortlist.moves.choice[place], shortlist.score[place] = choice[0], score
    shortlist.moves.count = min(shortlist.moves.count + 1, shortlist.room)


cdef inline void add_move(MoveList* moves, Move move) noexcept nogil:
    """Unless it is listed already, or the list is full."""
    for i in range(moves.count):
        listed = moves.choice[i].move
        if listed.what == move.what and listed.bid == move.bid and listed.tokens == move.tokens:
            return
    if moves.count < MAX_MOVES:
        moves.choice[moves.count].move = move
        moves.count += 1


cdef inline void add_offers(const Table* table, int seat, MoveList* moves) noexcept nogil:
    cdef uint64_t plants = within_means(table, seat)
    if table.round > 1:
        add_move(moves, Move(PASS, 0, 0))
    while plants:
        add_move(moves, Move(lowest(plants), 0, 0))
        plants = without_lowest(plants)


cdef inline void add_scraps(const Table* table, int seat, MoveList* moves) noexcept nogil:
    for slot in range(table.rules.plant_limit):
        add_move(moves, Move(slot, 0, least_to_give_up(table, &table.company[seat], slot)))


cdef inline void add_baskets(const Table* table, int seat, int least_power, MoveList* moves) noexcept nogil:
    """The cheapest fuel for each set of plants that powers at least so much, in each market. The largest first."""
    cdef Tokens load[MAX_SUBSETS]
    cdef Shop shop[2]
    cdef const Company* company = &table.company[seat]
    for side in range(table.rules.sides):
        enter_shop(table, seat, side, &shop[side])
    for subset in range(list_subsets(table, company, load) - 1, -1, -1):
        for side in range(table.rules.sides if amount(load[subset], POWER) >= least_power else 0):
            basket = shopping_list(&shop[side], company.stock, load[subset])
            if can_buy(company, &shop[side], basket):
                add_move(moves, Move(side if basket else <int>SOUTH, 0, basket))


cdef inline void add_firings(const Table* table, int seat, int dark, MoveList* moves) noexcept nogil:
    """Each set of plants that leaves at most so many more cities dark than it must, with either fuel in its hybrids."""
    cdef Tokens load[MAX_SUBSETS]
    cdef const Company* company = &table.company[seat]
    cdef int least = min(fuelled_capacity(table, company), company.cities) - dark * (not table.rules.must_power)
    cdef int empty = 0
    for slot in range(table.rules.plant_limit):
        empty |= (company.plant[slot] == NO_CARD) << slot
    for subset in range(list_subsets(table, company, load) - 1, -1, -1):
        if subset & empty == empty and amount(load[subset], POWER) >= least and covers(company.stock, load[subset]):
            for first in range(2):
                add_move(moves, Move(subset, 0, fuel_to_burn(company.stock, load[subset], first)))


cdef inline void add_sales(const Table* table, int seat, MoveList* moves) noexcept nogil:
    """From all its mines, and then from fewer and fewer, the lowest going first."""
    cdef uint64_t mines = table.company[seat].mines
    while mines:
        add_move(moves, Move(0, 0, mines))
        mines = without_lowest(mines)
    add_move(moves, Move(0, 0, 0))


cdef inline void add_limits(const Table* table, int seat, MoveList* moves) noexcept nogil:
    """Dropping out, and limits around the first one listed."""
    cdef int price = table.lot.price, most = highest_bid(table, seat, table.lot.card)
    cdef int usual = max(min(moves.choice[0].move.bid, most), price), step = 2 + price // 10
    moves.choice[0].move.bid = usual
    add_move(moves, Move(0, price, 0))
    add_move(moves, Move(0, max(usual - step, price), 0))
    add_move(moves, Move(0, min(usual + step, most), 0))
    add_move(moves, Move(0, min(usual + 3 * step, most), 0))


cdef inline void add_house_counts(MoveList* moves) noexcept nogil:
    """Up to two houses more or fewer than the first choice listed, and its whole route."""
    cdef int usual = moves.choice[0].houses, most = moves.choice[0].route.count
    for houses in range(max(usual - 2, 0), most + 1):
        if houses != usual and (houses <= usual + 2 or houses == most):
            moves.choice[moves.count] = moves.choice[0]
            moves.choice[moves.count].houses = houses
            moves.count += 1


cdef inline void add_alternatives(const Table* table, int seat, Decision decision, MoveList* moves) noexcept nogil:
    """To a list that holds a player's own choice."""
    if decision == OFFER:
        add_offers(table, seat, moves)
    elif decision == BID:
        add_limits(table, seat, moves)
    elif decision == SCRAP:
        add_scraps(table, seat, moves)
    elif decision == BUILD:
        add_house_counts(moves)
