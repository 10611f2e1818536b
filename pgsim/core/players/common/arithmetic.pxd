"""Integer arithmetic that the players share. None of it branches or divides."""

from libc.stdint cimport int64_t

cdef enum:
    CENTS = 100  # judgements are in hundredths of an Elektro


cdef inline int percent(int64_t hundredths) noexcept nogil:
    """Divides by 100, rounding down, in half the instructions of a signed division."""
    return <int>((hundredths * 5243) >> 19)


cdef inline int thousandths_as_128ths(int thousandths) noexcept nogil:
    return thousandths * 131 >> 10


cdef inline int times_128ths(int value, int share) noexcept nogil:
    return value * share >> 7


cdef inline int times_256ths(int value, int share) noexcept nogil:
    return value * share >> 8


cdef inline int only_if(int value, bint condition) noexcept nogil:
    """The value, or else 0. The condition must be 0 or 1."""
    return value & -condition


cdef inline int scored(int score, int option) noexcept nogil:
    """A score with its option, under 64, as one number. The greatest has the best score, then the highest option."""
    return score * 64 + option


cdef inline int score_in(int scored_option) noexcept nogil:
    return scored_option >> 6


cdef inline int option_in(int scored_option) noexcept nogil:
    return scored_option & 63


cdef inline int lowest_first(int option) noexcept nogil:
    """Put round an option on its way into `scored` and out again, so that ties go to the lowest."""
    return 63 - option


cdef inline int nth_rival(int seat, int n) noexcept nogil:
    return n + (n >= seat)
