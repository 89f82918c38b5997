/* AVX-512 on any CPU: SIMDe, and the instructions that its version 0.7 lacks, as Intel's manual defines them.
 */
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

typedef uint8_t emulated_bytes __attribute__((vector_size(64)));

#ifndef _mm512_mask_compress_epi8
static inline __m512i _mm512_mask_compress_epi8(__m512i rest, uint64_t mask, __m512i bytes) {
    emulated_bytes result = (emulated_bytes)rest;
    for (int lane = 0, count = 0; lane < 64; lane++)
        if (mask >> lane & 1)
            result[count++] = ((emulated_bytes)bytes)[lane];
    return (__m512i)result;
}
#endif

#ifndef _mm512_cvtepu8_epi32
static inline __m512i _mm512_cvtepu8_epi32(__m128i bytes) {
    uint8_t narrow[16];
    uint32_t wide[16];
    _mm_storeu_si128((void *)narrow, bytes);
    for (int lane = 0; lane < 16; lane++)
        wide[lane] = narrow[lane];
    return _mm512_loadu_si512(wide);
}
#endif
