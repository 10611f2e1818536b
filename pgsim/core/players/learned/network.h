/* The learned player's network, in integers, so that every machine and vector path gives the same number.
 *
 *   first[seat]  = relu(seat inputs x seat weights + table inputs x table weights + bias)
 *   pooled       = the mean of `first` over the seats, then its maximum
 *   second[seat] = relu(first[seat] x own weights + pooled x pooled weights + bias)
 *   logit[seat]  = second[seat] . output weights
 *
 * Each product of a vector and a matrix is kept, and only the rows of inputs that changed are added to it.
 * Sums wrap round on every path, so not even the largest weights can make two paths differ.
 */
#ifndef PGSIM_NETWORK_H
#define PGSIM_NETWORK_H

#include <stdint.h>
#include <string.h>

#ifdef __GNUC__
#define PG_ALWAYS_INLINE static inline __attribute__((always_inline))
#define PG_CACHE_ALIGNED __attribute__((aligned(64)))
#else
#define PG_ALWAYS_INLINE static __inline
#define PG_CACHE_ALIGNED
#endif

enum {
    NETWORK_SEATS = 6,
    SEAT_INPUTS = 128, /* the vector paths take inputs in 128s, and 64 or 128 units */
    TABLE_INPUTS = 128,
    FIRST_UNITS = 128,
    SECOND_UNITS = 64,
    INPUT_BITS = 8, /* the bits after the binary point */
    WEIGHT_BITS = 12,
    UNIT_BITS = 9,
    LOGIT_BITS = 12,
    UNIT_LIMIT = 16383
};

/* Weights are by pair of inputs, then by unit, then by input of the pair: what one multiply-add takes. */
typedef struct {
    int16_t seat[SEAT_INPUTS * FIRST_UNITS];
    int16_t table[TABLE_INPUTS * FIRST_UNITS];
    int16_t own[FIRST_UNITS * SECOND_UNITS];
    int16_t pooled[2 * FIRST_UNITS * SECOND_UNITS];
    int16_t first_bias[FIRST_UNITS];
    int16_t second_bias[SECOND_UNITS];
    int16_t output[SECOND_UNITS];
} Weights;

/* The products, and the inputs that they are of. All zeros is the state for inputs of zero. */
typedef struct {
    int16_t inputs[SEAT_INPUTS];
    int32_t from_inputs[FIRST_UNITS];
    int16_t first[FIRST_UNITS];
    int32_t from_first[SECOND_UNITS];
} SeatSums;

typedef struct PG_CACHE_ALIGNED {
    int16_t inputs[TABLE_INPUTS];
    int32_t from_inputs[FIRST_UNITS];
    int16_t pooled[2 * FIRST_UNITS];
    int32_t from_pooled[SECOND_UNITS];
    SeatSums seat[NETWORK_SEATS];
} Sums;

/* sums += (now - seen) x weights, and then seen = now. This is all that differs between vector paths. */
typedef void (*AddChanges)(int32_t* sums, int16_t* seen, const int16_t* now, const int16_t* weights,
                           int inputs, int units);

typedef void (*Forward)(const Weights* weights, Sums* sums, const int16_t* table, const int16_t* seats,
                        int players, int32_t* logits);

PG_ALWAYS_INLINE void activate(int16_t* __restrict out, const int32_t* own, const int32_t* shared,
                               const int16_t* bias, int units, int input_bits) {
    for (int unit = 0; unit < units; unit++) {
        uint32_t sum = (uint32_t)own[unit] + (uint32_t)shared[unit] + ((uint32_t)bias[unit] << input_bits);
        int32_t level = (int32_t)sum >> (input_bits + WEIGHT_BITS - UNIT_BITS);
        level = level < 0 ? 0 : level;
        out[unit] = (int16_t)(level > UNIT_LIMIT ? UNIT_LIMIT : level);
    }
}

PG_ALWAYS_INLINE void pool(int16_t* __restrict pooled, const int16_t* __restrict first, int16_t share) {
    for (int unit = 0; unit < FIRST_UNITS; unit++) {
        int16_t most = pooled[FIRST_UNITS + unit];
        pooled[unit] += (int16_t)(first[unit] * share >> 16);
        pooled[FIRST_UNITS + unit] = first[unit] > most ? first[unit] : most;
    }
}

PG_ALWAYS_INLINE int32_t logit_of(const int16_t* second, const int16_t* output) {
    uint32_t sum = 0;
    for (int unit = 0; unit < SECOND_UNITS; unit++) sum += (uint32_t)(second[unit] * output[unit]);
    return (int32_t)sum >> (UNIT_BITS + WEIGHT_BITS - LOGIT_BITS);
}

/* Inlined into each path's own function, where the compiler also vectorises the loops above for that path. */
PG_ALWAYS_INLINE void forward_with(AddChanges add_changes, const Weights* weights, Sums* sums,
                                   const int16_t* table, const int16_t* seats, int players, int32_t* logits) {
    int16_t first[NETWORK_SEATS][FIRST_UNITS], pooled[2 * FIRST_UNITS] = {0}, second[SECOND_UNITS];
    add_changes(sums->from_inputs, sums->inputs, table, weights->table, TABLE_INPUTS, FIRST_UNITS);
    for (int seat = 0; seat < players; seat++) {
        SeatSums* own = &sums->seat[seat];
        add_changes(own->from_inputs, own->inputs, seats + seat * SEAT_INPUTS, weights->seat, SEAT_INPUTS, FIRST_UNITS);
        activate(first[seat], own->from_inputs, sums->from_inputs, weights->first_bias, FIRST_UNITS, INPUT_BITS);
        pool(pooled, first[seat], (int16_t)(65535 / players));
    }
    add_changes(sums->from_pooled, sums->pooled, pooled, weights->pooled, 2 * FIRST_UNITS, SECOND_UNITS);
    for (int seat = 0; seat < players; seat++) {
        SeatSums* own = &sums->seat[seat];
        add_changes(own->from_first, own->first, first[seat], weights->own, FIRST_UNITS, SECOND_UNITS);
        activate(second, own->from_first, sums->from_pooled, weights->second_bias, SECOND_UNITS, UNIT_BITS);
        logits[seat] = logit_of(second, weights->output);
    }
}

#endif
