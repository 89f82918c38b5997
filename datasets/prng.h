/* A seeded generator (SplitMix64) that gives the same numbers on every machine, unlike the C library's. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} prng;

static inline uint64_t prng_next(prng *random) {
    uint64_t mixed = random->state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

/* Uniform in [0, bound), for a bound below 2^32. */
static inline uint32_t prng_below(prng *random, uint64_t bound) {
    return (uint32_t)((prng_next(random) >> 32) * bound >> 32);
}

/* In [0, 2^bits), with each power of two equally likely: close to Zipf's law. */
static inline uint32_t prng_skewed(prng *random, unsigned bits) {
    uint32_t octave = 1U << prng_below(random, bits);
    return octave - 1 + prng_below(random, octave);
}
