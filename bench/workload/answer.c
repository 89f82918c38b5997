/* The digest of keys and values. */
#include "workload/answer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

void answer_add_thoroughly(answer *sums, splitscan_record record) {
    answer_add(sums, record.offset, record.length);
    sums->digest += XXH3_64bits_withSeed(record.data, record.length, record.offset);
}
