/* The block framings and the other stream codecs: the size of the buffer must never change the outcome. */
#include "fuzz.h"

static splitscan_status read_as(const char *codec, const char *backend, text input, text *found) {
    splitscan_options options = options_with(backend, LITERAL("\n"));
    options.codec = codec;
    options.max_line_length = 4096;
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    splitscan_start_memory(reader, input.data, input.length, 0, SPLITSCAN_TO_END, &error);
    splitscan_iterator records = splitscan_iterate(reader, &error);
    for (splitscan_record record; found->length < 64 * KIB && splitscan_next(&records, &record);)
        note_record(found, record, false);
    splitscan_close(reader);
    return found->length < 64 * KIB ? error.status : SPLITSCAN_CANCELLED;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const codecs[] = {"snappy",  "lz4",  "snappy", "lz4", "gzip",
                                         "deflate", "zstd", "xz",     NULL};
    text input = {(char *)data, size, 0};
    const char *codec = codecs[take_byte(&input) % COUNT_OF(codecs)];
    text at_once = {0};
    text in_pieces = {0};
    splitscan_status first = read_as(codec, "auto", input, &at_once);
    splitscan_status second = read_as(codec, "auto,buffer=3", input, &in_pieces);
    if (first == SPLITSCAN_OK && second == SPLITSCAN_OK)
        assert_same_text(&in_pieces, &at_once, "in pieces");
    /* libzstd and liblz4 are themselves stricter with a damaged frame that they get whole. */
    else if (codec && strcmp(codec, "zstd") != 0 && strcmp(codec, "lz4") != 0)
        assert_true(first != SPLITSCAN_OK && second != SPLITSCAN_OK);
    free(at_once.data);
    free(in_pieces.data);
    return 0;
}
