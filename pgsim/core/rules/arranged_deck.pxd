"""The unknown cards of a deck that the set-up does not simply shuffle: a sorted one, or one made in piles."""

from libc.stdint cimport int32_t, uint64_t

from pgsim.core.bits cimport bit, clamp, count_of, has
from pgsim.core.rng cimport below, keyed
from pgsim.core.rulebook cimport CARDS, STEP3, Rules
from pgsim.core.rules.deck cimport RANKED_AT_ONCE, Pile, gather, pick, shuffle_key, sort_pile
from pgsim.core.state cimport Table

cdef enum:
    TIER_SHIFT = 17   # a shuffle key has 24 bits, of which the tier takes the top seven
    NEAR_STREAM = -1  # beside the cards' labels
    PROMO_STREAM = -2


cdef inline uint64_t pile_near_top(const Table* table, uint64_t plants, uint64_t stream) noexcept nogil:
    """What is left of it: the plants that start near the top, and those that were shuffled with them."""
    cdef const Rules* rules = table.rules
    cdef uint64_t near = plants & rules.near_top
    cdef int others = count_of(table.deck.unseen & rules.box) - rules.below_near_top - count_of(near)
    return near | pick(rules, plants & ~near, clamp(others, 0, count_of(plants & ~near)), stream)


cdef inline void shuffle_in_tiers(Pile* pile, const Rules* rules, uint64_t first, uint64_t stream) noexcept nogil:
    """The plants in `first` go above all the others."""
    cdef int32_t key[<int>CARDS + RANKED_AT_ONCE]
    for i in range(pile.count):
        card = pile.cards[i]
        tier = 0 if has(first, card) else rules.plant[card].tier
        key[i] = tier << TIER_SHIFT | shuffle_key(rules, stream, card) >> (24 - TIER_SHIFT)
    sort_pile(pile, key)


cdef inline int cards_above_step3(const Pile* pile, const Rules* rules) noexcept nogil:
    for i in range(pile.count):
        if pile.cards[i] == STEP3:
            return i
    return pile.count - rules.cards_under_step3


cdef inline void insert_card(Pile* pile, int place, int card) noexcept nogil:
    for i in range(pile.count, place, -1):
        pile.cards[i] = pile.cards[i - 1]
    pile.cards[place] = card
    pile.count += 1


cdef inline void arrange(
    Pile* pile, const Table* table, uint64_t plants, uint64_t promos, uint64_t stream
) noexcept nogil:
    """Top first. Promo cards go anywhere below the spare plug cards and above the Step 3 card."""
    cdef Pile extras
    cdef const Rules* rules = table.rules
    cdef uint64_t flux = plants & bit(rules.flux), first = 0
    plants &= ~flux
    if rules.near_top:
        first = pile_near_top(table, plants, keyed(stream, NEAR_STREAM))
    gather(pile, plants, 0)
    shuffle_in_tiers(pile, rules, first, stream)
    gather(&extras, flux, promos)
    cdef int highest_place = count_of(plants & rules.plugs) * rules.spare_plugs_on_top
    cdef int places = max(cards_above_step3(pile, rules) - highest_place, 0) + 1
    for i in range(extras.count):
        key = keyed(keyed(stream, PROMO_STREAM), rules.plant[extras.cards[i]].label)
        insert_card(pile, highest_place + below(key, places + i), extras.cards[i])
