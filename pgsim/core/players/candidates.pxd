"""The choices that search compares at a decision. The first is always the heuristic's own."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, lowest, without_lowest
from pgsim.core.lanes cimport LANES
from pgsim.core.players.building cimport build_from
from pgsim.core.players.buying cimport fuel_for_now
from pgsim.core.players.mind cimport Choice, Mind
from pgsim.core.players.policy cimport think
from pgsim.core.players.siting cimport best_rated, rate_starts
from pgsim.core.players.stocking cimport Purchase, add_token
from pgsim.core.rulebook cimport SOLD_OUT
from pgsim.core.rules.auction cimport within_means
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.board cimport empty_cities
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.rack cimport least_to_give_up
from pgsim.core.rules.shop cimport Shop, bill
from pgsim.core.state cimport BID, BUILD, BUY, OFFER, SCRAP, Decision, Table
from pgsim.core.tokens cimport FUELS

cdef enum:
    MAX_CANDIDATES = 12
    OTHER_STARTS = 3

cdef struct Candidates:
    int count
    Choice choice[MAX_CANDIDATES]


cdef inline void add_move(Candidates* candidates, Move move) noexcept nogil:
    for i in range(candidates.count):
        listed = candidates.choice[i].move
        if listed.what == move.what and listed.bid == move.bid and listed.tokens == move.tokens:
            return
    if candidates.count < MAX_CANDIDATES:
        candidates.choice[candidates.count].move = move
        candidates.count += 1


cdef inline void add_offers(const Mind* mind, Candidates* candidates) noexcept nogil:
    cdef uint64_t plants = within_means(mind.table, mind.seat)
    if mind.table.round > 1:
        add_move(candidates, Move(PASS, 0, 0))
    while plants:
        add_move(candidates, Move(lowest(plants), 0, 0))
        plants = without_lowest(plants)


cdef inline void add_limits(const Mind* mind, Candidates* candidates) noexcept nogil:
    """Dropping out, and limits around the heuristic's."""
    cdef int price = mind.table.lot.price, most = highest_bid(mind.table, mind.seat, mind.table.lot.card)
    cdef int usual = max(min(candidates.choice[0].move.bid, most), price), step = 2 + price // 10
    candidates.choice[0].move.bid = usual
    add_move(candidates, Move(0, price, 0))
    add_move(candidates, Move(0, max(usual - step, price), 0))
    add_move(candidates, Move(0, min(usual + step, most), 0))
    add_move(candidates, Move(0, min(usual + 3 * step, most), 0))


cdef inline void add_purchases(const Mind* mind, Candidates* candidates) noexcept nogil:
    """Just this round's fuel, fuel as if the game were ending, and a full store of each fuel."""
    cdef Shop shop
    cdef Purchase last = fuel_for_now(mind, True, &shop), plain = fuel_for_now(mind, False, &shop), full
    add_move(candidates, Move(plain.side, 0, plain.basket))
    add_move(candidates, Move(last.side, 0, last.basket))
    for fuel in range(FUELS):
        full = plain
        full.spare = mind.table.company[mind.seat].money - bill(&shop, plain.basket)
        while add_token(mind, &shop, &full, fuel, SOLD_OUT):
            pass
        add_move(candidates, Move(plain.side, 0, full.basket))


cdef inline void add_house_counts(Candidates* candidates) noexcept nogil:
    """Up to two houses more or fewer than the heuristic builds, and its whole route."""
    cdef int usual = candidates.choice[0].houses, most = candidates.choice[0].route.count
    for houses in range(max(usual - 2, 0), most + 1):
        if houses != usual and (houses <= usual + 2 or houses == most):
            candidates.choice[candidates.count] = candidates.choice[0]
            candidates.choice[candidates.count].houses = houses
            candidates.count += 1


cdef inline void add_starts(const Mind* mind, Candidates* candidates) noexcept nogil:
    cdef int rating[LANES]
    cdef uint64_t free = empty_cities(mind.table)
    rate_starts(mind, rating)
    for rank in range(OTHER_STARTS + 1):
        if not free:
            return
        city = best_rated(rating, free, 1)
        free &= ~bit(city)
        if rank:
            build_from(mind, city, &candidates.choice[candidates.count])
            candidates.count += 1


cdef inline void list_candidates(const Mind* mind, Decision decision, Candidates* candidates) noexcept nogil:
    cdef const Table* table = mind.table
    candidates.count = 1
    think(mind, decision, &candidates.choice[0])
    if decision == OFFER:
        add_offers(mind, candidates)
    elif decision == BID:
        add_limits(mind, candidates)
    elif decision == BUY:
        add_purchases(mind, candidates)
    elif decision == SCRAP:
        for slot in range(table.rules.plant_limit):
            add_move(candidates, Move(slot, 0, least_to_give_up(table, &table.company[mind.seat], slot)))
    elif decision == BUILD:
        add_house_counts(candidates)
        if not table.company[mind.seat].network:
            add_starts(mind, candidates)
