"""Whether a move is allowed. Records and Python players are checked here; compiled players, in tests."""

from libc.stdint cimport int64_t, uint64_t

from pgsim.core.bits cimport bit, has
from pgsim.core.lanes cimport city_in
from pgsim.core.rulebook cimport AFTER_ROUND, AT_SETUP, FIXED_ORDER, MAX_SEATS, NO_CARD, SOLD_OUT, STEP3
from pgsim.core.rules.acts cimport (
    ADD_FUEL, END_GAME, MOST_MONEY, NORTH_FUEL, PAY, REMOVE_PLANT, SET_ORDER, START_STEP, Act, within_limits,
)
from pgsim.core.rules.auction cimport within_means
from pgsim.core.rules.bidding cimport highest_bid
from pgsim.core.rules.board cimport SECOND_NETWORK, building_cost
from pgsim.core.rules.bureaucracy cimport load_of
from pgsim.core.rules.flow cimport PASS, Move
from pgsim.core.rules.market cimport minimum_bid, on_sale
from pgsim.core.rules.rack cimport could_hold, fuelled_capacity, overflow, room_after_swap
from pgsim.core.rules.shop cimport Shop, bill, enter_shop, in_stock
from pgsim.core.rules.sites cimport has_route, only_starts, second_sites, start_sites
from pgsim.core.rules.trust cimport trust_sites
from pgsim.core.state cimport (
    ATTACH, BID, BUILD, BUY, FIRE, HOUSE_RULE, OFFER, PLACE_TRUST, SCRAP, SELL, Company, Table, all_seats,
    may_go_nuclear,
)
from pgsim.core.tokens cimport ANY_FUEL, FUELS, POWER, Tokens, amount, covers, misfits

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
        if table.rules.one_token_turns and amount(move.tokens, ANY_FUEL) > 1:
            return "a turn buys one token"
        return object_to_purchase(table, move.what, move.tokens)
    if table.decision == BUILD:
        return object_to_house(table, move.what)
    if table.decision == FIRE:
        return object_to_firing(table, move.what, move.tokens)
    if table.decision == HOUSE_RULE:
        return object_to_act(table, move)
    if table.decision == SELL and move.tokens & ~table.company[table.actor].mines:
        return "only the player's own mines sell"
    if table.decision == ATTACH and table.company[table.actor].plant[move.what] == NO_CARD:
        return "the transformer needs a plant"
    if table.decision == PLACE_TRUST and not has(trust_sites(table), move.what):
        return "a house of the Trust needs an empty city that is open in Step 1, not abroad, and linked to its own"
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
    if amount(tokens, table.rules.uranium) and table.rules.uranium_mines:
        return "nobody buys uranium where there are mines"
    if tokens and has(table.bought_in[1 - side], table.actor):
        return "a player buys in one market each round"
    enter_shop(table, table.actor, side, &shop)
    if not in_stock(&shop, tokens):
        return "there is not that much fuel on sale"
    if bill(&shop, tokens) >= SOLD_OUT:
        return "a token costs more than this Step's price cap"
    if bill(&shop, tokens) > company.money:
        return "the fuel costs more than the player has"
    if amount(company.stock, ANY_FUEL) + amount(tokens, ANY_FUEL) > 127 or overflow(company, company.stock + tokens):
        return "the fuel does not fit on the player's plants"
    return NULL


cdef inline Objection object_to_house(const Table* table, int site) noexcept nogil:
    cdef const Company* company = &table.company[table.actor]
    cdef int city = city_in(site)
    if has(company.network, city):
        return "the player already has a house in this city"
    if table.fee[city] < 0:
        return "this city has no space in this Step"
    cdef Objection objection = object_to_site(table, company, site)
    if objection != NULL:
        return objection
    if company.cities >= table.rules.houses:
        return "the player has no house left"
    if building_cost(table, company, site) > company.money:
        return "this city costs more than the player has"
    return NULL


cdef inline Objection object_to_site(const Table* table, const Company* company, int site) noexcept nogil:
    """For a city with a free space."""
    cdef int city = city_in(site)
    if site >= SECOND_NETWORK:
        return object_to_second_network(table, company, city)
    if not company.network:
        return object_to_start(table, city)
    if only_starts(table):
        return "in round 1 a house can only start a network"
    if not has_route(company, city):
        return "no route leads to this city"
    return NULL


cdef inline Objection object_to_start(const Table* table, int city) noexcept nogil:
    if has(start_sites(table), city):
        return NULL
    if table.rules.start_cities:
        return "a network starts in one of the start cities"
    return "a first house needs an empty city" if table.houses[city] else "a network cannot start abroad"


cdef inline Objection object_to_second_network(const Table* table, const Company* company, int city) noexcept nogil:
    if table.rules.second_network < 0:
        return "these rules have no second network"
    if not company.network:
        return "a second network needs a first"
    if company.started_twice:
        return "the player has started a second network already"
    if has(start_sites(table), city) and not has(second_sites(table, company.network), city):
        return "a second network starts in a city that no route from the first reaches"
    return object_to_start(table, city)


cdef inline Objection object_to_firing(const Table* table, int slots, Tokens burned) noexcept nogil:
    cdef const Company* company = &table.company[table.actor]
    cdef Tokens load = load_of(company, slots)
    if amount(burned, ANY_FUEL) != amount(load, ANY_FUEL) or not covers(burned, load):
        return "these plants do not burn exactly this fuel"
    if not covers(company.stock, burned):
        return "the player does not have this fuel"
    if table.rules.must_power and amount(load, POWER) < min(fuelled_capacity(table, company), company.cities):
        return "as many cities as possible must be powered"
    return NULL


cdef inline Objection object_to_act(const Table* table, Move move) noexcept nogil:
    cdef Objection objection = object_to_target(table, <Act>move.what, move.tokens, move.bid)
    if objection == NULL and not (move.bid and within_limits(table, <Act>move.what, move.tokens, move.bid) == move.bid):
        return "this cannot be done in full, or would change nothing"
    return objection


cdef inline Objection object_to_target(const Table* table, Act act, uint64_t target, int size) noexcept nogil:
    """To a house rule's act, however much of it can be done."""
    if act == PAY and target >= <uint64_t>table.rules.players:
        return "there is no such seat"
    if act == PAY and <int64_t>table.company[target].money + size > MOST_MONEY:
        return "nobody may have more than 100,000 Elektro"
    if act == SET_ORDER:
        return object_to_order(table, target)
    if act == ADD_FUEL and target >= <uint64_t>(NORTH_FUEL * table.rules.sides):
        return "this board has one fuel market"
    if act == REMOVE_PLANT and not (target < STEP3 and has(table.market, target)):
        return "this plant is not in the market"
    if act == START_STEP and table.rules.beginner:
        return "the beginner game has no Steps"
    if act == START_STEP and target != 2 and target != 3:
        return "only Step 2 or Step 3 can be begun"
    if act == END_GAME and table.moment == AT_SETUP:
        return "a game cannot end before its first round"
    return NULL


cdef inline Objection object_to_order(const Table* table, uint64_t seats) noexcept nogil:
    cdef uint64_t listed = 0
    for place in range(table.rules.players):
        listed |= bit(min(<int>(seats >> 8 * place) & 255, <int>MAX_SEATS))
    if listed != <uint64_t>all_seats(table) or seats >> 8 * table.rules.players:
        return "the order must list every seat once"
    if table.moment == AFTER_ROUND and not (table.rules.order_after_auction or table.rules.order_by == FIXED_ORDER):
        return "the next round begins by working the order out anew, so set it in before_auction"
    return NULL
