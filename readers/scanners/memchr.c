/* The C library's memchr and memmem. */
#include "plugin/scanner.h"

#include <string.h>

static const uint8_t *find_or_end(const uint8_t *from, const uint8_t *end, uint8_t byte) {
    const uint8_t *found = memchr(from, byte, (size_t)(end - from));
    return found ? found : end;
}

/* The next LF and the next CR are each remembered until passed, so a text without CR is searched for it once.
 */
static scan_result scan_lines(const text_slice *slice) {
    const uint8_t *end = slice->data + slice->limit;
    const uint8_t *lf = find_or_end(slice->data, end, '\n');
    const uint8_t *cr = find_or_end(slice->data, end, '\r');
    size_t count = 0;
    size_t pairs = 0;
    while (lf < end || cr < end) {
        bool is_pair = cr < lf && starts_cr_lf(slice, (size_t)(cr - slice->data));
        const uint8_t *after = MIN(lf, cr) + 1 + is_pair;
        pairs += is_pair;
        slice->ends[count++] = slice->base + (uint32_t)(after - slice->data);
        if (lf < after)
            lf = find_or_end(MIN(after, end), end, '\n');
        if (cr < after)
            cr = find_or_end(MIN(after, end), end, '\r');
    }
    return (scan_result){.count = count, .width = pairs == 0 ? 1 : pairs == count ? 2 : 0};
}

static scan_result scan(void *state, const record_delimiter *delimiter, const text_slice *slice) {
    (void)state;
    size_t length = delimiter->length;
    if (!length)
        return scan_lines(slice);
    const uint8_t *at = slice->data;
    const uint8_t *end = at + slice->limit + length - 1;
    size_t count = 0;
    for (;;) {
        at = memmem(at, (size_t)(end - at), delimiter->bytes, length);
        if (!at)
            break;
        at += length;
        slice->ends[count++] = slice->base + (uint32_t)(at - slice->data);
    }
    return (scan_result){.count = count};
}

const scanner_type memchr_scanner = {.scan = scan};
