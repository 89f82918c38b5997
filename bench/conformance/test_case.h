/* One input of the conformance suite, and the features that it has. */
#pragma once

#include "reference.h"

typedef struct {
    const char *data;
    size_t length;
} byte_string;

#define BYTES(literal)                                                                                       \
    { literal, sizeof(literal) - 1 }

typedef struct {
    char *text;
    size_t size;
    size_t capacity;
    byte_string delimiter; /* no data: LF, CR and CR LF */
    size_t *cuts;          /* where the splits after the first start, ascending */
    size_t cut_count;
} test_case;

/* What a reader has to get right to read a case. Each has a rule of its own. */
enum {
    HAS_LF = 1 << 0,
    HAS_CR_LF = 1 << 1,
    HAS_LONE_CR = 1 << 2,
    HAS_EMPTY_RECORD = 1 << 3,
    HAS_NO_FINAL_TERMINATOR = 1 << 4,
    HAS_NO_BYTES = 1 << 5,
    HAS_WHITESPACE = 1 << 6,
    HAS_UTF8 = 1 << 7,
    HAS_BOM = 1 << 8,
    HAS_BINARY = 1 << 9,
    HAS_LONG_RECORD = 1 << 10,
    HAS_DELIMITER = 1 << 11,
    HAS_OVERLAP = 1 << 12
};
#define LONGEST_SHORT_RECORD 72

unsigned case_features(const test_case *input);

reference_reader case_reference(const test_case *input);
/* Split `index` runs from this to that of the next index. */
size_t case_split_start(const test_case *input, size_t index);

void case_append(test_case *input, byte_string bytes);
/* A copy without `count` bytes from `from` on. The cuts move with the bytes. */
test_case case_without(const test_case *input, size_t from, size_t count);
test_case case_copy(const test_case *input);
void case_free(test_case *input);
