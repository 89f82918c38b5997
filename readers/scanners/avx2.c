/* The vector kernel's primitives in AVX2. */
#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

#define TARGET __attribute__((target("avx2,bmi,popcnt")))
#define LANES 32
#define FIRST_BIT _tzcnt_u64
typedef __m256i lane_hits;

static inline TARGET lane_hits lanes_equal(const uint8_t *bytes, uint8_t byte) {
    return _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)bytes), _mm256_set1_epi8((char)byte));
}

static inline TARGET lane_hits lanes_in_set(const uint8_t *bytes, const uint8_t set[16]) {
    __m256i lanes = _mm256_loadu_si256((const void *)bytes);
    return _mm256_cmpeq_epi8(
        _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set)), lanes), lanes);
}

static inline TARGET uint64_t hit_mask(const lane_hits hits[2]) {
    return (uint32_t)_mm256_movemask_epi8(hits[0]) | (uint64_t)(uint32_t)_mm256_movemask_epi8(hits[1]) << 32;
}

static inline TARGET bool any_hit(lane_hits hits) {
    return !_mm256_testz_si256(hits, hits);
}

static inline TARGET bool any_bit(const void *bytes) {
    return any_hit(_mm256_loadu_si256(bytes));
}

#include "vector_kernel.h"

static const char *missing_feature(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") ? NULL : "AVX2";
}

const scanner_type avx2_scanner = {
    .create = vector_create, .scan = scan, .scan_rows = scan_rows, .missing_feature = missing_feature};
