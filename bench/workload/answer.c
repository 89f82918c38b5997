/* The digest of keys and values. */
#include "workload/answer.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t record_digest(const char *value, size_t length, uint64_t key) {
    return XXH3_64bits_withSeed(value, length, key);
}
