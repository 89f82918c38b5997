/* The vector kernel's primitives in NEON. */
#include <arm_neon.h>
#include <stdbool.h>

#define TARGET
#define LANES 16
typedef uint8x16_t lane_hits;

static inline lane_hits lanes_equal(const uint8_t *bytes, uint8_t byte) {
    return vceqq_u8(vld1q_u8(bytes), vdupq_n_u8(byte));
}

static inline lane_hits lanes_in_set(const uint8_t *bytes, const uint8_t set[16]) {
    uint8x16_t lanes = vld1q_u8(bytes);
    return vceqq_u8(vqtbl1q_u8(vld1q_u8(set), lanes & 15), lanes);
}

/* NEON has no instruction for this: each lane keeps its own bit, and pairwise sums gather eight into a byte.
 */
static inline uint64_t hit_mask(const lane_hits hits[4]) {
    const uint8x16_t bit = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t fours =
        vpaddq_u8(vpaddq_u8(hits[0] & bit, hits[1] & bit), vpaddq_u8(hits[2] & bit, hits[3] & bit));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

static inline bool any_hit(lane_hits hits) {
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpmaxq_u8(hits, hits)), 0) != 0;
}

static inline bool any_bit(const void *bytes) {
    return any_hit(vld1q_u8(bytes) | vld1q_u8((const uint8_t *)bytes + 16));
}

#include "vector_kernel.h"

const scanner_type neon_scanner = {.create = vector_create, .scan = scan, .scan_rows = scan_rows};
