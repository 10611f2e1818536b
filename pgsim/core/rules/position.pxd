"""A table with no history: written down from a game, and laid out as one. What follows from the rest is left out."""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from pgsim.core.bits cimport bit, count_of, has, lowest, without_lowest
from pgsim.core.rulebook cimport MAX_RACK, MAX_SEATS, NO_CARD, STEP3, THEME_PARK, Setup
from pgsim.core.rules.auction cimport discounted_bid
from pgsim.core.rules.board cimport begin_step, connect, count_city
from pgsim.core.rules.deck cimport cards_left, ring, show_back_of_top_card, top_card
from pgsim.core.rules.income cimport earn, is_outage
from pgsim.core.rules.order cimport place_of
from pgsim.core.rules.promos cimport boost
from pgsim.core.rules.rack cimport add_plant
from pgsim.core.rules.setup cimport fill_deck, lay_table, redeal, remove_unseen
from pgsim.core.rules.shop cimport set_prices
from pgsim.core.rules.trust cimport add_trust_house
from pgsim.core.state cimport (
    AUCTION, BUREAUCRACY, DECK_RING, MOST_PENDING, NOBODY, TRUST_PLANTS, Company, Decision, DeckInView, Game, Lot,
    Phase, Table, owns,
)
from pgsim.core.tokens cimport Tokens

cdef enum:
    UNKNOWN_BACK = -1

cdef struct CompanyPosition:
    int money
    uint64_t plants  # its mines too
    Tokens stock
    uint64_t network
    int promos
    int boosted
    bint started_twice
    int powered

cdef struct DeckPosition:
    int size
    int known[DECK_RING]  # top first
    uint64_t unseen
    uint64_t maybe_removed
    int unseen_promos
    bint arranged
    int top_is_plug       # or UNKNOWN_BACK
    int spied             # NO_CARD if it is not known

# The fields are those of Table.
cdef struct Position:
    int round
    int step
    Phase phase
    Decision decision
    int actor
    int builder
    int order[MAX_SEATS]
    int waiting
    int bought_in[2]
    int houses_built
    CompanyPosition company[MAX_SEATS]
    uint64_t trust_plants
    uint64_t trust_network
    Tokens trust_stock
    uint64_t market
    int discounted
    Lot lot
    Tokens fuel[2]
    Tokens dear_end[2]
    DeckPosition deck
    int spy
    int pending_count
    int pending[MOST_PENDING]
    int step2_shuffles
    bint step3_drawn
    bint plant_sold
    bint discount_unsold
    bint trust_waits
    bint pass_removes
    bint update_skipped
    bint taxes_due
    bint uranium_ended
    bint ban_lifted


cdef inline uint64_t set_of(const uint8_t* cards, int count) noexcept nogil:
    cdef uint64_t found = 0
    for i in range(count):
        found |= bit(cards[i])
    return found & ~bit(NO_CARD)


cdef inline CompanyPosition company_position(const Company* company) noexcept nogil:
    return CompanyPosition(
        company.money, set_of(company.plant, MAX_RACK) | company.mines, company.stock, company.network,
        company.promos, company.boosted, company.started_twice, company.powered,
    )


cdef inline void write_deck(const Game* game, DeckPosition* out) noexcept nogil:
    cdef const DeckInView* deck = &game.table.deck
    out.size = cards_left(&game.table)
    for place in range(out.size):
        out.known[place] = deck.known[ring(deck.top + place)]
    out.unseen, out.maybe_removed, out.unseen_promos = deck.unseen, deck.maybe_removed, deck.unseen_promos
    out.arranged, out.top_is_plug = deck.arranged, deck.top_is_plug
    out.spied = NO_CARD if game.table.spy == NOBODY else top_card(game)


cdef inline void write_position(const Game* game, Position* out) noexcept nogil:
    cdef const Table* table = &game.table
    memset(out, 0, sizeof(Position))
    out.round, out.step, out.phase, out.decision = table.round, table.step, table.phase, table.decision
    out.actor, out.builder, out.waiting, out.spy = table.actor, table.builder, table.waiting, table.spy
    for seat in range(table.rules.players):
        out.order[seat], out.company[seat] = table.order[seat], company_position(&table.company[seat])
    for side in range(2):
        out.fuel[side], out.dear_end[side] = table.fuel[side], table.dear_end[side]
        out.bought_in[side] = table.bought_in[side]
    out.trust_plants, out.trust_network = set_of(table.trust.plant, TRUST_PLANTS), table.trust.network
    out.trust_stock, out.houses_built = table.trust.stock, table.houses_built
    out.market, out.discounted, out.lot = table.market, table.discounted, table.lot
    out.pending_count, out.step2_shuffles = table.pending_count, table.step2_shuffles
    for i in range(table.pending_count):
        out.pending[i] = table.pending[i]
    out.step3_drawn, out.plant_sold, out.discount_unsold = table.step3_drawn, table.plant_sold, table.discount_unsold
    out.trust_waits, out.pass_removes, out.update_skipped = table.trust_waits, table.pass_removes, table.update_skipped
    out.taxes_due, out.uranium_ended, out.ban_lifted = table.taxes_due, table.uranium_ended, table.ban_lifted
    write_deck(game, &out.deck)


cdef inline void lay_company(Game* game, int seat, const CompanyPosition* given) noexcept nogil:
    table = &game.table
    company = &table.company[seat]
    cdef uint64_t plants = given.plants, cities = given.network
    earn(game, seat, given.money - company.money)
    while plants:
        add_plant(table, company, lowest(plants))
        plants = without_lowest(plants)
    while cities:
        connect(table, company, lowest(cities))
        count_city(table, company)
        cities = without_lowest(cities)
    company.stock, company.promos = given.stock, given.promos
    company.started_twice, company.powered = given.started_twice, given.powered
    table.supply -= given.stock
    if owns(company, THEME_PARK):
        count_city(table, company)
    for slot in range(table.rules.plant_limit if given.boosted else 0):
        if company.plant[slot] == given.boosted:
            boost(company, slot)


cdef inline void lay_trust(Table* table, const Position* given) noexcept nogil:
    cdef uint64_t plants = given.trust_plants, cities = given.trust_network
    for slot in range(TRUST_PLANTS - count_of(plants), TRUST_PLANTS):
        table.trust.plant[slot], plants = lowest(plants), without_lowest(plants)
    while cities:
        add_trust_house(table, lowest(cities))
        cities = without_lowest(cities)
    table.trust.stock = given.trust_stock
    table.supply -= given.trust_stock


cdef inline void lay_known_deck(Game* game, const DeckPosition* given, uint64_t key) noexcept nogil:
    deck = &game.table.deck
    deck.bottom = given.size
    for place in range(given.size):
        deck.known[place] = given.known[place]
    deck.unseen, deck.maybe_removed, deck.unseen_promos = given.unseen, given.maybe_removed, given.unseen_promos
    deck.arranged, deck.top_is_plug = given.arranged, given.top_is_plug == 1
    if given.top_is_plug == UNKNOWN_BACK and not given.spied:
        game.ledger.discarded = remove_unseen(&game.table, NO_CARD, key)
        fill_deck(game, game.ledger.discarded, NO_CARD, key)
    else:
        redeal(game, given.spied, key)
    show_back_of_top_card(game)


cdef inline void lay_course(Table* table, const Position* given) noexcept nogil:
    """Where the round stands."""
    table.round, table.phase, table.decision, table.actor = given.round, given.phase, given.decision, given.actor
    table.builder, table.waiting, table.place = given.builder, given.waiting, place_of(table, given.actor)
    table.market, table.discounted, table.lot, table.spy = given.market, given.discounted, given.lot, given.spy
    table.discounted_bid = discounted_bid(table.rules, table.rules.plant[table.discounted].number)
    table.pending_count, table.step2_shuffles = given.pending_count, given.step2_shuffles
    for i in range(given.pending_count):
        table.pending[i] = given.pending[i]
    table.step3_drawn, table.plant_sold = given.step3_drawn, given.plant_sold
    table.discount_unsold, table.trust_waits = given.discount_unsold, given.trust_waits
    table.pass_removes, table.update_skipped = given.pass_removes, given.update_skipped
    table.taxes_due, table.uranium_ended, table.ban_lifted = given.taxes_due, given.uranium_ended, given.ban_lifted
    table.houses_built = given.houses_built
    if table.phase == BUREAUCRACY and is_outage(table, table.houses_built):
        table.outage = table.rules.outage_penalty
    if table.phase == AUCTION and has(table.market, STEP3):
        table.building_step = 3 if table.step3_drawn else 2


cdef inline void lay_position(Game* game, const Setup* setup, const Position* given, uint64_t key) noexcept nogil:
    """In the first zone, from a position that the caller has checked. `key` deals what is hidden."""
    lay_table(game, setup, 0, given.order)
    table = &game.table
    begin_step(game, given.step)
    for side in range(table.rules.sides):
        table.supply += table.fuel[side] - given.fuel[side]
        table.fuel[side], table.dear_end[side] = given.fuel[side], given.dear_end[side]
        table.bought_in[side] = given.bought_in[side]
    set_prices(table)
    for seat in range(table.rules.players):
        lay_company(game, seat, &given.company[seat])
    lay_trust(table, given)
    lay_course(table, given)
    lay_known_deck(game, &given.deck, key)
