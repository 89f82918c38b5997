/* The codecs that cannot be split. */
#include "support.h"

#include <endian.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zlib.h>

static text by_tool(const char *tool, text content) {
    char command[128];
    write_file("plain", content);
    snprintf(command, sizeof command, "rm -f packed; %s <plain >packed", tool);
    shell(command);
    return read_file("packed");
}

static text by_zlib(const char *unused, text content) {
    (void)unused;
    uLongf length = compressBound(content.length);
    text packed = {malloc(length), 0, length};
    assert_int_equal(compress((Bytef *)packed.data, &length, (Bytef *)content.data, content.length), Z_OK);
    packed.length = length;
    return packed;
}

static void append_length(text *target, size_t length) {
    uint32_t big_endian = htobe32((uint32_t)length);
    append(target, &big_endian, sizeof big_endian);
}

/* One block of several chunks. */
static text by_framing(const char *format, text content) {
    text packed = {0};
    append_length(&packed, content.length);
    for (size_t at = 0; at < content.length; at += 700) {
        char chunk[1024];
        size_t length = sizeof chunk;
        size_t piece = MIN(700, content.length - at);
        if (strcmp(format, "snappy") == 0)
            snappy_compress(content.data + at, piece, chunk, &length);
        else
            length = (size_t)LZ4_compress_default(content.data + at, chunk, (int)piece, sizeof chunk);
        append_length(&packed, length);
        append(&packed, chunk, length);
    }
    return packed;
}

static uint32_t masked_crc32c(const char *bytes, size_t length) {
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * length; bit++)
        crc = crc >> 1 ^ ((crc ^ (uint32_t)(unsigned char)bytes[bit / 8] >> bit % 8) & 1 ? 0x82f63b78 : 0);
    return (~crc >> 15 | ~crc << 17) + 0xa282ead8;
}

/* Compressed and stored chunks in turn. */
static text by_snappy_frames(const char *unused, text content) {
    (void)unused;
    text packed = {0};
    append(&packed, "\xff\6\0\0sNaPpY", 10);
    for (size_t at = 0, is_stored = 0; at < content.length; at += 1000, is_stored ^= 1) {
        char chunk[1400];
        size_t piece = MIN(1000, content.length - at);
        size_t length = is_stored ? piece : sizeof chunk;
        if (is_stored)
            memcpy(chunk, content.data + at, piece);
        else
            snappy_compress(content.data + at, piece, chunk, &length);
        uint32_t words[] = {htole32((uint32_t)((length + 4) << 8 | is_stored)),
                            htole32(masked_crc32c(content.data + at, piece))};
        append(&packed, words, sizeof words);
        append(&packed, chunk, length);
    }
    return packed;
}

typedef struct {
    const char *path;
    text (*pack)(const char *how, text content);
    const char *how;
    bool has_checksum;
    size_t valid_cuts; /* between two parts of a small file */
} format;

static const format formats[] = {
    {"f.gz", by_tool, "gzip -c plain", true, 0},
    {"f.GZ", by_tool, "bgzip", true, 1},
    {"f.deflate", by_zlib, NULL, true, 0},
    {"f.zst", by_tool, "zstd -q", true, 0},
    {"f.xz", by_tool, "xz -0", true, 0},
    {"f.xz", by_tool, "xz -0 -T2 --block-size=64K", true, 0},
    {"f.lz4", by_tool, "lz4 -q -B4 -BX --content-size -c plain", true, 0},
    {"f.lz4", by_tool, "lz4 -q -B4 -BD", true, 0},
    {"f.lz4", by_tool, "lz4 -q", true, 0},
    {"f.lz4", by_tool, "lz4 -q -l", false, 1},
    {"f.lz4", by_framing, "lz4", false, 0},
    {"f.snappy", by_framing, "snappy", false, 0},
    {"f.snappy", by_snappy_frames, NULL, false, 1},
};

TEST(records_run_across_members_at_any_buffer_size) {
    text content = random_lines(700 * KIB, 40, LITERAL("\r\n"));
    const size_t cuts[] = {0, 1, 1, 70, 2000, 2001, content.length};
    for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++) {
        text members = {0};
        for (size_t i = 0; i + 1 < COUNT_OF(cuts); i++) {
            text member = kind->pack(kind->how, (text){content.data + cuts[i], cuts[i + 1] - cuts[i], 0});
            append(&members, member.data, member.length);
            free(member.data);
        }
        write_file(kind->path, members);
        const char *tiny[] = {"mmap,buffer=1", "mmap,buffer=3", "read,buffer=13", "auto"};
        for (size_t i = 0; i < COUNT_OF(tiny); i++) {
            splitscan_options options = options_with(tiny[i], NO_DELIMITER);
            assert_reads_file(kind->path, content, &options);
        }
        for (const char *const *backend = source_backends(); *backend; backend++) {
            splitscan_options options = options_with(*backend, NO_DELIMITER);
            assert_reads_file(kind->path, content, &options);
        }
        free(members.data);
    }
    free(content.data);
}

/* Through one reader, which must recover from each failure. Returns whether the read succeeded. */
static bool read_packed(splitscan_reader *reader, const format *kind, text packed, text content) {
    write_file(kind->path, packed);
    text found = {0};
    text expected = {0};
    splitscan_error error;
    splitscan_start_file(reader, kind->path, 0, SPLITSCAN_TO_END, &error);
    if (transcribe(reader, &found, true, &error) != SPLITSCAN_OK) {
        assert_error(&error, error.status == SPLITSCAN_ERROR_LIMIT ? error.status : SPLITSCAN_ERROR_DATA,
                     kind->path, "");
    } else if (kind->has_checksum) {
        splitscan_options options = splitscan_default_options();
        transcribe_reference(content, &options, 0, content.length, &expected, true);
        assert_same_text(&found, &expected, kind->path);
    }
    free(found.data);
    return error.status == SPLITSCAN_OK;
}

TEST(damage_gives_an_error_or_the_intact_records) {
    text content = random_lines(900, 10, LITERAL("\n"));
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(NULL, &error);
    for (const format *kind = formats; kind < formats + COUNT_OF(formats); kind++) {
        text packed = kind->pack(kind->how, content);
        size_t valid_cuts = 0;
        for (size_t at = 0; at < packed.length; at++) {
            valid_cuts += at > 0 && read_packed(reader, kind, (text){packed.data, at, 0}, content);
            char intact = packed.data[at];
            packed.data[at] = (char)(intact ^ 1 << random_below(8));
            read_packed(reader, kind, packed, content);
            packed.data[at] = intact;
        }
        assert_int_equal(valid_cuts, kind->valid_cuts);
        assert_true(read_packed(reader, kind, packed, content));
        assert_true(read_packed(reader, kind, LITERAL(""), LITERAL("")));
        for (const char *garbage = "garbage after it"; *garbage; garbage++) {
            append(&packed, garbage, 1);
            assert_false(read_packed(reader, kind, packed, content));
        }
        free(packed.data);
    }
    splitscan_close(reader);
    free(content.data);
}

TEST(zeros_may_follow_the_last_gzip_member) {
    text packed = by_tool("gzip", LITERAL("a\nb\n"));
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(NULL, &error);
    for (int zeros = 1; zeros < 20; zeros++) {
        append(&packed, "", 1);
        assert_true(read_packed(reader, formats, packed, LITERAL("a\nb\n")));
    }
    append(&packed, "x", 1);
    assert_false(read_packed(reader, formats, packed, LITERAL("")));
    splitscan_close(reader);
    free(packed.data);
}

static bool reads_as(const char *path, text packed, text content) {
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(NULL, &error);
    bool read = read_packed(reader, &(format){path, .has_checksum = true}, packed, content);
    splitscan_close(reader);
    return read;
}

TEST(empty_chunks_and_zeros_in_hadoops_framing) {
    static char zeros[MIB];
    for (int is_lz4 = 0; is_lz4 <= 1; is_lz4++) {
        const char *path = is_lz4 ? "f.lz4" : "f.snappy";
        text block = by_framing(path + 2, LITERAL("a"));
        text packed = {0};
        append(&packed, block.data, block.length);
        append(&packed, "\0\0\0\1\0", 5);
        assert_true(reads_as(path, packed, LITERAL("a")));
        append(&packed, "\0\0\0\0\0\0\0\1\0", 9);
        assert_true(reads_as(path, packed, LITERAL("a")));
        append(&packed, block.data, block.length);
        assert_true(reads_as(path, packed, LITERAL("aa")));
        assert_true(reads_as(path, (text){zeros, 400, 0}, LITERAL("")));
        assert_false(reads_as(path, (text){zeros, 4 * KIB, 0}, LITERAL("")));
        assert_false(reads_as(path, (text){zeros, sizeof zeros, 0}, LITERAL("")));
        free(packed.data);
        free(block.data);
    }
}

/* 65,279 is 00 00 fe ff. */
TEST(a_block_length_is_no_byte_order_mark) {
    text content = random_lines(70000, 50, LITERAL("\n"));
    content.length = 0xfeff;
    text packed = by_framing("snappy", content);
    assert_true(reads_as("f.snappy", packed, content));
    free(packed.data);
    free(content.data);
}

TEST(snappy_frames_are_held_to_their_checksums) {
    text packed = by_snappy_frames(NULL, LITERAL("some text\n"));
    assert_true(reads_as("any", packed, LITERAL("some text\n")));
    packed.data[packed.length - 2] = 'T';
    assert_false(reads_as("any", packed, LITERAL("some texT\n")));
    free(packed.data);
}

static text many_members(const format *kind, text content) {
    text members = {0};
    for (size_t at = 0, size = 0; at < content.length; at += size) {
        size = 1 + random_below(random_below(3) ? 60 * KIB : 900 * KIB);
        size = kind->pack == by_framing && random_below(9) ? 700 : size;
        size = MIN(size, content.length - at);
        text member = kind->pack(kind->how, (text){content.data + at, size, 0});
        append(&members, member.data, member.length);
        free(member.data);
    }
    return members;
}

static splitscan_status read_on_threads(const char *path, unsigned threads, text *found,
                                        splitscan_error *error) {
    splitscan_options options =
        options_with(random_below(2) ? "mmap" : "read+memchr,buffer=70001", NO_DELIMITER);
    options.threads = threads;
    options.memory_budget = random_below(4) ? 0 : 3 * MIB;
    return transcribe_job(path, &options, found, error);
}

TEST(parts_decoded_ahead_give_the_same_text_and_the_same_errors) {
    text content = random_lines(3 * MIB, 300, LITERAL("\n"));
    for (int i = 0; i < 40; i++)
        memcpy(content.data + 600 + random_below(content.length - 700), "\x1f\x8b\x08\0", 4);
    /* Stored as they are, those gzip headers are false starts. */
    const format stored = {"f.gz", by_tool, "pigz -0", true, 0};
    for (size_t i = 0; i <= COUNT_OF(formats); i++) {
        const format *kind = i < COUNT_OF(formats) ? &formats[i] : &stored;
        text packed = many_members(kind, content);
        splitscan_error error;
        text found = {0};
        text expected = {0};
        write_file(kind->path, packed);
        read_on_threads(kind->path, 4, &found, &error);
        assert_ok(&error);
        splitscan_options options = splitscan_default_options();
        transcribe_reference(content, &options, 0, content.length, &expected, true);
        assert_same_text(&found, &expected, kind->path);
        for (int round = 0; round < 4; round++) {
            size_t at = packed.length / 2 + random_below(packed.length / 2);
            packed.data[at] ^= (char)(round % 2 * 16);
            write_file(kind->path, (text){packed.data, round % 2 ? packed.length : at, 0});
            packed.data[at] ^= (char)(round % 2 * 16);
            splitscan_status alone = read_on_threads(kind->path, 1, &expected, &error);
            assert_int_equal(read_on_threads(kind->path, 3, &found, &error), alone);
            /* Inside a damaged unit, a library may stop sooner or later. */
            if (round % 2 && alone != SPLITSCAN_OK)
                found.length = expected.length = MIN(found.length, expected.length);
            assert_same_text(&found, &expected, kind->path);
        }
        free(packed.data);
    }
    free(content.data);
}

RUN_TESTS(CASE(parts_decoded_ahead_give_the_same_text_and_the_same_errors),
          CASE(snappy_frames_are_held_to_their_checksums),
          CASE(records_run_across_members_at_any_buffer_size),
          CASE(damage_gives_an_error_or_the_intact_records), CASE(zeros_may_follow_the_last_gzip_member),
          CASE(empty_chunks_and_zeros_in_hadoops_framing), CASE(a_block_length_is_no_byte_order_mark))
