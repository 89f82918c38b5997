/* The vector kernel's primitives in AVX-512BW. The including file defines FEATURES, for the target attribute.
 */
#pragma once

#include "plugin/scanner.h"

/* The tests can run these scanners on any CPU, with SIMDe standing in for the instructions. */
#ifdef SPLITSCAN_EMULATE_AVX512
#include <emulated_avx512.h>
#define TARGET
#define CPU_HAS(feature) true
#else
#include <immintrin.h>
#define TARGET __attribute__((target(FEATURES)))
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#endif

#define LANES 64
typedef uint64_t lane_hits;

static inline TARGET lane_hits lanes_equal(const uint8_t *bytes, uint8_t byte) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(bytes), _mm512_set1_epi8((char)byte));
}

static inline TARGET lane_hits lanes_in_set(const uint8_t *bytes, const uint8_t set[16]) {
    __m512i lanes = _mm512_loadu_si512(bytes);
    return _mm512_cmpeq_epi8_mask(
        _mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)set)), lanes), lanes);
}

static inline TARGET uint64_t hit_mask(const lane_hits hits[1]) {
    return hits[0];
}

static inline TARGET bool any_hit(lane_hits hits) {
    return hits != 0;
}

/* Not by testz, which SIMDe 0.7 gets wrong. */
static inline TARGET bool any_bit(const void *bytes) {
    return _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(bytes), _mm256_setzero_si256())) != -1;
}

/* Only for a CPU that has VBMI2. */
scan_result scan_with_vbmi2(void *state, const record_delimiter *delimiter, const text_slice *slice);
void scan_rows_with_vbmi2(const csv_syntax *syntax, const text_slice *slice, row_scan *scan);
