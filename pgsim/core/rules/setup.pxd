"""The set-up, and dealing afresh whatever is hidden in a game under way."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport bit, count_of, lowest
from pgsim.core.rng cimport (
    DECK_STREAM, ORDER_STREAM, REMOVAL_STREAM, RESHUFFLE_STREAM, TOP_CARD_STREAM, ZONE_STREAM, below, keyed,
)
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD, STEP3, TRANSFORMER, Rules, Setup
from pgsim.core.rules.arranged_deck cimport arrange
from pgsim.core.rules.board cimport open_spaces
from pgsim.core.rules.deck cimport (
    Pile, cards_left, gather, is_plug, pick, put_under, ring, show_back_of_top_card, shuffle, top_card,
)
from pgsim.core.rules.shop cimport set_prices
from pgsim.core.state cimport NOBODY, ROUND_OVER, Game, Table
from pgsim.core.tokens cimport FUELS, Tokens

cdef enum:
    MOST_ATTEMPTS = 4000  # at a deck whose top card fits, where one in 70 does at the very worst


cdef inline void lay_table(Game* game, const Setup* setup, int zone, const int* order) noexcept nogil:
    """Everything but the cards."""
    cdef const Rules* rules = &setup.rules[setup.zones[zone].rules]
    memset(game, 0, sizeof(Game))
    table = &game.table
    table.rules, table.zone, table.price_rows = rules, &setup.zones[zone], setup.price_rows
    table.step = table.building_step = 1
    table.spy = NOBODY
    table.house_rules_act = rules.has_house_rules
    table.decision = ROUND_OVER
    table.supply = rules.tokens
    for side in range(rules.sides):
        table.fuel[side] = rules.market[side].start
        table.supply -= <Tokens>rules.market[side].start
        for fuel in range(FUELS):
            table.dear_end[side] |= <Tokens>rules.market[side].places[fuel] << 8 * fuel
    for place in range(rules.players):
        seat = table.order[place] = order[place]
        table.company[seat].money = rules.start_money[place]
        game.ledger.account[seat].start_order = place + 1
        game.ledger.account[seat].first_city = NOBODY
    open_spaces(table)
    set_prices(table)


cdef inline void lay_deck(Game* game, uint64_t market) noexcept nogil:
    """The market, and the deck as the players know it: its unknown places are still to be filled."""
    cdef const Rules* rules = game.table.rules
    deck = &game.table.deck
    game.table.market = market
    deck.unseen = rules.box & ~market
    deck.unseen_promos = rules.promos
    deck.maybe_removed, deck.arranged = rules.removable, rules.arranged
    deck.bottom = rules.plugs_on_top
    for i in range(rules.top_cards.count):
        put_under(game, rules.top_cards.cards[i])
        deck.unseen &= ~bit(rules.top_cards.cards[i])
    while deck.unseen & rules.sorted_cards:
        put_under(game, lowest(deck.unseen & rules.sorted_cards))
        deck.unseen &= ~bit(lowest(deck.unseen & rules.sorted_cards))
    if rules.flux:
        deck.unseen |= bit(rules.flux)
    if rules.step3_shuffled_in:
        deck.unseen |= bit(STEP3)
    deck.bottom += count_of(deck.unseen) + count_of(rules.promos) - rules.plugs_on_top
    deck.bottom -= rules.removed_plugs + rules.removed_others + rules.cards_under_step3
    if not (rules.beginner or rules.step3_shuffled_in):
        put_under(game, STEP3)
    deck.bottom += rules.cards_under_step3


cdef inline uint64_t remove_unseen(const Table* table, int spared, uint64_t key) noexcept nogil:
    cdef const Rules* rules = table.rules
    if not table.deck.maybe_removed:
        return 0
    cdef uint64_t stream = keyed(key, REMOVAL_STREAM), plants = table.deck.unseen & table.deck.maybe_removed
    if spared < STEP3:
        plants &= ~bit(spared)
    return (
        pick(rules, plants & rules.plugs, rules.removed_plugs, stream)
        | pick(rules, plants & ~rules.plugs, rules.removed_others, stream)
    )


cdef inline void fill_deck(Game* game, uint64_t removed, int top, uint64_t key) noexcept nogil:
    """Shuffles the unseen cards into the unknown places, with `top`, if it is a card, in the first."""
    cdef Pile pile
    deck = &game.table.deck
    cdef uint64_t plants = deck.unseen & ~removed, promos = deck.unseen_promos
    cdef int place = deck.top
    if top:
        game.hidden.deck[ring(place)] = top
        place += 1
        if top < STEP3:
            plants &= ~bit(top)
        else:
            promos &= ~bit(top - TRANSFORMER)
    if deck.arranged:
        arrange(&pile, &game.table, plants, promos, keyed(key, DECK_STREAM))
    else:
        gather(&pile, plants, promos)
        shuffle(&pile, game.table.rules, keyed(key, DECK_STREAM))
    cdef int dealt = 0
    for place in range(place, deck.bottom):
        card = deck.known[ring(place)]
        game.hidden.deck[ring(place)] = card if card else pile.cards[dealt]
        dealt += card == NO_CARD
    game.hidden.reshuffle_key = keyed(key, RESHUFFLE_STREAM)
    game.hidden.scripted = False


cdef inline void deal_cards(Game* game, uint64_t key) noexcept nogil:
    cdef Pile plugs
    cdef const Rules* rules = game.table.rules
    cdef uint64_t market = rules.opening
    cdef int top = NO_CARD, wanted = rules.market_size - count_of(market)
    if rules.plugs:
        gather(&plugs, rules.plugs & ~market & ~stacked(rules), 0)
        shuffle(&plugs, rules, keyed(key, REMOVAL_STREAM))
        for i in range(wanted):
            market |= bit(plugs.cards[i])
        if rules.plug_on_top:
            top = plugs.cards[wanted]
    lay_deck(game, market)
    game.ledger.discarded = remove_unseen(&game.table, top, key)
    fill_deck(game, game.ledger.discarded, top, key)
    show_back_of_top_card(game)


cdef inline uint64_t stacked(const Rules* rules) noexcept nogil:
    cdef uint64_t plants = 0
    for i in range(rules.top_cards.count):
        plants |= bit(rules.top_cards.cards[i])
    return plants


cdef inline int deal(Game* game, const Setup* setup, uint64_t key) noexcept nogil:
    """Sets up the deal that this key stands for. Returns the index of its zone."""
    cdef int order[MAX_SEATS]
    cdef uint64_t stream = keyed(key, ORDER_STREAM)
    for seat in range(setup.rules.players):
        place = below(keyed(stream, seat), seat + 1)
        order[seat] = seat
        order[seat], order[place] = order[place], order[seat]
    zone = below(keyed(key, ZONE_STREAM), setup.zone_count)
    lay_table(game, setup, zone, order)
    deal_cards(game, key)
    return zone


cdef inline int any_fitting_top(const Table* table, uint64_t removed, uint64_t key) noexcept nogil:
    """A card with the back that the deck shows."""
    cdef Pile fitting
    cdef uint64_t plants = table.deck.unseen & ~removed
    if table.deck.top_is_plug:
        gather(&fitting, plants & table.rules.plugs, 0)
    else:
        gather(&fitting, plants & ~table.rules.plugs, table.deck.unseen_promos)
    return fitting.cards[below(keyed(key, TOP_CARD_STREAM), fitting.count)]


cdef inline void arrange_to_fit(Game* game, uint64_t removed, int spied, uint64_t key) noexcept nogil:
    """Not every card can lie on top of an arranged deck, so it is dealt until its top card fits."""
    cdef bint shows_plug = game.table.deck.top_is_plug
    for attempt in range(MOST_ATTEMPTS):
        fill_deck(game, removed, NO_CARD, keyed(key, attempt))
        card = top_card(game)
        if card == spied or not spied and is_plug(game.table.rules, card) == shows_plug:
            return


cdef inline void redeal(Game* game, int spied, uint64_t key) noexcept nogil:
    """Replaces all that is hidden by a deck that fits the table, and the top card if it was spied."""
    table = &game.table
    cdef bint top_unknown = cards_left(table) and table.deck.known[ring(table.deck.top)] == NO_CARD
    cdef int top = spied if top_unknown else <int>NO_CARD
    cdef uint64_t removed = remove_unseen(table, top, key)
    if top_unknown and table.deck.arranged:
        arrange_to_fit(game, removed, top, key)
    elif top_unknown and not top and table.rules.plugs:
        fill_deck(game, removed, any_fitting_top(table, removed, key), key)
    else:
        fill_deck(game, removed, top, key)
    game.ledger.discarded = (game.ledger.discarded & ~table.deck.unseen) | removed
