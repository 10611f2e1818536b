"""Keyed randomness. A number is a hash of what it is for, so nothing depends on what was drawn before."""

from libc.stdint cimport uint64_t

cdef enum Stream:
    ZONE_STREAM
    ORDER_STREAM
    REMOVAL_STREAM    # which cards open the market and which leave unseen
    DECK_STREAM
    RESHUFFLE_STREAM
    TOP_CARD_STREAM
    FORK_STREAM
    SEAT_STREAM       # the first of one stream a seat
    HOUSE_RULE_STREAM = 100


cdef inline uint64_t keyed(uint64_t key, uint64_t purpose) noexcept nogil:
    """Output number `purpose` of the SplitMix64 generator that starts at `key`."""
    cdef uint64_t z = key + (purpose + 1) * 0x9E3779B97F4A7C15ULL
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint64_t deal_key(uint64_t seed, uint64_t deal) noexcept nogil:
    return keyed(keyed(0, seed), deal)


cdef inline int below(uint64_t random, int count) noexcept nogil:
    return <int>(((random >> 32) * <uint64_t>count) >> 32)
