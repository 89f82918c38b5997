/* What a pass finds, in a form that is cheap to compare. */
#pragma once

#include <splitscan.h>

/* Sums over the records, so the order in which threads deliver them does not matter. */
typedef struct {
    uint64_t records;
    uint64_t offset_sum;
    uint64_t length_sum;
    uint64_t digest; /* of every key with its value; only a pass that reads the values makes it */
} answer;

static inline void answer_add(answer *sums, uint64_t offset, uint64_t length) {
    sums->records++;
    sums->offset_sum += offset;
    sums->length_sum += length;
}

uint64_t record_digest(const char *value, size_t length, uint64_t key);

static inline void answer_add_thoroughly(answer *sums, splitscan_record record) {
    answer_add(sums, record.offset, record.length);
    sums->digest += record_digest(record.data, record.length, record.offset);
}

static inline void answer_merge(answer *total, const answer *part) {
    total->records += part->records;
    total->offset_sum += part->offset_sum;
    total->length_sum += part->length_sum;
    total->digest += part->digest;
}

static inline answer answer_negated(const answer *sums) {
    return (answer){-sums->records, -sums->offset_sum, -sums->length_sum, -sums->digest};
}

static inline bool answer_matches(const answer *found, const answer *expected, bool with_digest) {
    return found->records == expected->records && found->offset_sum == expected->offset_sum &&
           found->length_sum == expected->length_sum && (!with_digest || found->digest == expected->digest);
}
