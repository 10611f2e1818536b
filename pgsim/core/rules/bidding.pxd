"""The bidding for one card, a plant or a promo."""

from pgsim.core.bits cimport has, lowest, without_lowest
from pgsim.core.rulebook cimport NO_CARD, STEP3, THEME_PARK, TRANSFORMER
from pgsim.core.state cimport BID, NOBODY, NOTHING, Lot, Table, ask, may_go_nuclear


cdef inline int highest_bid(const Table* table, int seat, int card) noexcept nogil:
    """The most that the rules let this seat bid on this card; -1 if it may not bid at all."""
    cdef bint allowed
    if card < STEP3:
        allowed = may_go_nuclear(table, seat) or not has(table.rules.nuclear_plants, card)
    elif has(table.robots, seat):
        allowed = False
    elif card == TRANSFORMER:
        allowed = table.company[seat].plant[table.rules.plant_limit - 1] != NO_CARD
    else:
        allowed = card != THEME_PARK or table.company[seat].cities < table.rules.houses
    return table.company[seat].money if allowed else -1


cdef inline int rivals_for(const Lot* lot) noexcept nogil:
    return lot.bidders if lot.leader == NOBODY else lot.bidders & ~(1 << lot.leader)


cdef inline int next_clockwise(int seats, int after) noexcept nogil:
    """The seats are listed twice over, so that the search wraps round."""
    return (after + 1 + lowest((seats | seats << 8) >> (after + 1))) & 7


cdef inline void next_bidder(Table* table, int after) noexcept nogil:
    """Leaves no decision when the bidding is over."""
    rivals = rivals_for(&table.lot)
    if rivals:
        ask(table, next_clockwise(rivals, after), BID)
    else:
        table.decision = NOTHING


cdef inline void raise_bid(Table* table, int amount) noexcept nogil:
    table.lot.price = amount
    table.lot.leader = table.actor
    next_bidder(table, table.actor)


cdef inline void drop_out(Table* table) noexcept nogil:
    table.lot.bidders &= ~(1 << table.actor)
    next_bidder(table, table.actor)


cdef inline void bid_up_to(Table* table, const int* limit, int keen) noexcept nogil:
    """Settles at once what raising by one, clockwise, up to each seat's limit would come to.

    `keen` are the leader's rivals whose limit is above the standing bid. The others change nothing.
    """
    lot = &table.lot
    cdef int leader = lot.leader, price = lot.price, seat, bidders
    table.decision = NOTHING
    if not keen:
        return
    bidders = keen if leader == NOBODY else keen | 1 << leader
    seat = next_clockwise(bidders, table.actor - 1)
    price += whole_laps(limit, bidders, price) if leader != NOBODY else 0
    while seat != leader:
        if limit[seat] <= price:
            bidders &= ~(1 << seat)
            price += whole_laps(limit, bidders, price) if leader != NOBODY else 0
        else:
            price += 1
            leader = seat
        seat = next_clockwise(bidders, seat)
    lot.leader, lot.price = leader, price


cdef inline int whole_laps(const int* limit, int bidders, int price) noexcept nogil:
    """The raises of the laps of the table that every bidder can afford, after which the same seat leads."""
    cdef int least = limit[lowest(bidders)], count = 0
    while bidders:
        least, count = min(least, limit[lowest(bidders)]), count + 1
        bidders = without_lowest(bidders)
    cdef unsigned int room = max(least - price, 0) * (count > 1)
    return room - room % <unsigned int>count
