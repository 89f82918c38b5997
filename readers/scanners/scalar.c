/* A byte loop. */
#include "plugin/scanner.h"

static scan_result scan_lines(const text_slice *slice) {
    const uint8_t *data = slice->data;
    uint32_t *out = slice->ends;
    uint32_t base = slice->base;
    uint32_t width = 1;
    for (size_t i = 0, limit = slice->limit; i < limit;) {
        uint8_t byte = data[i++];
        if (__builtin_expect(byte > '\r', 1) || (byte != '\n' && byte != '\r'))
            continue;
        if (starts_cr_lf(slice, i - 1)) {
            width = 0;
            i++;
        }
        *out++ = base + (uint32_t)i;
    }
    return (scan_result){.count = (size_t)(out - slice->ends), .width = width};
}

static scan_result scan(void *state, const record_delimiter *delimiter, const text_slice *slice) {
    (void)state;
    if (!delimiter->length)
        return scan_lines(slice);
    uint32_t *out = slice->ends;
    size_t matched = 0;
    for (size_t i = 0, end = slice->limit + delimiter->length - 1; i < end;) {
        matched = delimiter_step(delimiter, matched, slice->data[i++]);
        if (matched == delimiter->length) {
            *out++ = slice->base + (uint32_t)i;
            matched = 0;
        }
    }
    return (scan_result){.count = (size_t)(out - slice->ends)};
}

const scanner_type scalar_scanner = {.scan = scan};
