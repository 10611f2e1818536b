"""The deck, and what the players know of it."""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from pgsim.core.bits cimport bit, has, lowest, without_lowest
from pgsim.core.rng cimport keyed
from pgsim.core.rulebook cimport CARDS, NO_CARD, STEP3, TRANSFORMER, Rules, Stack
from pgsim.core.state cimport DECK_RING, Game, Hidden, Table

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


cdef inline int ring(int place) noexcept nogil:
    return place & (DECK_RING - 1)


cdef inline int cards_left(const Table* table) noexcept nogil:
    return table.deck.bottom - table.deck.top


cdef inline int top_card(const Game* game) noexcept nogil:
    return game.hidden.deck[ring(game.table.deck.top)] if cards_left(&game.table) else <int>NO_CARD


cdef inline void show_back_of_top_card(Game* game) noexcept nogil:
    card = top_card(game)
    game.table.deck.top_is_plug = card < STEP3 and has(game.table.rules.plugs, card)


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


cdef inline void sort_as_scripted(Pile* pile, const Hidden* hidden) noexcept nogil:
    """Cards that the script leaves out go last."""
    cdef int32_t key[<int>CARDS + RANKED_AT_ONCE]
    for i in range(pile.count):
        key[i] = 0
        while key[i] < hidden.reshuffled_count and hidden.reshuffled[key[i]] != pile.cards[i]:
            key[i] += 1
    sort_pile(pile, key)


cdef inline void reshuffle(Game* game) noexcept nogil:
    """Everybody saw these cards go under the deck; now nobody knows their order."""
    cdef Pile pile
    deck = &game.table.deck
    deck.unseen = deck.unseen_promos = 0
    for place in range(deck.top, deck.bottom):
        card = deck.known[ring(place)]
        deck.known[ring(place)] = NO_CARD
        if card < STEP3:
            deck.unseen |= bit(card)
        else:
            deck.unseen_promos |= 1 << (card - TRANSFORMER)
    gather(&pile, deck.unseen, deck.unseen_promos)
    if game.hidden.scripted:
        sort_as_scripted(&pile, &game.hidden)
    else:
        shuffle(&pile, game.table.rules, game.hidden.reshuffle_key)
    game.hidden.reshuffled_count = pile.count
    for i in range(pile.count):
        game.hidden.deck[ring(deck.top + i)] = game.hidden.reshuffled[i] = pile.cards[i]
    show_back_of_top_card(game)
