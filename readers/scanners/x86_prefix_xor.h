/* The vector kernel's prefix_xor() on x86-64: a multiplication by all ones, without carries. */
#pragma once

static inline TARGET uint64_t prefix_xor(uint64_t mask) {
    return (uint64_t)_mm_cvtsi128_si64(
        _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)mask), _mm_set1_epi8(-1), 0));
}
