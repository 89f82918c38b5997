/* Streams that trip one version of ISA-L or another. tests/run --other-cpus runs these on Arm, and with a
 * later version. */
#include "support.h"

#include <zlib.h>

#define ZLIB_WRAPPER 15
#define GZIP_WRAPPER 31

/* Appends one stream, flushed after every `longest_piece` bytes or fewer. */
static void append_stream(text *packed, text content, int wrapper, int level, size_t longest_piece) {
    z_stream stream = {.next_in = (Bytef *)content.data};
    assert_int_equal(deflateInit2(&stream, level, Z_DEFLATED, wrapper, 8, Z_HUFFMAN_ONLY), Z_OK);
    size_t left = content.length;
    do {
        size_t piece = 1 + random_below(longest_piece);
        stream.avail_in = (unsigned)MIN(piece, left);
        left -= stream.avail_in;
        char output[1024];
        stream.next_out = (Bytef *)output;
        stream.avail_out = sizeof output;
        assert_int_equal(deflate(&stream, left ? Z_SYNC_FLUSH : Z_FINISH), left ? Z_OK : Z_STREAM_END);
        append(packed, output, sizeof output - stream.avail_out);
    } while (left);
    deflateEnd(&stream);
}

/* Sooner or later a block ends just where the output buffer does. */
TEST(streams_that_are_flushed_often) {
    text content = {0};
    append_random(&content, 6 * MIB, LITERAL("aaaaaab\n"));
    for (int is_gzip = 0; is_gzip <= 1; is_gzip++) {
        text packed = {0};
        append_stream(&packed, content, is_gzip ? GZIP_WRAPPER : ZLIB_WRAPPER, 1, 60);
        const char *path = is_gzip ? "often.gz" : "often.deflate";
        write_file(path, packed);
        splitscan_options options = options_with("read+memchr,buffer=100K", LITERAL("b\n\n\n"));
        assert_reads_file(path, content, &options);
        free(packed.data);
    }
    free(content.data);
}

/* ISA-L reads past the end of a stream, and some versions then move back. */
TEST(streams_that_end_at_every_place_in_a_buffer) {
    text content = random_lines(3000, 10, LITERAL("\n"));
    for (int is_gzip = 0; is_gzip <= 1; is_gzip++) {
        text packed = {0};
        for (size_t at = 0, size = 0; at < content.length; at += size) {
            size = random_below(100);
            size = MIN(size, content.length - at);
            append_stream(&packed, (text){content.data + at, size, 0}, is_gzip ? GZIP_WRAPPER : ZLIB_WRAPPER,
                          (int)random_below(2), 200);
        }
        const char *path = is_gzip ? "many.gz" : "many.deflate";
        write_file(path, packed);
        for (int buffer = 1; buffer <= 40; buffer++) {
            char backend[32];
            snprintf(backend, sizeof backend, "read,buffer=%d", buffer);
            splitscan_options options = options_with(backend, NO_DELIMITER);
            assert_reads_file(path, content, &options);
        }
        free(packed.data);
    }
    free(content.data);
}

RUN_TESTS(CASE(streams_that_are_flushed_often), CASE(streams_that_end_at_every_place_in_a_buffer))
