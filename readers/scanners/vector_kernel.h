/* The vector loop, included once for each instruction set. The plain algorithm is
 *
 *     for (i = 0; i < length; i++)
 *         if (is_hit(i))
 *             *out++ = bias + i;
 *
 * Comparisons turn 64 positions into a 64-bit mask. The rest is about turning masks into positions without
 * branches that depend on the data, since one misprediction costs as much as scanning 200 bytes.
 *
 * The including file defines:
 *   TARGET                           its function attribute
 *   LANES                            bytes in a vector
 *   lane_hits                        the result of a comparison, on which | & ^ ~ work
 *   lanes_equal(bytes, byte)         compares LANES bytes at any alignment
 *   lanes_in_set(bytes, set)         hits the bytes that `set` holds at the index of their low four bits
 *   hit_mask(hits[64 / LANES])       the mask of 64 positions
 *   any_hit(hits)                    whether a comparison hit at all
 *   any_bit(bytes)                   whether any of 32 bytes is not zero
 *
 * It may also define:
 *   FIRST_BIT(mask)                  the index of the lowest bit, or anything for 0, with no branch
 *   HAS_COMPRESS, and with it
 *   compress_hits(mask, base, out)   writes a mask's positions, and perhaps more, up to 64; returns their end
 *
 * It gets scan() and scan_rows(), for its scanner_type. */
#include "vector.h"

#include <string.h>

#define KERNEL static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 32")

#ifndef FIRST_BIT
#define FIRST_BIT(mask) __builtin_ctzll((mask) | UINT64_C(1) << 63)
#endif

#define BLOCK_SIZE ((size_t)64)
#define PARTS (BLOCK_SIZE / LANES)
#define BLOCKS (GROUP_SIZE / BLOCK_SIZE)
/* The hardware's own prefetching stops at page ends, and while the caller works on a batch. Both distances
 * were tuned on a Zen 3, on mapped files. */
#define PREFETCH_DISTANCE 2048
/* The lightest loop runs far ahead by itself. Reaching as far from there overfills the CPU's queue of misses.
 */
#define RARE_PREFETCH_DISTANCE 640

/* The probes, as values that stay in registers. */
typedef struct {
    const uint8_t *text[MAX_PROBES];
    uint8_t byte[MAX_PROBES];
    lane_hits against_guess;
} probe_set;

KERNEL lane_hits find_hits(hit_rule rule, probe_set *probes, size_t at) {
    const uint8_t *text = probes->text[0] + at;
    if (rule == FIND_BYTE)
        return lanes_equal(text, probes->byte[0]);
    if (rule == FIND_THREE_BYTES || rule == FIND_FOUR_BYTES) {
        lane_hits hits = lanes_equal(text, probes->byte[0]) &
                         lanes_equal(probes->text[1] + at, probes->byte[1]) &
                         lanes_equal(probes->text[2] + at, probes->byte[2]);
        if (rule == FIND_FOUR_BYTES)
            hits &= lanes_equal(probes->text[3] + at, probes->byte[3]);
        return hits;
    }
    lane_hits cr = lanes_equal(text, '\r');
    if (rule == FIND_LF) {
        probes->against_guess |= cr;
        return lanes_equal(text, '\n');
    }
    lane_hits lf_follows = lanes_equal(probes->text[1] + at, '\n');
    if (rule == FIND_LINE_END)
        return lanes_equal(text, '\n') | (cr & ~lf_follows);
    probes->against_guess |= cr ^ lf_follows;
    return cr;
}

KERNEL void prefetch(const uint8_t *text, size_t ahead) {
    /* As an integer, since the address may lie past the text. A prefetch never faults. */
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch((const void *)((uintptr_t)text + ahead));
}

KERNEL void find_block_hits(hit_rule rule, probe_set *probes, size_t at, size_t ahead,
                            lane_hits hits[PARTS]) {
    prefetch(probes->text[0] + at, ahead);
    UNROLLED for (size_t part = 0; part < PARTS; part++) {
        hits[part] = find_hits(rule, probes, at + part * LANES);
    }
}

KERNEL uint64_t find_block_mask(hit_rule rule, probe_set *probes, size_t at) {
    lane_hits hits[PARTS];
    find_block_hits(rule, probes, at, PREFETCH_DISTANCE, hits);
    return hit_mask(hits);
}

/* Writes `sure` positions whether or not the mask has them, and then moves on by the true count. */
KERNEL uint32_t *emit_bits(uint64_t mask, uint32_t base, uint32_t *out, int sure, size_t *overflows) {
    int count = __builtin_popcountll(mask);
    UNROLLED for (int i = 0; i < sure; i++) {
        uint32_t position = base + (uint32_t)FIRST_BIT(mask);
        __asm__("" : "+r"(position)); /* or the compiler packs the stores into a vector, which is slower */
        out[i] = position;
        mask &= mask - 1;
    }
    if (__builtin_expect(count > sure, 0)) {
        ++*overflows;
        for (uint32_t *more = out + sure; mask; mask &= mask - 1)
            *more++ = base + (uint32_t)__builtin_ctzll(mask);
    }
    return out + count;
}

KERNEL uint32_t *scan_rare(hit_rule rule, probe_set *probes, kernel_pass *pass) {
    uint32_t *out = pass->out;
    uint32_t bias = pass->bias;
    size_t overflows = 0;
    for (size_t at = 0, length = pass->length; at < length; at += GROUP_SIZE) {
        lane_hits hits[BLOCKS][PARTS];
        lane_hits any = {0};
        UNROLLED for (size_t block = 0; block < BLOCKS; block++) {
            find_block_hits(rule, probes, at + block * BLOCK_SIZE, RARE_PREFETCH_DISTANCE, hits[block]);
            UNROLLED for (size_t part = 0; part < PARTS; part++) any |= hits[block][part];
        }
        if (__builtin_expect(!any_hit(any), 1))
            continue;
        UNROLLED for (size_t block = 0; block < BLOCKS; block++) out =
            emit_bits(hit_mask(hits[block]), bias + (uint32_t)(at + block * BLOCK_SIZE), out, 1, &overflows);
    }
    return out;
}

#ifdef HAS_COMPRESS

KERNEL uint32_t *emit_block(uint64_t mask, uint32_t base, uint32_t *out, hit_density density) {
    (void)density;
    return compress_hits(mask, base, out);
}

/* One loop serves every density. */
KERNEL uint32_t *scan_frequent(hit_rule rule, probe_set *probes, kernel_pass *pass) {
    uint32_t *out = pass->out;
    uint32_t bias = pass->bias;
    for (size_t at = 0, length = pass->length; at < length; at += BLOCK_SIZE)
        out = compress_hits(find_block_mask(rule, probes, at), bias + (uint32_t)at, out);
    return out;
}

#else

KERNEL uint32_t *emit_block(uint64_t mask, uint32_t base, uint32_t *out, hit_density density) {
    size_t overflows = 0;
    return emit_bits(mask, base, out,
                     density == DENSITY_RARE     ? 1
                     : density == DENSITY_SPARSE ? 2
                                                 : 6,
                     &overflows);
}

KERNEL uint32_t *scan_sparse(hit_rule rule, probe_set *probes, kernel_pass *pass) {
    uint32_t *out = pass->out;
    uint32_t bias = pass->bias;
    size_t overflows = 0;
    const size_t step = rule == FIND_FOUR_BYTES ? BLOCK_SIZE : GROUP_SIZE; /* which is slower unrolled */
    for (size_t at = 0, length = pass->length; at < length; at += step) {
        UNROLLED for (size_t block = 0; block < step; block += BLOCK_SIZE) {
            out = emit_bits(find_block_mask(rule, probes, at + block), bias + (uint32_t)(at + block), out, 2,
                            &overflows);
        }
    }
    pass->overflows += overflows;
    return out;
}

/* A group's masks as eight words of 32 bits. */
#define WORDS 8
typedef uint32_t word_vector __attribute__((vector_size(32)));
typedef int32_t signed_vector __attribute__((vector_size(32)));
typedef float float_vector __attribute__((vector_size(32)));
typedef uint64_t pair_vector __attribute__((vector_size(32)));
typedef uint32_t quad_vector __attribute__((vector_size(16), aligned(4), may_alias));

/* Takes the four lowest hits out of each word. Afterwards quads[w % 4] holds those of word w, in its lower
 * half for the first four words. A lone bit, converted to float, has its index in the exponent. */
KERNEL void take_four_hits(word_vector *words, const word_vector *bases, word_vector quads[4]) {
    word_vector round[4];
    UNROLLED for (int i = 0; i < 4; i++) {
        word_vector rest = *words & (*words - 1);
        word_vector bits =
            (word_vector) __builtin_convertvector((signed_vector)(*words ^ rest), float_vector);
        round[i] = *bases + ((bits + bits) >> 24);
        *words = rest;
    }
    pair_vector low01 = (pair_vector)__builtin_shufflevector(round[0], round[1], 0, 8, 1, 9, 4, 12, 5, 13);
    pair_vector high01 = (pair_vector)__builtin_shufflevector(round[0], round[1], 2, 10, 3, 11, 6, 14, 7, 15);
    pair_vector low23 = (pair_vector)__builtin_shufflevector(round[2], round[3], 0, 8, 1, 9, 4, 12, 5, 13);
    pair_vector high23 = (pair_vector)__builtin_shufflevector(round[2], round[3], 2, 10, 3, 11, 6, 14, 7, 15);
    quads[0] = (word_vector)__builtin_shufflevector(low01, low23, 0, 4, 2, 6);
    quads[1] = (word_vector)__builtin_shufflevector(low01, low23, 1, 5, 3, 7);
    quads[2] = (word_vector)__builtin_shufflevector(high01, high23, 0, 4, 2, 6);
    quads[3] = (word_vector)__builtin_shufflevector(high01, high23, 1, 5, 3, 7);
}

/* Emits a group whose words have at most 4 * `rounds` hits each, all words at once. Otherwise returns NULL.
 */
KERNEL uint32_t *emit_words(const uint32_t masks[WORDS], uint32_t base, uint32_t *out, int rounds) {
    const uint32_t exponent_bias = 127;
    word_vector bases = (word_vector){0, 32, 64, 96, 128, 160, 192, 224} + (base - exponent_bias);
    word_vector words;
    memcpy(&words, masks, sizeof words);
    word_vector quads[8][4];
    UNROLLED for (int round = 0; round < rounds; round++) take_four_hits(&words, &bases, quads[round]);
    if (__builtin_expect(any_bit(&words), 0))
        return NULL;
    UNROLLED for (int word = 0; word < WORDS; word++) {
        UNROLLED for (int round = 0; round < rounds; round++) {
            word_vector both = quads[round][word % 4];
            ((quad_vector *)out)[round] = word < 4 ? __builtin_shufflevector(both, both, 0, 1, 2, 3)
                                                   : __builtin_shufflevector(both, both, 4, 5, 6, 7);
        }
        out += __builtin_popcount(masks[word]);
    }
    return out;
}

static __attribute__((noinline)) TARGET uint32_t *emit_crowded(const uint32_t masks[WORDS], uint32_t base,
                                                               uint32_t *out) {
    uint32_t *end = __builtin_popcount(masks[0]) <= 16 ? emit_words(masks, base, out, 4) : NULL;
    return end ? end : emit_words(masks, base, out, 8);
}

KERNEL uint32_t *emit_group(const uint32_t masks[WORDS], uint32_t base, uint32_t *out, int rounds,
                            kernel_pass *pass) {
    uint32_t *end = emit_words(masks, base, out, rounds);
    if (__builtin_expect(end != NULL, 1))
        return end;
    pass->overflows++;
    return emit_crowded(masks, base, out);
}

KERNEL uint32_t *scan_dense(hit_rule rule, probe_set *probes, kernel_pass *pass, int rounds) {
    /* Masks are stored as words and loaded as a vector, which stalls until the stores are complete. So the
     * emitting stays this far behind. */
    const size_t lag = 2 * GROUP_SIZE;
    _Alignas(32) uint32_t masks[SLICE_SIZE / 32];
    uint32_t *out = pass->out;
    uint32_t bias = pass->bias;
    for (size_t at = 0, length = pass->length; at < length + lag; at += GROUP_SIZE) {
        if (at < length) {
            UNROLLED for (size_t block = 0; block < GROUP_SIZE; block += BLOCK_SIZE) {
                uint64_t mask = find_block_mask(rule, probes, at + block);
                __asm__("" : "+r"(mask));
                memcpy(&masks[at / 32 + block / 32], &mask, sizeof mask);
            }
        }
        if (at >= lag)
            out = emit_group(&masks[(at - lag) / 32], bias + (uint32_t)(at - lag), out, rounds, pass);
    }
    return out;
}

KERNEL uint32_t *scan_frequent(hit_rule rule, probe_set *probes, kernel_pass *pass) {
    if (pass->density == DENSITY_SPARSE)
        return scan_sparse(rule, probes, pass);
    if (pass->density == DENSITY_DENSE)
        return scan_dense(rule, probes, pass, 1);
    return scan_dense(rule, probes, pass, 2);
}

#endif

KERNEL void run_rule(hit_rule rule, kernel_pass *pass) {
    probe_set probes = {.text = {pass->text[0], pass->text[1], pass->text[2], pass->text[3]},
                        .byte = {pass->byte[0], pass->byte[1], pass->byte[2], pass->byte[3]}};
    if (pass->density == DENSITY_RARE)
        pass->out = scan_rare(rule, &probes, pass);
    else
        pass->out = scan_frequent(rule, &probes, pass);
    pass->guess_was_wrong |= any_hit(probes.against_guess);
}

/* Each call has a constant rule, so each gets loops of its own with no test of the rule in them. */
static TARGET void kernel(kernel_pass *pass) {
    if (pass->rule == FIND_BYTE)
        run_rule(FIND_BYTE, pass);
    else if (pass->rule == FIND_LF)
        run_rule(FIND_LF, pass);
    else if (pass->rule == FIND_CR_LF)
        run_rule(FIND_CR_LF, pass);
    else if (pass->rule == FIND_LINE_END)
        run_rule(FIND_LINE_END, pass);
    else if (pass->rule == FIND_THREE_BYTES)
        run_rule(FIND_THREE_BYTES, pass);
    else
        run_rule(FIND_FOUR_BYTES, pass);
}

static scan_result scan(void *state, const record_delimiter *delimiter, const text_slice *slice) {
    return vector_scan(kernel, state, delimiter, slice);
}

#include "row_kernel.h"
