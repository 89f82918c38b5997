#include "read/signature.h"

typedef struct {
    const char *bytes; /* '#' stands for a digit */
    size_t length;
    const char *format;
    const char *codec; /* that reads it, if any */
} signature;

#define BYTES(literal) literal, sizeof(literal) - 1

static const signature compressed_formats[] = {
    {BYTES("\x1f\x8b\x08"), "gzip", "gzip"},
    {BYTES("BZh#\x31\x41\x59\x26\x53\x59"), "bzip2", "bzip2"},
    {BYTES("BZh#\x17\x72\x45\x38\x50\x90"), "bzip2", "bzip2"},
    {BYTES("\x28\xb5\x2f\xfd"), "zstd", "zstd"},
    {BYTES("\x04\x22\x4d\x18"), "lz4", "lz4"},
    {BYTES("\xfd\x37\x7a\x58\x5a\x00"), "xz", NULL},
    {BYTES("PK\x03\x04"), "zip", NULL},
    {BYTES("PK\x05\x06"), "zip", NULL},
};

/* UTF-32LE comes first because its mark starts with that of UTF-16LE. */
static const signature wide_encodings[] = {
    {BYTES("\xff\xfe\x00\x00"), "UTF-32LE", NULL},
    {BYTES("\x00\x00\xfe\xff"), "UTF-32BE", NULL},
    {BYTES("\xff\xfe"), "UTF-16LE", NULL},
    {BYTES("\xfe\xff"), "UTF-16BE", NULL},
};

static bool fits(char expected, uint8_t byte) {
    return expected == '#' ? byte >= '0' && byte <= '9' : byte == (uint8_t)expected;
}

static bool find_signature(byte_cursor *cursor, const signature *table, size_t count, const signature **found,
                           splitscan_error *error) {
    for (*found = table; *found < table + count; ++*found) {
        int64_t matched = 0;
        for (; matched < (int64_t)(*found)->length; matched++) {
            if (!cursor_need(cursor, 0, matched + 1, error))
                return false;
            if (cursor->end <= matched || !fits((*found)->bytes[matched], *cursor_at(cursor, matched)))
                break;
        }
        if (matched == (int64_t)(*found)->length)
            return true;
    }
    *found = NULL;
    return true;
}

bool refuse_compressed(byte_cursor *cursor, splitscan_error *error) {
    const signature *found;
    if (!find_signature(cursor, compressed_formats, COUNT_OF(compressed_formats), &found, error))
        return false;
    if (found && found->codec)
        return FAIL(
            error, DATA,
            "this is %s data, but no codec is chosen: give --codec %s, or --codec none to read it as it is",
            found->format, found->codec);
    return !found ||
           FAIL(error, DATA,
                "this is %s data, which has no codec: unpack it, or give --codec none to read it as it is",
                found->format);
}

bool refuse_wide_encoding(byte_cursor *cursor, splitscan_error *error) {
    const signature *found;
    if (!find_signature(cursor, wide_encodings, COUNT_OF(wide_encodings), &found, error))
        return false;
    return !found ||
           FAIL(error, DATA, "this is %s text: convert it (iconv -f %.6s -t UTF-8), or give a delimiter",
                found->format, found->format);
}
