"""Sets of cards, cities or seats, as the bits of one word."""

from libc.stdint cimport uint64_t

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static __inline int pg_lowest(unsigned __int64 s) { unsigned long n; _BitScanForward64(&n, s); return n; }
    static __inline int pg_highest(unsigned __int64 s) { unsigned long n; _BitScanReverse64(&n, s); return n; }
    #else
    #define pg_lowest(s) __builtin_ctzll(s)
    #define pg_highest(s) (63 - __builtin_clzll(s))
    #endif
    """
    # Neither is defined for the empty set.
    int lowest "pg_lowest"(uint64_t members) noexcept nogil
    int highest "pg_highest"(uint64_t members) noexcept nogil


cdef inline uint64_t bit(int member) noexcept nogil:
    return <uint64_t>1 << member


cdef inline bint has(uint64_t members, int member) noexcept nogil:
    return <int>(members >> member) & 1


cdef inline uint64_t without_lowest(uint64_t members) noexcept nogil:
    return members & (members - 1)


cdef inline int count_of(uint64_t members) noexcept nogil:
    """Adds up pairs, nibbles, then bytes: the default build has no instruction for it."""
    members -= (members >> 1) & 0x5555555555555555ULL
    members = (members & 0x3333333333333333ULL) + ((members >> 2) & 0x3333333333333333ULL)
    return <int>((((members + (members >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL) >> 56)


cdef inline int clamp(int value, int low, int high) noexcept nogil:
    return min(max(value, low), high)
