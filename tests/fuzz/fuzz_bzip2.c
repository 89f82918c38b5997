/* The block finder: where a whole read succeeds, so must the splits, with the same values. The input is
 * either the file itself, or text that is compressed in small blocks and then perhaps damaged. */
#include "fuzz.h"

#include <bzlib.h>

static text compress_in_streams(text content, size_t stream_size) {
    text packed = {0};
    for (int streams = 0; content.length && streams < 12; streams++) {
        char stream[1024];
        unsigned length = sizeof stream;
        text piece = take(&content, stream_size);
        assert_int_equal(
            BZ2_bzBuffToBuffCompress(stream, &length, piece.data, (unsigned)piece.length, 1, 0, 0), BZ_OK);
        append(&packed, stream, length);
    }
    return packed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text input = {(char *)data, size, 0};
    size_t mode = take_byte(&input);
    size_t damage = 4 * take_byte(&input);
    splitscan_options options =
        options_with(mode & 1 ? "read,buffer=11" : "mmap", mode & 2 ? LITERAL("aa") : NO_DELIMITER);
    options.codec = "bzip2";
    options.max_split_size = 8 + take_byte(&input);
    text packed = mode & 4 ? compress_in_streams(input, 1 + mode / 8) : (text){0};
    if (damage && damage < packed.length)
        packed.data[damage] ^= 4;
    const char *path = as_file(mode & 4 ? packed : input);
    text joined = {0};
    text whole = {0};
    splitscan_error error;
    splitscan_status split_status = transcribe_splits(path, &options, "", &joined, false, &error);
    options.max_split_size = UINT64_MAX;
    if (transcribe_splits(path, &options, "", &whole, false, &error) == SPLITSCAN_OK) {
        assert_int_equal(split_status, SPLITSCAN_OK);
        assert_same_text(&joined, &whole, "the splits joined");
    }
    free(joined.data);
    free(whole.data);
    free(packed.data);
    return 0;
}
