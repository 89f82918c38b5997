/* Confirming candidates for a delimiter, and the linear search for when most are false. */
#include "candidates.h"

#include <string.h>

static inline uint64_t load_word(const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* Two loads of `size` bytes, one from each end, compare any length from size to twice that. */
static inline bool ends_equal(const uint8_t *a, const uint8_t *b, size_t length, size_t size) {
    return ((load_word(a, size) ^ load_word(b, size)) |
            (load_word(a + length - size, size) ^ load_word(b + length - size, size))) == 0;
}

static inline bool is_delimiter(const uint8_t *text, const uint8_t *bytes, size_t length) {
    if (length >= 8 && length <= 16)
        return ends_equal(text, bytes, length, 8);
    if (length >= 4 && length < 8)
        return ends_equal(text, bytes, length, 4);
    return memcmp(text, bytes, length) == 0;
}

static size_t drop_overlaps(uint32_t *ends, size_t count, uint32_t length) {
    uint32_t overlaps = 0;
    for (size_t i = 1; i < count; i++)
        overlaps |= ends[i] - ends[i - 1] < length;
    if (!overlaps)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count;) {
        uint32_t earliest = ends[i] + length;
        ends[kept++] = ends[i];
        /* In a run of one byte there is a candidate at every position. */
        if (i + length < count && ends[i + length] == earliest) {
            i += length;
            continue;
        }
        do
            i++;
        while (i < count && ends[i] < earliest);
    }
    return kept;
}

bool confirm_candidates(const record_delimiter *delimiter, const text_slice *slice, bool certain,
                        size_t *count) {
    size_t length = delimiter->length;
    uint32_t *ends = slice->ends;
    if (certain) {
        if (delimiter_overlaps_itself(delimiter))
            *count = drop_overlaps(ends, *count, (uint32_t)length);
        return true;
    }
    /* A comparison costs about as much as searching two bytes, and one more for each 32 that it may read, on
     * a Zen 3. */
    size_t misses_left = 4 + slice->limit / (2 + length / 32);
    const uint8_t *data = slice->data;
    size_t start_bias = slice->base + length;
    size_t kept = 0;
    size_t earliest = 0;
    for (size_t i = 0, candidates = *count; i < candidates; i++) {
        size_t start = ends[i] - start_bias;
        if (start < earliest)
            continue;
        if (is_delimiter(data + start, delimiter->bytes, length)) {
            ends[kept++] = ends[i];
            earliest = start + length;
            continue;
        }
        misses_left--;
        if (misses_left == 0)
            return false;
    }
    *count = kept;
    return true;
}

/* Knuth, Morris and Pratt, taking eight bytes at a step while they match. */
size_t search_delimiter(const record_delimiter *delimiter, const text_slice *slice) {
    const uint8_t *data = slice->data;
    size_t length = delimiter->length;
    size_t end = slice->limit + length - 1;
    size_t count = 0;
    for (size_t i = 0, matched = 0; i < end;) {
        while (matched + 8 < length && i + 8 < end &&
               load_word(data + i, 8) == load_word(delimiter->bytes + matched, 8)) {
            i += 8;
            matched += 8;
        }
        matched = delimiter_step(delimiter, matched, data[i++]);
        if (matched == length) {
            slice->ends[count++] = slice->base + (uint32_t)i;
            matched = 0;
        }
    }
    return count;
}
