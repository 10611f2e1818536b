"""The network of network.h, as Cython sees it."""

from libc.stdint cimport int16_t, int32_t

cdef extern from "pgsim/core/players/learned/vector_paths.h":
    enum:
        SEAT_INPUTS
        TABLE_INPUTS
        FIRST_UNITS
        SECOND_UNITS
        INPUT_BITS
        WEIGHT_BITS
        LOGIT_BITS

    ctypedef struct Weights:
        pass

    ctypedef struct SeatSums:
        pass

    ctypedef struct Sums:
        SeatSums seat[6]

    ctypedef void (*Forward)(
        const Weights* weights, Sums* sums, const int16_t* table, const int16_t* seats, int players, int32_t* logits
    ) noexcept nogil

    Forward forward_on(const char* path) noexcept nogil

# Weights, with the vector path that runs them.
cdef struct Network:
    const Weights* weights
    Forward forward
