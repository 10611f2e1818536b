/* The network's one hot loop for each instruction set, and which of them this processor has.
 *
 * Each function names its own target, so the default build holds them all and needs no -march.
 */
#ifndef PGSIM_VECTOR_PATHS_H
#define PGSIM_VECTOR_PATHS_H

#include "network.h"

PG_ALWAYS_INLINE void add_changes_portable(int32_t* __restrict sums, int16_t* seen, const int16_t* now,
                                           const int16_t* weights, int inputs, int units) {
    for (int input = 0; input < inputs; input += 2) {
        int16_t even = now[input] - seen[input], odd = now[input + 1] - seen[input + 1];
        const int16_t* row = weights + input * units;
        if (even | odd)
            for (int unit = 0; unit < units; unit++)
                sums[unit] = (uint32_t)sums[unit] + (uint32_t)(row[2 * unit] * even) + (uint32_t)(row[2 * unit + 1] * odd);
    }
    memcpy(seen, now, inputs * sizeof(int16_t));
}

static void forward_portable(const Weights* weights, Sums* sums, const int16_t* table, const int16_t* seats,
                             int players, int32_t* logits) {
    forward_with(add_changes_portable, weights, sums, table, seats, players, logits);
}

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define PG_AVX512 __attribute__((target("avx512f,avx512bw,avx512vl,avx512vnni,bmi,popcnt")))
#define PG_AVX2 __attribute__((target("avx2,bmi")))

/* The changed pairs are listed first, so that one loop, with one branch to mispredict, adds them all. */
PG_AVX512 PG_ALWAYS_INLINE void add_changes_avx512(int32_t* sums, int16_t* seen, const int16_t* now,
                                                   const int16_t* weights, int inputs, int units) {
    int32_t change[128 + 16], offset[128 + 16];
    __m512i sum[8], lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    int count = 0, vectors = units / 16, chains = 8 / vectors; /* eight sums hide the multiply-add's latency */
    for (int input = 0; input < inputs; input += 32) {
        __m512i fresh = _mm512_loadu_si512(now + input);
        __m512i pairs = _mm512_sub_epi16(fresh, _mm512_loadu_si512(seen + input));
        __m512i rows = _mm512_add_epi32(_mm512_mullo_epi32(lanes, _mm512_set1_epi32(2 * units)), _mm512_set1_epi32(input * units));
        __mmask16 changed = _mm512_test_epi32_mask(pairs, pairs);
        _mm512_storeu_si512(seen + input, fresh);
        _mm512_storeu_si512(change + count, _mm512_maskz_compress_epi32(changed, pairs));
        _mm512_storeu_si512(offset + count, _mm512_maskz_compress_epi32(changed, rows));
        count += __builtin_popcount(changed);
    }
    change[count] = offset[count] = 0;
    for (int v = 0; v < 8; v++) sum[v] = v < vectors ? _mm512_loadu_si512(sums + 16 * v) : _mm512_setzero_si512();
    for (int i = 0; i < count; i += chains)
        for (int v = 0; v < 8; v++) {
            const int16_t* row = weights + offset[i + v / vectors] + 32 * (v % vectors);
            sum[v] = _mm512_dpwssd_epi32(sum[v], _mm512_set1_epi32(change[i + v / vectors]), _mm512_loadu_si512(row));
        }
    for (int v = 0; v < vectors; v++)
        _mm512_storeu_si512(sums + 16 * v, chains == 1 ? sum[v] : _mm512_add_epi32(sum[v], sum[(v + vectors) % 8]));
}

PG_AVX512 static void forward_avx512(const Weights* weights, Sums* sums, const int16_t* table,
                                     const int16_t* seats, int players, int32_t* logits) {
    forward_with(add_changes_avx512, weights, sums, table, seats, players, logits);
}

PG_AVX2 PG_ALWAYS_INLINE void add_rows_avx2(int32_t* sums, const int32_t* change, uint64_t changed,
                                            const int16_t* weights, int units) {
    __m256i sum[8];
    for (int v = 0; v < 8; v++) sum[v] = _mm256_loadu_si256((const __m256i*)sums + v);
    for (; changed; changed &= changed - 1) {
        int pair = __builtin_ctzll(changed);
        const __m256i* row = (const __m256i*)(weights + 2 * pair * units);
        for (int v = 0; v < 8; v++)
            sum[v] = _mm256_add_epi32(sum[v], _mm256_madd_epi16(_mm256_set1_epi32(change[pair]), _mm256_loadu_si256(row + v)));
    }
    for (int v = 0; v < 8; v++) _mm256_storeu_si256((__m256i*)sums + v, sum[v]);
}

/* 128 inputs and 64 units at a time: a word of bits, and half of the registers. */
PG_AVX2 PG_ALWAYS_INLINE void add_changes_avx2(int32_t* sums, int16_t* seen, const int16_t* now,
                                               const int16_t* weights, int inputs, int units) {
    for (int first = 0; first < inputs; first += 128) {
        int32_t change[64];
        uint64_t same = 0;
        for (int v = 0; v < 8; v++) {
            __m256i fresh = _mm256_loadu_si256((const __m256i*)(now + first) + v);
            __m256i pairs = _mm256_sub_epi16(fresh, _mm256_loadu_si256((const __m256i*)(seen + first) + v));
            __m256i zeros = _mm256_cmpeq_epi32(pairs, _mm256_setzero_si256());
            _mm256_storeu_si256((__m256i*)(seen + first) + v, fresh);
            _mm256_storeu_si256((__m256i*)change + v, pairs);
            same |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(zeros)) << 8 * v;
        }
        for (int unit = 0; unit < units; unit += 64)
            add_rows_avx2(sums + unit, change, ~same, weights + first * units + 2 * unit, units);
    }
}

PG_AVX2 static void forward_avx2(const Weights* weights, Sums* sums, const int16_t* table, const int16_t* seats,
                                 int players, int32_t* logits) {
    forward_with(add_changes_avx2, weights, sums, table, seats, players, logits);
}
#endif

#if defined(__GNUC__) && defined(__aarch64__)
#include <arm_neon.h>

/* 64 units at a time: half of the registers. */
PG_ALWAYS_INLINE void add_changes_neon(int32_t* sums, int16_t* seen, const int16_t* now, const int16_t* weights,
                                       int inputs, int units) {
    uint8_t changed[128];
    int count = 0;
    for (int input = 0; input < inputs; input += 2) {
        changed[count] = input;
        count += memcmp(now + input, seen + input, 2 * sizeof(int16_t)) != 0;
    }
    for (int unit = 0; unit < units; unit += 64) {
        int32x4_t sum[16];
        for (int v = 0; v < 16; v++) sum[v] = vld1q_s32(sums + unit + 4 * v);
        for (int i = 0; i < count; i++) {
            int input = changed[i];
            int16_t even = now[input] - seen[input], odd = now[input + 1] - seen[input + 1];
            for (int v = 0; v < 16; v += 2) {
                int16x8x2_t row = vld2q_s16(weights + input * units + 2 * (unit + 4 * v));
                sum[v] = vmlal_n_s16(vmlal_n_s16(sum[v], vget_low_s16(row.val[0]), even), vget_low_s16(row.val[1]), odd);
                sum[v + 1] = vmlal_high_n_s16(vmlal_high_n_s16(sum[v + 1], row.val[0], even), row.val[1], odd);
            }
        }
        for (int v = 0; v < 16; v++) vst1q_s32(sums + unit + 4 * v, sum[v]);
    }
    memcpy(seen, now, inputs * sizeof(int16_t));
}

static void forward_neon(const Weights* weights, Sums* sums, const int16_t* table, const int16_t* seats,
                         int players, int32_t* logits) {
    forward_with(add_changes_neon, weights, sums, table, seats, players, logits);
}
#endif

/* NULL if this build or this processor lacks the path. */
static Forward forward_on(const char* path) {
#if defined(__GNUC__) && defined(__x86_64__)
    int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
    int avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
    if (!strcmp(path, "avx512") && avx2 && avx512 && __builtin_cpu_supports("avx512vnni")) return forward_avx512;
    if (!strcmp(path, "avx2") && avx2) return forward_avx2;
#elif defined(__GNUC__) && defined(__aarch64__)
    if (!strcmp(path, "neon")) return forward_neon;
#endif
    return strcmp(path, "portable") ? NULL : forward_portable;
}

#endif
