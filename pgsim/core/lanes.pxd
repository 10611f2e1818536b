"""Rows of int16, a lane a city, in loops that the compiler vectorises.

A price is kept as `cost << 6 | city`, so the least key of a row names the cheapest city: four times
as fast as an `if`. A negative lane is closed: a city that is full, or one's own. The loops are C
because only `restrict` and a constant length (32 lanes, or 64 for a large zone) keep them free of checks.
"""

from libc.stdint cimport int16_t, uint8_t

cdef enum:
    LANES = 64
    CITY_BITS = 6
    CLOSED = -32768  # so low that adding a fee leaves it negative

cdef extern from *:
    """
    #include <stdint.h>
    #define PG_EACH_LANE(wide, step) { int c; \\
        for (c = 0; c < 32; c++) { step; } \\
        if (wide) for (c = 32; c < 64; c++) { step; } }
    #define PG_MIN(a, b) ((a) < (b) ? (a) : (b))
    #define PG_MAX(a, b) ((a) > (b) ? (a) : (b))
    /* value * rate / 128, as the high half of a product, so that it cannot overflow a lane. */
    #define PG_SHARE(value, rate) (int16_t)((int16_t)((value) << 2) * (int16_t)((rate) << 7) >> 16)

    /* With its top bit flipped, a closed lane is the greatest: SSE2 has no unsigned minimum. */
    #define PG_KEEP_LEAST(best, key) { int16_t flipped = (key) ^ INT16_MIN; best = PG_MIN(best, flipped); }

    static CYTHON_INLINE int pg_price_cities(int16_t* __restrict price, const int16_t* __restrict reach,
                                             const int16_t* __restrict fee, int wide) {
        int16_t best = INT16_MAX;
        PG_EACH_LANE(wide,
            price[c] = (int16_t)(reach[c] + fee[c]) | ((reach[c] | fee[c]) & INT16_MIN);
            PG_KEEP_LEAST(best, price[c]))
        return (int16_t)(best ^ INT16_MIN);
    }
    static CYTHON_INLINE int pg_reprice_cities(int16_t* __restrict price, const int16_t* __restrict route,
                                               const int16_t* __restrict fee, int wide) {
        int16_t best = INT16_MAX;
        PG_EACH_LANE(wide,
            int16_t through = route[c] + fee[c];
            price[c] = PG_MIN(price[c], through);
            PG_KEEP_LEAST(best, price[c]))
        return (int16_t)(best ^ INT16_MIN);
    }
    static CYTHON_INLINE void pg_price_spaces(int16_t* __restrict fee, const uint8_t* __restrict houses,
                                              const int16_t* __restrict rows, int16_t most) {
        for (int c = 0; c < 64; c++) fee[c] = rows[c];
        for (int16_t built = 1; built <= most; built++) {
            for (int c = 0; c < 64; c++) {
                int16_t key = rows[64 * built + c], so_far = fee[c];
                fee[c] = houses[c] == built ? key : so_far;
            }
        }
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
    static CYTHON_INLINE void pg_scale(
            int16_t* __restrict out, const int16_t* __restrict row, int16_t rate, int wide) {
        PG_EACH_LANE(wide, out[c] = PG_SHARE(row[c], rate))
    }
    static CYTHON_INLINE void pg_discount(int16_t* __restrict out, const int16_t* __restrict fee,
                                          const int16_t* __restrict score, int16_t rate, int wide) {
        PG_EACH_LANE(wide,
            int16_t off = PG_SHARE(score[c], rate);
            int16_t most = (int16_t)PG_MAX(fee[c], 0) >> 6;
            out[c] = fee[c] - (int16_t)(PG_MIN(off, most) << 6))
    }
    """
    # price = reach + fee, closed where either is. Returns the least open key; negative if there is none.
    int price_cities "pg_price_cities"(
        int16_t* price, const int16_t* reach, const int16_t* fee, bint wide
    ) noexcept nogil
    # The same after one more house, whose routes these are.
    int reprice_cities "pg_reprice_cities"(
        int16_t* price, const int16_t* route, const int16_t* fee, bint wide
    ) noexcept nogil
    # fee = for each city, its lane of the row for the houses that it has, of which there are `most` at most
    void price_spaces "pg_price_spaces"(
        int16_t* fee, const uint8_t* houses, const int16_t* rows, int16_t most
    ) noexcept nogil
    # row = min(row, other)
    void lower "pg_lower"(int16_t* row, const int16_t* other, bint wide) noexcept nogil
    # score += how far each route's cost stays under the radius; nothing for a closed lane
    void add_nearness "pg_add_nearness"(
        int16_t* score, const int16_t* route, int16_t radius, bint wide
    ) noexcept nogil
    # out = `rate` 128ths of the row, for a rate under 256
    void scale "pg_scale"(int16_t* out, const int16_t* row, int16_t rate, bint wide) noexcept nogil
    # out = the fees, each less `rate` 128ths of its score, but never below nothing
    void discount "pg_discount"(
        int16_t* out, const int16_t* fee, const int16_t* score, int16_t rate, bint wide
    ) noexcept nogil


cdef inline int cost_in(int key) noexcept nogil:
    return key >> CITY_BITS


cdef inline int city_in(int key) noexcept nogil:
    return key & (LANES - 1)
