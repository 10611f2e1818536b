"""The deck, and what the players know of it."""

from libc.stdint cimport UINT32_MAX, int32_t, uint32_t, uint64_t, uint8_t

from pgsim.core.bits cimport bit, has, lowest, without_lowest
from pgsim.core.rng cimport keyed
from pgsim.core.rulebook cimport CARDS, NO_CARD, STEP3, TRANSFORMER, Rules, Stack
from pgsim.core.state cimport DECK_RING, DeckInView, Game, Table

cdef enum:
    RANKED_AT_ONCE = 16

cdef extern from *:
    """
    #include <stdint.h>
    #ifdef __GNUC__  /* unrolled first, a short loop is no longer vectorised */
    #define PG_KEEP_LOOP _Pragma("GCC unroll 4")
    #else
    #define PG_KEEP_LOOP
    #endif
    static CYTHON_INLINE void pg_count_smaller(int32_t* __restrict out, const int32_t* __restrict some,
                                               const int32_t* __restrict keys, Py_ssize_t count) {
        int32_t smaller[16] = {0};
        for (Py_ssize_t k = 0; k < count; k++) {
            PG_KEEP_LOOP for (int c = 0; c < 16; c++) smaller[c] += keys[k] < some[c];
        }
        for (int c = 0; c < 16; c++) out[c] = smaller[c];
    }
    """
    # out = for each of the RANKED_AT_ONCE keys at `some`, how many of the keys are smaller
    void count_smaller "pg_count_smaller"(
        int32_t* out, const int32_t* some, const int32_t* keys, Py_ssize_t count
    ) noexcept nogil

cdef struct Pile:
    int count
    uint8_t cards[<int>CARDS + 1]


cdef inline void gather(Pile* pile, uint64_t plants, uint64_t promos) noexcept nogil:
    cdef int count = 0
    while plants:
        pile.cards[count] = lowest(plants)
        plants = without_lowest(plants)
        count += 1
    while promos:
        pile.cards[count] = TRANSFORMER + lowest(promos)
        promos = without_lowest(promos)
        count += 1
    pile.count = count


cdef inline void sort_pile(Pile* pile, int32_t* key) noexcept nogil:
    """Counts the smaller keys for sixteen cards at a time: no branch to mispredict, and it vectorises."""
    cdef int32_t smaller[<int>CARDS + RANKED_AT_ONCE]
    cdef Py_ssize_t count = pile.count, first = 0, i
    for i in range(count):
        key[i] = key[i] << 7 | pile.cards[i]
    for i in range(RANKED_AT_ONCE):
        key[count + i] = 0
    while first < count:
        count_smaller(&smaller[first], &key[first], key, count)
        first += RANKED_AT_ONCE
    for i in range(count):
        pile.cards[smaller[i]] = key[i] & 127


cdef inline int32_t shuffle_key(const Rules* rules, uint64_t stream, int card) noexcept nogil:
    return <int32_t>(keyed(stream, rules.plant[card].label) >> 40)


cdef inline void shuffle(Pile* pile, const Rules* rules, uint64_t stream) noexcept nogil:
    """By one random key a card, so that two slightly different decks come out much the same."""
    cdef int32_t key[<int>CARDS + RANKED_AT_ONCE]
    for i in range(pile.count):
        key[i] = shuffle_key(rules, stream, pile.cards[i])
    sort_pile(pile, key)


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


cdef inline int ring(int place) noexcept nogil:
    return place & (DECK_RING - 1)


cdef inline int cards_left(const Table* table) noexcept nogil:
    return table.deck.bottom - table.deck.top


cdef inline int top_card(const Game* game) noexcept nogil:
    return game.hidden.deck[ring(game.table.deck.top)] if cards_left(&game.table) else <int>NO_CARD


cdef inline bint is_plug(const Rules* rules, int card) noexcept nogil:
    return card < STEP3 and has(rules.plugs, card)


cdef inline void show_back_of_top_card(Game* game) noexcept nogil:
    game.table.deck.top_is_plug = is_plug(game.table.rules, top_card(game))


cdef inline int take_top_card(Game* game) noexcept nogil:
    deck = &game.table.deck
    cdef int card = game.hidden.deck[ring(deck.top)]
    deck.top += 1
    if card <= STEP3:
        deck.unseen &= ~bit(card)
    else:
        deck.unseen_promos &= ~(1 << (card - TRANSFORMER))
    show_back_of_top_card(game)
    return card


cdef inline void pull_from_deck(Game* game, int card) noexcept nogil:
    """A card that is in it, from wherever it lies."""
    deck, cards = &game.table.deck, &game.hidden.deck[0]
    cdef int found = deck.top, place
    while cards[ring(found)] != card:
        found += 1
    for place in range(found, deck.top, -1):
        cards[ring(place)], deck.known[ring(place)] = cards[ring(place - 1)], deck.known[ring(place - 1)]
    cards[ring(deck.top)] = card
    take_top_card(game)


cdef inline void lay_openly(Game* game, int place, int card) noexcept nogil:
    game.hidden.deck[ring(place)] = game.table.deck.known[ring(place)] = card


cdef inline void put_under(Game* game, int card) noexcept nogil:
    lay_openly(game, game.table.deck.bottom, card)
    game.table.deck.bottom += 1


cdef inline void put_on_top(Game* game, const Stack* stack) noexcept nogil:
    game.table.deck.top -= stack.count
    for i in range(stack.count):
        lay_openly(game, game.table.deck.top + i, stack.cards[i])
    show_back_of_top_card(game)


cdef inline uint64_t plants_in_deck(const Game* game) noexcept nogil:
    """The Step 3 card counts as one."""
    cdef uint64_t plants = 0
    for place in range(game.table.deck.top, game.table.deck.bottom):
        card = game.hidden.deck[ring(place)]
        plants |= bit(card) if card <= STEP3 else 0
    return plants


cdef inline void sort_as_scripted(Pile* pile, const uint8_t* script, int length) noexcept nogil:
    """Cards that the script leaves out go last."""
    cdef int32_t key[<int>CARDS + RANKED_AT_ONCE]
    for i in range(pile.count):
        key[i] = 0
        while key[i] < length and script[key[i]] != pile.cards[i]:
            key[i] += 1
    sort_pile(pile, key)


cdef inline void forget_order(DeckInView* deck) noexcept nogil:
    """Everybody knows which cards they saw go under the deck, but no longer where these are."""
    cdef uint64_t plants = 0
    cdef int promos = 0, place
    cdef bint all_known = True
    for place in range(deck.top, deck.bottom):
        card = deck.known[ring(place)]
        deck.known[ring(place)] = NO_CARD
        if card == NO_CARD:
            all_known = False
        elif card < STEP3:
            plants |= bit(card)
        else:
            promos |= 1 << (card - TRANSFORMER)
    if all_known:
        deck.unseen = deck.maybe_removed = deck.unseen_promos = 0
    deck.unseen |= plants
    deck.maybe_removed &= ~plants
    deck.unseen_promos |= promos
    deck.arranged = False


cdef inline void reshuffle(Game* game, int which) noexcept nogil:
    """One of the SHUFFLES."""
    cdef Pile pile
    deck, hidden = &game.table.deck, &game.hidden
    forget_order(deck)
    pile.count = cards_left(&game.table)
    for i in range(pile.count):
        pile.cards[i] = hidden.deck[ring(deck.top + i)]
    if hidden.scripted:
        sort_as_scripted(&pile, hidden.shuffled[which], hidden.shuffled_count[which])
    else:
        shuffle(&pile, game.table.rules, keyed(hidden.reshuffle_key, which) if which else hidden.reshuffle_key)
    hidden.shuffled_count[which] = pile.count
    for i in range(pile.count):
        hidden.deck[ring(deck.top + i)] = hidden.shuffled[which][i] = pile.cards[i]
    show_back_of_top_card(game)
