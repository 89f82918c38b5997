/* Splitting bzip2, on files of many tiny blocks and streams. */
#include "support.h"

#include <bzlib.h>

#define BLOCK_MARKER 0x314159265359U
#define END_MARKER 0x177245385090U

typedef struct {
    text packed;
    size_t block_starts[200]; /* in the text */
    size_t block_count;
} bzip2_file;

static void drive(bz_stream *stream, int action, text *packed) {
    int result;
    do {
        char piece[4096];
        stream->next_out = piece;
        stream->avail_out = sizeof piece;
        result = BZ2_bzCompress(stream, action);
        append(packed, piece, sizeof piece - stream->avail_out);
    } while (result == BZ_FLUSH_OK || result == BZ_FINISH_OK);
}

/* Blocks of `smallest` to `largest` bytes. Streams end at random, and some are empty. */
static bzip2_file pack(text content, size_t smallest, size_t largest, bool many_streams) {
    bzip2_file file = {0};
    for (size_t at = 0; at < content.length;) {
        bz_stream stream = {0};
        BZ2_bzCompressInit(&stream, 1, 0, 0);
        for (size_t blocks = many_streams ? random_below(4) : SIZE_MAX; blocks-- && at < content.length;) {
            size_t size = smallest + random_below(largest - smallest + 1);
            size = MIN(size, content.length - at);
            file.block_starts[file.block_count++] = at;
            stream.next_in = content.data + at;
            stream.avail_in = (unsigned)size;
            drive(&stream, BZ_FLUSH, &file.packed);
            at += size;
        }
        drive(&stream, BZ_FINISH, &file.packed);
        BZ2_bzCompressEnd(&stream);
    }
    file.block_starts[file.block_count] = content.length;
    write_file("f.bz2", file.packed);
    return file;
}

static size_t markers_before(text packed, size_t offset, uint64_t marker) {
    size_t count = 0;
    uint64_t bits = 0;
    for (size_t bit = 0; bit < 8 * packed.length; bit++) {
        bits = (bits << 1 | ((unsigned char)packed.data[bit / 8] >> (7 - bit % 8) & 1)) & 0xffffffffffff;
        count += bits == marker && (bit - 47) / 8 < offset;
    }
    return count;
}

static void check_job(text content, splitscan_options options) {
    for (options.threads = 1; options.threads <= 4; options.threads += 3) {
        text found = {0};
        text expected = {0};
        splitscan_error error;
        transcribe_job("f.bz2", &options, &found, &error);
        assert_ok(&error);
        transcribe_reference(content, &options, 0, content.length, &expected, true);
        assert_same_text(&found, &expected, "a job's keys");
    }
}

static void check_law(text content, splitscan_options options) {
    const uint64_t sizes[] = {1, 7, 40, 131};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        options.max_split_size = sizes[i];
        text found = {0};
        text expected = {0};
        splitscan_error error;
        transcribe_splits("f.bz2", &options, "", &found, false, &error);
        assert_ok(&error);
        transcribe_reference(content, &options, 0, content.length, &expected, false);
        assert_same_text(&found, &expected, "the splits joined");
        check_job(content, options);
    }
}

/* The split from each cut on must hold just the records that its blocks decide, with keys from its first
 * block. */
static void check_ownership(const bzip2_file *file, text content, const splitscan_options *options) {
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(options, &error);
    for (size_t cut = 1; cut <= file->packed.length; cut++) {
        size_t start = file->block_starts[markers_before(file->packed, cut, BLOCK_MARKER)];
        text found = {0};
        text expected = {0};
        splitscan_start_file(reader, "f.bz2", cut, SPLITSCAN_TO_END, &error);
        transcribe(reader, &found, true, &error);
        assert_ok(&error);
        reference_reader reference = reference_open(content.data, content.length, options);
        for (reference_record record; reference_next(&reference, &record);)
            if (record.deciding_byte >= (int64_t)start)
                note_record(&expected, (splitscan_record){record.value, record.length, record.key - start},
                            true);
        assert_same_text(&found, &expected, "the split after a cut");
    }
    splitscan_close(reader);
}

TEST(the_law_holds_at_every_cut) {
    const text cases[][2] = {
        {LITERAL("ab\r\n\r\ncd\r\n\rx\r\n\r\n\n\r\nlast"), NO_DELIMITER},
        {LITERAL("\xef\xbb\xbf"
                 "a\na record longer than several blocks\nb\n"),
         NO_DELIMITER},
        {LITERAL("a</r></r>bc</</r>d</r></r>e</r>"), LITERAL("</r>")},
        {LITERAL("|||||||||||a||b|||||||||||||c||"), LITERAL("||")},
        {LITERAL("x|+|+|+|+|+|+|+|y|+||+|z"), LITERAL("|+|")},
    };
    const char *const *sources = source_backends();
    for (size_t i = 0, next = 0; i < 2 * COUNT_OF(cases); i++, next = sources[next + 1] ? next + 1 : 0) {
        bzip2_file file = pack(cases[i / 2][0], 1, 5, i % 2);
        char backend[64];
        snprintf(backend, sizeof backend, "%s,buffer=%zu", sources[next], 5 + random_below(90));
        splitscan_options options = options_with(backend, cases[i / 2][1]);
        check_law(cases[i / 2][0], options);
        check_ownership(&file, cases[i / 2][0], &options);
        free(file.packed.data);
    }
}

/* A block lists the bytes that it uses in maps of 16 bits, so the right choice of bytes spells a marker. */
TEST(markers_that_occur_inside_blocks_are_seen_through) {
    const uint64_t markers[] = {BLOCK_MARKER, END_MARKER};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        text content = {0};
        for (int line = 0; line < 6; line++) {
            for (int bit = 0; bit < 48; bit++)
                if (markers[i] >> (47 - bit) & 1)
                    append(&content, &(char){(char)(0x40 + bit)}, 1);
            append(&content, "\n", 1);
        }
        bzip2_file file = pack(content, content.length / 6, content.length / 6, false);
        assert_int_equal(markers_before(file.packed, SIZE_MAX, markers[i]), i ? 7 : 12);
        check_law(content, options_with("auto", NO_DELIMITER));
        check_law(content, options_with("auto", LITERAL("\n\n")));
        free(file.packed.data);
        free(content.data);
    }
}

TEST(blocks_of_full_size) {
    text content = random_lines(450 * KIB, 60, LITERAL("\r\n"));
    write_file("plain", content);
    shell("bzip2 -1 <plain >f.bz2");
    splitscan_options options = options_with("auto", NO_DELIMITER);
    options.max_split_size = 50 * KIB;
    check_job(content, options);
    options.memory_budget = 1;
    check_job(content, options);
    text found = {0};
    text expected = {0};
    splitscan_error error;
    transcribe_splits("f.bz2", &options, "", &found, false, &error);
    transcribe_reference(content, &options, 0, content.length, &expected, false);
    assert_same_text(&found, &expected, "the splits joined");
    free(content.data);
}

/* Returns whether a job succeeded. So do lone splits, unless the damage is to a checksum over several. */
static bool read_damaged(text packed, text content) {
    write_file("f.bz2", packed);
    splitscan_options options = options_with("auto", NO_DELIMITER);
    options.max_split_size = 1 + random_below(90);
    options.threads = 1 + (unsigned)random_below(3);
    splitscan_error error;
    for (int as_job = 0; as_job <= 1; as_job++) {
        text found = {0};
        text expected = {0};
        if (as_job ? transcribe_job("f.bz2", &options, &found, &error)
                   : transcribe_splits("f.bz2", &options, "", &found, false, &error)) {
            assert_error(&error, SPLITSCAN_ERROR_DATA, "f.bz2", "bzip2");
            free(found.data);
            continue;
        }
        transcribe_reference(content, &options, 0, content.length, &expected, as_job);
        assert_same_text(&found, &expected, "a damaged file");
    }
    return error.status == SPLITSCAN_OK;
}

TEST(damage_gives_an_error_or_the_intact_records) {
    text content = random_lines(100, 6, LITERAL("\n"));
    text packed = pack(content, 15, 30, false).packed;
    for (size_t at = 0; at < packed.length; at++) {
        assert_false(at > 0 && read_damaged((text){packed.data, at, 0}, content));
        char intact = packed.data[at];
        packed.data[at] = (char)(intact ^ 1 << random_below(8));
        bool in_stream_checksum = at >= packed.length - 4 && at < packed.length - 1;
        assert_false(read_damaged(packed, content) && in_stream_checksum);
        packed.data[at] = intact;
    }
    assert_true(read_damaged(packed, content));
    for (const char *garbage = "BZh9 garbage after it"; *garbage; garbage++) {
        append(&packed, garbage, 1);
        assert_false(read_damaged(packed, content));
    }
    assert_true(read_damaged(LITERAL(""), LITERAL("")));
    free(packed.data);
    free(content.data);
}

TEST(a_lone_split_answers_only_for_its_own_blocks) {
    text content = LITERAL("one\ntwo\nsix\nten\nend\nfin\n");
    bzip2_file file = pack(content, 4, 4, false);
    size_t fourth = 0;
    while (markers_before(file.packed, fourth + 1, BLOCK_MARKER) < 4)
        fourth++;
    file.packed.data[12] ^= 1; /* in the first block's checksum */
    write_file("f.bz2", file.packed);
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(NULL, &error);
    text found = {0};
    splitscan_start_file(reader, "f.bz2", fourth, 1, &error);
    assert_int_equal(transcribe(reader, &found, true, &error), SPLITSCAN_OK);
    assert_string_equal(found.data, "4:end;");
    splitscan_start_file(reader, "f.bz2", 1, 10, &error);
    transcribe(reader, &found, true, &error);
    assert_error(&error, SPLITSCAN_ERROR_DATA, "f.bz2", "checksum");
    splitscan_close(reader);
    free(found.data);
    free(file.packed.data);
}

TEST(every_record_comes_before_the_error_for_junk) {
    text content = LITERAL("one\ntwo\nsix\nten\n");
    text packed = pack(content, 4, 4, false).packed;
    append(&packed, "junk", 4);
    write_file("f.bz2", packed);
    splitscan_options options = options_with("auto", NO_DELIMITER);
    for (options.max_split_size = 1; options.max_split_size < packed.length + 9;
         options.max_split_size += 9) {
        splitscan_error error;
        text found = {0};
        transcribe_job("f.bz2", &options, &found, &error);
        assert_error(&error, SPLITSCAN_ERROR_DATA, "f.bz2", "trailing garbage");
        transcribe_splits("f.bz2", &options, "", &found, false, &error);
        assert_error(&error, SPLITSCAN_ERROR_DATA, "f.bz2", "trailing garbage");
        assert_string_equal(found.data, "0:one;4:two;8:six;12:ten;one;two;six;ten;");
        free(found.data);
    }
    free(packed.data);
}

TEST(zeros_may_follow_the_last_stream) {
    text content = LITERAL("one\ntwo\nsix\nten");
    text packed = pack(content, 4, 4, true).packed;
    for (int zeros = 1; zeros < 20; zeros++) {
        append(&packed, "", 1);
        assert_true(read_damaged(packed, content));
    }
    check_law(content, options_with("read,buffer=3", NO_DELIMITER));
    append(&packed, "x", 1);
    assert_false(read_damaged(packed, content));
    free(packed.data);
}

RUN_TESTS(CASE(every_record_comes_before_the_error_for_junk), CASE(zeros_may_follow_the_last_stream),
          CASE(the_law_holds_at_every_cut), CASE(markers_that_occur_inside_blocks_are_seen_through),
          CASE(blocks_of_full_size), CASE(damage_gives_an_error_or_the_intact_records),
          CASE(a_lone_split_answers_only_for_its_own_blocks))
