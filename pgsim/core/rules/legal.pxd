"""Whether a move is allowed. Records and Python players are checked here; compiled players, in tests."""

from pgsim.core.bits cimport has
from pgsim.core.rulebook cimport NO_CARD, STEP3
from pgsim.core.rules.auction cimport within_means
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.board cimport building_cost
from pgsim.core.rules.bureaucracy cimport load_of
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.market cimport minimum_bid, on_sale
from pgsim.core.rules.rack cimport could_hold, overflow, room_after_swap
from pgsim.core.rules.shop cimport Shop, bill, enter_shop, in_stock
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport ATTACH, BID, BUILD, BUY, FIRE, OFFER, PLACE_TRUST, SCRAP, Company, Table, may_go_nuclear
from pgsim.core.tokens cimport ANY_FUEL, FUELS, Tokens, amount, covers, misfits

# Why a move is not allowed, or NULL if it is.
ctypedef const char* Objection


cdef inline Objection object_to(const Table* table, Move move) noexcept nogil:
    """For a move whose card, city or slot exists, with fewer than 128 tokens in all."""
    if table.decision == OFFER:
        return object_to_offer(table, move)
    if move.what == PASS:
        return NULL
    if table.decision == BID:
        return object_to_bid(table, table.lot.card, move.bid, table.lot.price + 1)
    if table.decision == SCRAP:
        return object_to_scrap(table, move.what, move.tokens)
    if table.decision == BUY:
        return object_to_purchase(table, move.what, move.tokens)
    if table.decision == BUILD:
        return object_to_house(table, move.what)
    if table.decision == FIRE:
        return object_to_firing(table, move.what, move.tokens)
    if table.decision == ATTACH and table.company[table.actor].plant[move.what] == NO_CARD:
        return "the transformer needs a plant"
    if table.decision == PLACE_TRUST and not has(trust_sites(table), move.what):
        return "a house of the Trust needs an empty city, linked to one of its own"
    return NULL


cdef inline Objection object_to_offer(const Table* table, Move move) noexcept nogil:
    if move.what == PASS:
        if table.round == 1 and within_means(table, table.actor):
            return "in round 1 nobody who can pay for a plant may pass"
        return NULL
    if move.what >= STEP3 or not has(on_sale(table), move.what):
        return "this plant is not on sale"
    if table.waiting == 1 << table.actor and move.bid != minimum_bid(table, move.what):
        return "the last player in the phase pays exactly the minimum"
    return object_to_bid(table, move.what, move.bid, minimum_bid(table, move.what))


cdef inline Objection object_to_bid(const Table* table, int card, int bid, int least) noexcept nogil:
    if bid < least:
        return "the bid is too low"
    if highest_bid(table, table.actor, card) < 0:
        return "this player may not bid on this card"
    if bid > highest_bid(table, table.actor, card):
        return "the bid is more than the player has"
    return NULL


cdef inline Objection object_to_scrap(const Table* table, int slot, Tokens given_up) noexcept nogil:
    cdef const Company* company = &table.company[table.actor]
    cdef Tokens room = room_after_swap(table, company, slot)
    if not covers(company.stock, given_up):
        return "the player does not have this fuel"
    for fuel in range(FUELS):
        if amount(given_up, fuel) and not could_hold(table.rules.plant[company.plant[slot]].kind, fuel):
            return "only fuel that the scrapped plant could hold is given up"
    if misfits(company.stock - given_up, room):
        return "the fuel that is kept does not fit on the plants"
    if amount(given_up, ANY_FUEL) != misfits(company.stock, room):
        return "all the fuel that still fits is kept"
    return NULL


cdef inline Objection object_to_purchase(const Table* table, int side, Tokens tokens) noexcept nogil:
    cdef Shop shop
    cdef const Company* company = &table.company[table.actor]
    if side >= table.rules.sides:
        return "this board has one fuel market"
    if amount(tokens, table.rules.uranium) and not may_go_nuclear(table, table.actor):
        return "uranium needs a city in a nuclear region"
    enter_shop(table, table.actor, side, &shop)
    if not in_stock(&shop, tokens):
        return "there is not that much fuel on sale"
    if bill(&shop, tokens) > company.money:
        return "the fuel costs more than the player has"
    if amount(company.stock, ANY_FUEL) + amount(tokens, ANY_FUEL) > 127 or overflow(company, company.stock + tokens):
        return "the fuel does not fit on the player's plants"
    return NULL


cdef inline Objection object_to_house(const Table* table, int city) noexcept nogil:
    cdef const Company* company = &table.company[table.actor]
    if has(company.network, city):
        return "the player already has a house in this city"
    if table.fee[city] < 0:
        return "this city has no space in this Step"
    if table.houses[city] and not company.network:
        return "a first house needs an empty city"
    if company.cities >= table.rules.houses:
        return "the player has no house left"
    if building_cost(table, company, city) > company.money:
        return "this city costs more than the player has"
    return NULL


cdef inline Objection object_to_firing(const Table* table, int slots, Tokens burned) noexcept nogil:
    cdef const Company* company = &table.company[table.actor]
    cdef Tokens load = load_of(company, slots)
    if amount(burned, ANY_FUEL) != amount(load, ANY_FUEL) or not covers(burned, load):
        return "these plants do not burn exactly this fuel"
    if not covers(company.stock, burned):
        return "the player does not have this fuel"
    return NULL
