"""What must hold at every decision. Tests play with this switched on."""

from libc.stdint cimport uint64_t

from pgsim.core.bits cimport bit, count_of, has, highest
from pgsim.core.rulebook cimport STEP3, THEME_PARK, Rules
from pgsim.core.rules.deck cimport ring
from pgsim.core.rules.legal cimport Objection
from pgsim.core.rules.rack cimport overflow
from pgsim.core.state cimport SCRAP, TRUST_PLANTS, Account, Company, Game, Table, owns
from pgsim.core.tokens cimport FUELS, Tokens, amount


cdef inline Objection audit(const Game* game) noexcept nogil:
    if not money_adds_up(game):
        return "money is not conserved"
    if not fuel_adds_up(&game.table):
        return "fuel is not conserved, or does not fit"
    if not cards_add_up(game):
        return "cards are not conserved"
    if not houses_add_up(&game.table):
        return "houses are not conserved"
    return NULL


cdef inline bint money_adds_up(const Game* game) noexcept nogil:
    cdef const Account* account
    for seat in range(game.table.rules.players):
        account = &game.ledger.account[seat]
        spent = account.spent_plants + account.spent_fuel + account.spent_cities + account.spent_promos
        left = game.table.rules.start_money[account.start_order - 1] + account.income - spent
        if left < 0 or left != game.table.company[seat].money:
            return False
    return True


cdef inline bint fuel_adds_up(const Table* table) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef int count
    for fuel in range(FUELS):
        count = amount(table.supply, fuel) + amount(table.trust.stock, fuel)
        for side in range(rules.sides):
            count += amount(table.fuel[side], fuel)
            if amount(table.fuel[side], fuel) > rules.market[side].places[fuel] and not has(rules.glut, fuel):
                return False
        for seat in range(rules.players):
            count += amount(table.company[seat].stock, fuel)
            if overflow(&table.company[seat], table.company[seat].stock):
                return False
        if count != amount(rules.tokens, fuel):
            return False
    return True


cdef inline bint add_card(uint64_t* found, int card) noexcept nogil:
    """False if the plant had been found already."""
    if not 0 < card < STEP3:
        return True
    twice = has(found[0], card)
    found[0] |= bit(card)
    return not twice


cdef inline bint add_company_cards(uint64_t* found, const Rules* rules, const Company* company) noexcept nogil:
    """False also if what the company keeps of them is wrong."""
    cdef Tokens rack = 0, room = 0
    cdef uint64_t own = company.mines
    cdef bint once = not found[0] & own and not own & ~rules.mines
    found[0] |= own
    for slot in range(rules.plant_limit):
        card = company.plant[slot]
        once &= add_card(found, card) and not has(rules.mines, card)
        own, rack, room = own | bit(card), rack + company.load[slot], room + rules.plant[card].room
    return once and rack == company.rack and room == company.room and highest(own) == company.highest


cdef inline bint cards_add_up(const Game* game) noexcept nogil:
    """Each plant is in exactly one place."""
    cdef const Table* table = &game.table
    cdef const Rules* rules = table.rules
    cdef uint64_t found = table.market & ~bit(STEP3), expected = rules.box | (bit(rules.flux) & ~bit(0))
    cdef bint once = not found & game.ledger.discarded
    found |= game.ledger.discarded
    for place in range(table.deck.top, table.deck.bottom):
        once &= add_card(&found, game.hidden.deck[ring(place)])
    for seat in range(rules.players):
        once &= add_company_cards(&found, rules, &table.company[seat])
    for slot in range(TRUST_PLANTS):
        once &= add_card(&found, table.trust.plant[slot])
    if table.decision == SCRAP:
        once &= add_card(&found, table.lot.card)
    if game.ledger.step2_round:
        for i in range(rules.step2_cards.count):
            expected |= bit(rules.step2_cards.cards[i])
    return once and found == expected


cdef inline bint houses_add_up(const Table* table) noexcept nogil:
    cdef const Company* company
    cdef int here
    for seat in range(table.rules.players):
        company = &table.company[seat]
        if not count_of(company.network) + owns(company, THEME_PARK) == company.cities <= table.rules.houses:
            return False
    for city in range(table.zone.cities):
        here = 0
        for seat in range(table.rules.players):
            here += has(table.company[seat].network, city)
        if here > table.zone.spaces[table.step - 1][city] or table.houses[city] > table.zone.spaces[2][city]:
            return False
        if here + has(table.trust.network, city) != table.houses[city]:
            return False
    return count_of(table.trust.network) == table.trust.houses <= table.rules.trust_houses
