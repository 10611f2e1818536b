"""The set-up, and dealing afresh whatever is hidden in a game under way."""

from libc.stdint cimport UINT32_MAX, uint32_t, uint64_t
from libc.string cimport memset

from pgsim.core.bits cimport bit, count_of, lowest, without_lowest
from pgsim.core.rng cimport (
    DECK_STREAM, ORDER_STREAM, REMOVAL_STREAM, RESHUFFLE_STREAM, TOP_CARD_STREAM, ZONE_STREAM, below, keyed,
)
from pgsim.core.rulebook cimport MAX_SEATS, NO_CARD, STEP3, TRANSFORMER, Rules, Zone
from pgsim.core.rules.board cimport open_spaces
from pgsim.core.rules.deck cimport (
    Pile, cards_left, gather, put_under, ring, show_back_of_top_card, shuffle, shuffle_key,
)
from pgsim.core.state cimport NOBODY, ROUND_OVER, Game, Table
from pgsim.core.tokens cimport Tokens


cdef inline void lay_table(Game* game, const Rules* rules, const Zone* zone, const int* order) noexcept nogil:
    """Everything but the cards."""
    memset(game, 0, sizeof(Game))
    table = &game.table
    table.rules = rules
    table.zone = zone
    table.step = 1
    table.spy = NOBODY
    table.decision = ROUND_OVER
    table.supply = rules.tokens
    for side in range(rules.sides):
        table.fuel[side] = rules.market[side].start
        table.supply -= <Tokens>rules.market[side].start
    for place in range(rules.players):
        seat = table.order[place] = order[place]
        table.company[seat].money = rules.start_money[place]
        game.ledger.account[seat].start_order = place + 1
        game.ledger.account[seat].first_city = NOBODY
    open_spaces(table)


cdef inline void lay_deck(Game* game, uint64_t market) noexcept nogil:
    """The market, and the deck as the players know it: its unknown places are still to be filled."""
    cdef const Rules* rules = game.table.rules
    deck = &game.table.deck
    game.table.market = market
    deck.unseen = rules.box & ~market
    deck.unseen_promos = rules.promos
    deck.bottom = rules.plug_on_top
    for i in range(rules.top_cards.count):
        put_under(game, rules.top_cards.cards[i])
        deck.unseen &= ~bit(rules.top_cards.cards[i])
    if rules.flux:
        deck.unseen |= bit(rules.flux)
    deck.bottom += count_of(deck.unseen) + count_of(rules.promos) - rules.plug_on_top
    deck.bottom -= rules.removed_plugs + rules.removed_others
    if not rules.beginner:
        put_under(game, STEP3)


cdef inline uint64_t pick(const Rules* rules, uint64_t plants, int count, uint64_t stream) noexcept nogil:
    """The first `count` of these plants once they are shuffled. So few are found sooner than all are sorted."""
    cdef uint32_t key[<int>STEP3]
    cdef uint32_t floor = 0, least
    cdef uint64_t picked = 0
    cdef int size = 0, i
    while plants and count:
        key[size] = shuffle_key(rules, stream, lowest(plants)) << 7 | lowest(plants)
        plants, size = without_lowest(plants), size + 1
    for _ in range(count):
        least = UINT32_MAX
        for i in range(size):
            least = min(least, <uint32_t>(key[i] - floor))  # those picked already wrap round
        picked |= bit((floor + least) & 63)
        floor += least + 1
    return picked


cdef inline uint64_t remove_unseen(const Table* table, int spared, uint64_t key) noexcept nogil:
    cdef const Rules* rules = table.rules
    if table.step3_drawn:
        return 0  # every unseen card is in the deck by now
    cdef uint64_t stream = keyed(key, REMOVAL_STREAM), plants = table.deck.unseen & rules.removable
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


cdef inline int deal(
    Game* game, const Rules* rules, const Zone* zones, int zone_count, uint64_t key
) noexcept nogil:
    """Sets up the deal that this key stands for. Returns the index of its zone."""
    cdef int order[MAX_SEATS]
    cdef uint64_t stream = keyed(key, ORDER_STREAM)
    for seat in range(rules.players):
        place = below(keyed(stream, seat), seat + 1)
        order[seat] = seat
        order[seat], order[place] = order[place], order[seat]
    zone = below(keyed(key, ZONE_STREAM), zone_count)
    lay_table(game, rules, &zones[zone], order)
    deal_cards(game, key)
    return zone


cdef inline void redeal(Game* game, int spied, uint64_t key) noexcept nogil:
    """Replaces all that is hidden by a deck that fits the table, and the top card if it was spied."""
    cdef Pile fitting
    table = &game.table
    cdef bint top_unknown = cards_left(table) and table.deck.known[ring(table.deck.top)] == NO_CARD
    cdef int top = spied if top_unknown else <int>NO_CARD
    cdef uint64_t removed = remove_unseen(table, top, key), plants = table.deck.unseen & ~removed
    if top_unknown and not top and table.rules.plugs:
        if table.deck.top_is_plug:
            gather(&fitting, plants & table.rules.plugs, 0)
        else:
            gather(&fitting, plants & ~table.rules.plugs, table.deck.unseen_promos)
        top = fitting.cards[below(keyed(key, TOP_CARD_STREAM), fitting.count)]
    fill_deck(game, removed, top, key)
    game.ledger.discarded = (game.ledger.discarded & ~table.deck.unseen) | removed
