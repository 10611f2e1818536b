"""The Trust, which takes plants, fuel and spaces from two players."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, has, highest
from pgsim.core.events cimport announce
from pgsim.core.rulebook cimport SOUTH, TRUST, Plant
from pgsim.core.rules.board cimport empty_cities, take_space
from pgsim.core.rules.market cimport leave_market, on_sale, replace_taken_plant
from pgsim.core.rules.shop cimport may_be_taken
from pgsim.core.state cimport APPROACH_AUCTION, NOTHING, PLACE_TRUST, TRUST_PLANTS, Game, Table, ask, schedule
from pgsim.core.tokens cimport ANY_FUEL, FUELS, HYBRID, tokens_of

cdef enum:
    STARTING_HOUSES = 6
    SECOND_PLAYER_PLACES = 0b100110  # by house, first in bit 0


cdef inline uint64_t trust_sites(const Table* table) noexcept nogil:
    """Where one of its starting houses may go: beside one of its own, or anywhere if there is no such city."""
    cdef uint64_t linked = 0, free = empty_cities(table) & table.zone.trust_starts
    for city in range(table.zone.cities):
        if has(table.trust.network, city):
            linked |= table.zone.links[city]
    return linked & free if linked & free else free


cdef inline void next_trust_house(Game* game) noexcept nogil:
    table = &game.table
    if table.trust.houses < min(<int>STARTING_HOUSES, table.rules.trust_houses) and trust_sites(table):
        ask(table, table.order[has(SECOND_PLAYER_PLACES, table.trust.houses)], PLACE_TRUST)
    else:
        table.decision = NOTHING
        schedule(game, APPROACH_AUCTION)


cdef inline void add_trust_house(Table* table, int city) noexcept nogil:
    if table.trust.houses < table.rules.trust_houses:
        table.trust.houses += 1
        table.trust.network |= bit(city)
        take_space(table, city)


cdef inline void trust_follows(Table* table, int city) noexcept nogil:
    """After a player's house there."""
    if table.houses[city] == 1 and table.zone.spaces[2][city] > 1:
        add_trust_house(table, city)


cdef inline void place_trust(Game* game, int city) noexcept nogil:
    add_trust_house(&game.table, city)
    next_trust_house(game)


cdef inline void trust_takes_plant(Game* game) noexcept nogil:
    table = &game.table
    held = &table.trust.plant[0]
    cdef int card = highest(on_sale(table) | 1), slot = 0
    if card <= held[0]:
        return
    announce(game, TRUST, card)
    game.ledger.discarded |= bit(held[0]) & ~bit(0)
    while slot + 1 < TRUST_PLANTS and held[slot + 1] < card:
        held[slot] = held[slot + 1]
        slot += 1
    held[slot] = card
    leave_market(table, card)
    replace_taken_plant(game)


cdef inline int fuel_in_turn(const Table* table, int kind, int turn) noexcept nogil:
    if kind == ANY_FUEL:
        return table.rules.fuel_order[turn % FUELS]
    return turn % 2 if kind == HYBRID else kind


cdef inline void trust_takes_fuel(Table* table) noexcept nogil:
    cdef const Plant* plant
    for slot in range(TRUST_PLANTS):
        plant = &table.rules.plant[table.trust.plant[slot]]
        for token in range(plant.burns):
            for turn in range(token, token + FUELS):
                fuel = fuel_in_turn(table, plant.kind, turn)
                if may_be_taken(table, SOUTH, fuel):
                    table.fuel[<int>SOUTH] -= tokens_of(fuel, 1)
                    table.trust.stock += tokens_of(fuel, 1)
                    break
