/* The vector kernel with VBMI2's byte compress, which turns a whole mask into positions at once. */
#define FEATURES "avx512bw,avx512vbmi2,bmi,popcnt"
#include "avx512.h"

#define HAS_COMPRESS

static inline TARGET void store_sixteen(uint32_t *out, __m128i lanes, __m512i bases) {
    _mm512_storeu_si512(out, _mm512_add_epi32(_mm512_cvtepu8_epi32(lanes), bases));
}

static inline TARGET uint32_t *compress_hits(uint64_t mask, uint32_t base, uint32_t *out) {
    const __m512i lanes =
        _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                         0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    /* The merging form, as the zeroing one ran at a third of its speed on a Zen 5. */
    __m512i hits = _mm512_mask_compress_epi8(lanes, mask, lanes);
    __m512i bases = _mm512_set1_epi32((int)base);
    size_t count = (size_t)__builtin_popcountll(mask);
    store_sixteen(out, _mm512_castsi512_si128(hits), bases);
    if (__builtin_expect(count > 16, 0)) {
        store_sixteen(out + 16, _mm512_extracti32x4_epi32(hits, 1), bases);
        store_sixteen(out + 32, _mm512_extracti32x4_epi32(hits, 2), bases);
        store_sixteen(out + 48, _mm512_extracti32x4_epi32(hits, 3), bases);
    }
    return out + count;
}

#include "vector_kernel.h"

scan_result scan_with_vbmi2(void *state, const record_delimiter *delimiter, const text_slice *slice) {
    return scan(state, delimiter, slice);
}

void scan_rows_with_vbmi2(const csv_syntax *syntax, const text_slice *slice, row_scan *scan) {
    scan_rows(syntax, slice, scan);
}
