"""Rows of int16, a lane a city, in loops that the compiler vectorises.

A price is kept as `cost << 6 | city`, so the least key of a row names the cheapest city: four times
as fast as an `if`. A negative lane is closed: a city that is full, or one's own. The loops are C
because only `restrict` and a constant length (32 lanes, or 64 for a large zone) keep them free of checks.
"""

from libc.stdint cimport int16_t

cdef enum:
    LANES = 64
    CITY_BITS = 6
    CLOSED = -1
    NO_CITY = 0x7FFF  # the key when every lane is closed

cdef extern from *:
    """
    #define PG_EACH_LANE(wide, step) { int c; \\
        for (c = 0; c < 32; c++) { step; } \\
        if (wide) for (c = 32; c < 64; c++) { step; } }
    #define PG_MIN(a, b) ((a) < (b) ? (a) : (b))
    #define PG_MAX(a, b) ((a) > (b) ? (a) : (b))

    static CYTHON_INLINE int pg_cheapest(const int16_t* reach, const int16_t* fee, int wide) {
        int16_t best = 0x7FFF;
        PG_EACH_LANE(wide,
            int16_t closed = (int16_t)(reach[c] | fee[c]) >> 15;
            int16_t key = (int16_t)((reach[c] + fee[c]) | closed) & 0x7FFF;
            best = PG_MIN(best, key))
        return best;
    }
    static CYTHON_INLINE void pg_lower(int16_t* __restrict row, const int16_t* __restrict other, int wide) {
        PG_EACH_LANE(wide, row[c] = PG_MIN(row[c], other[c]))
    }
    static CYTHON_INLINE void pg_add_nearness(
            int16_t* __restrict score, const int16_t* __restrict route, int16_t radius, int wide) {
        PG_EACH_LANE(wide,
            int16_t spare = radius - ((uint16_t)route[c] >> 6);
            score[c] += PG_MAX(spare, 0))
    }
    static CYTHON_INLINE void pg_discount(int16_t* __restrict out, const int16_t* __restrict fee,
                                          const int16_t* __restrict score, int16_t rate, int wide) {
        PG_EACH_LANE(wide,
            int16_t off = (int16_t)(score[c] * rate) >> 7;
            int16_t most = (int16_t)PG_MAX(fee[c], 0) >> 6;
            out[c] = fee[c] - (int16_t)(PG_MIN(off, most) << 6))
    }
    """
    # The least of reach + fee over the lanes that are open in both.
    int cheapest "pg_cheapest"(const int16_t* reach, const int16_t* fee, bint wide) noexcept nogil
    # row = min(row, other)
    void lower "pg_lower"(int16_t* row, const int16_t* other, bint wide) noexcept nogil
    # score += how far each route's cost stays under the radius; nothing for a closed lane
    void add_nearness "pg_add_nearness"(
        int16_t* score, const int16_t* route, int16_t radius, bint wide
    ) noexcept nogil
    # out = the fees, each less `rate` 128ths of its score, but never below nothing
    void discount "pg_discount"(
        int16_t* out, const int16_t* fee, const int16_t* score, int16_t rate, bint wide
    ) noexcept nogil


cdef inline int cost_in(int key) noexcept nogil:
    return key >> CITY_BITS


cdef inline int city_in(int key) noexcept nogil:
    return key & (LANES - 1)
