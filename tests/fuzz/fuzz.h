/* What the fuzzers share. They reuse the tests' assertions, which abort here. */
#pragma once

#include "support.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Takes up to `count` bytes off the front of the input. */
static inline text take(text *input, size_t count) {
    text taken = {input->data, MIN(count, input->length), 0};
    input->data += taken.length;
    input->length -= taken.length;
    return taken;
}

static inline size_t take_byte(text *input) {
    text byte = take(input, 1);
    return byte.length ? (unsigned char)byte.data[0] : 0;
}

/* A path that reads as this content, until the next call. */
const char *as_file(text content);

/* Compares a file of this content with the reference. Each cut lies that many 255ths into it. */
void check_three_ranges(text content, const splitscan_options *options, size_t cut_a, size_t cut_b);
