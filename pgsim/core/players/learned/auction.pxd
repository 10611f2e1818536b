"""The learned player at an auction: what to offer, how high to go, and what to scrap."""

from libc.stdint cimport int64_t, uint64_t

from pgsim.core.bits cimport clamp, has, lowest, without_lowest
from pgsim.core.players.imagination cimport imagine_draw, imagine_sale, imagine_scrap, imagine_table
from pgsim.core.players.learned.evaluator cimport SURE_WIN, evaluate, shift_odds
from pgsim.core.players.learned.judge cimport Judge, own_chance, with_noise
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD, SOLD_OUT, STEP3
from pgsim.core.rules.auction cimport pass_offer, within_means
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.market cimport minimum_bid
from pgsim.core.rules.rack cimport least_to_give_up
from pgsim.core.state cimport BID, NOBODY, Table

cdef enum:
    SECANT_STEPS = 5  # after so many, the search for a limit halves its range instead
    BOLDNESS = 2      # in hundredths of log-odds: a rival often raises again, and then the bid only costs that rival

# The bidding for one card, as one seat weighs it.
cdef struct Bidding:
    int card
    int least    # the lowest bid that can still be made
    int rival    # who is expected to get the card otherwise, or NOBODY
    int richest  # and who, at a price that this rival cannot pay


cdef inline int chance_after_sale(Judge* judge, int buyer, int card, int price) noexcept nogil:
    imagine_sale(&judge.game, judge.agent.table, buyer, card, price)
    if card < STEP3 and NO_CARD < judge.agent.spied < STEP3:
        imagine_draw(&judge.game, judge.agent.spied)
    return own_chance(judge, &judge.now)


cdef inline int best_offer(Judge* judge) noexcept nogil:
    """The plant that is best to get at its minimum."""
    cdef const Table* table = judge.agent.table
    cdef uint64_t plants = within_means(table, judge.agent.seat)
    cdef int best = -SURE_WIN, chosen = PASS
    if plants and table.round > 1:
        imagine_table(&judge.game, table)
        pass_offer(&judge.game)
        best = with_noise(judge, own_chance(judge, &judge.now), NO_CARD)
    while plants:
        card = lowest(plants)
        chance = with_noise(judge, chance_after_sale(judge, judge.agent.seat, card, minimum_bid(table, card)), card)
        if chance > best:
            best, chosen = chance, card
        plants = without_lowest(plants)
    return chosen


cdef inline int keenest_rival(Judge* judge, int rivals, int card, int price) noexcept nogil:
    """The one whose odds gain most by getting the card at this price, against this seat's getting it."""
    cdef int without[MAX_SEATS]
    cdef int chances[MAX_SEATS]
    cdef int64_t best = -1
    cdef int keenest = lowest(rivals)
    if not without_lowest(rivals):
        return keenest
    imagine_sale(&judge.game, judge.agent.table, judge.agent.seat, card, price)
    evaluate(&judge.now, &judge.game.table, without)
    while rivals:
        rival = lowest(rivals)
        imagine_sale(&judge.game, judge.agent.table, rival, card, price)
        evaluate(&judge.now, &judge.game.table, chances)
        gain = (<int64_t>chances[rival] << 16) // (without[rival] + 1)
        if gain > best:
            best, keenest = gain, rival
        rivals = without_lowest(rivals)
    return keenest


cdef inline Bidding size_up_bidding(Judge* judge, int card) noexcept nogil:
    """Also for a card that is not being auctioned, which a player in Python may ask about."""
    cdef const Table* table = judge.agent.table
    cdef bint under_way = table.decision == BID and table.lot.card == card
    cdef int minimum = minimum_bid(table, card) if card < STEP3 else table.rules.promo_minimum
    cdef Bidding bidding = Bidding(card, table.lot.price + 1 if under_way else minimum, NOBODY, NOBODY)
    cdef int leader = table.lot.leader if under_way else <int>NOBODY, rivals = 0, most = 0, seat
    for seat in range(table.rules.players):
        bid = highest_bid(table, seat, card) * has(table.lot.bidders if under_way else table.waiting, seat)
        if seat != judge.agent.seat and (bid >= bidding.least or seat == leader):
            rivals |= 1 << seat
            if bid > most:
                most, bidding.richest = bid, seat
    if leader != NOBODY and leader != judge.agent.seat:
        bidding.rival = leader
    elif rivals:
        bidding.rival = keenest_rival(judge, rivals, card, bidding.least)
    return bidding


cdef inline int gain_by_bidding(Judge* judge, const Bidding* bidding, int bid) noexcept nogil:
    """The seat's chance if it wins at this bid, less that if a rival wins at one less."""
    cdef const Table* table = judge.agent.table
    cdef int rival = bidding.rival, price = bid - 1
    if rival != NOBODY and table.company[rival].money < price:
        rival = bidding.richest
    own = with_noise(judge, chance_after_sale(judge, judge.agent.seat, bidding.card, bid), bidding.card)
    return shift_odds(own, BOLDNESS) - chance_after_sale(judge, rival, bidding.card, price)


cdef inline int best_limit(Judge* judge, int card) noexcept nogil:
    """The last bid that gains. The gain falls much like a line, so the secant finds it in about four tries."""
    cdef const Table* table = judge.agent.table
    cdef int most = highest_bid(table, judge.agent.seat, card), tries = 0, bid, gain
    if most <= 0:
        return 0
    cdef Bidding bidding = size_up_bidding(judge, card)
    if bidding.rival == NOBODY and card < STEP3:
        return min(bidding.least, most)
    most = min(most, bidding.least if bidding.richest == NOBODY else table.company[bidding.richest].money + 1)
    cdef int good = bidding.least, bad = most + 1
    cdef int last = good, last_gain = gain_by_bidding(judge, &bidding, good) if good <= most else 0
    if last_gain <= 0:
        return 0
    bid = good + 4
    while bad - good > 1:
        bid = clamp(bid, good + 1, min(bad - 1, 2 * good - bidding.least + 8))
        gain, tries = gain_by_bidding(judge, &bidding, bid), tries + 1
        good, bad = (bid, bad) if gain > 0 else (good, bid)
        ahead = crossing(last, last_gain, bid, gain) if tries < SECANT_STEPS else (good + bad) // 2
        last, last_gain, bid = bid, gain, ahead
    return good


cdef inline int crossing(int one, int gain_at_one, int other, int gain_at_other) noexcept nogil:
    """The bid at which the line through two gains comes to nothing; a high one if it does not fall."""
    cdef int64_t fall = (<int64_t>gain_at_one - gain_at_other) // (other - one)
    return SOLD_OUT if fall <= 0 else other + max(min(gain_at_other // fall, <int>SOLD_OUT), -SOLD_OUT)


cdef inline Move best_scrap(Judge* judge) noexcept nogil:
    cdef const Table* table = judge.agent.table
    cdef int best = -SURE_WIN, chosen = 0, slot
    for slot in range(table.rules.plant_limit):
        imagine_table(&judge.game, table)
        imagine_scrap(&judge.game, slot)
        chance = own_chance(judge, &judge.now)
        if chance > best:
            best, chosen = chance, slot
    return Move(chosen, 0, least_to_give_up(table, &table.company[judge.agent.seat], chosen))
