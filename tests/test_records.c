/* The rules of records and ownership, for every source with every scanner. */
#include "format_checks.h"

#include <errno.h>
#include <fcntl.h>

#define MARK "\xef\xbb\xbf"

#define DELIMITER(bytes) .delimiter = (bytes), .delimiter_length = sizeof(bytes) - 1

TEST(the_examples_of_the_manual) {
    const example examples[] = {
        {LITERAL("ab\ncd\nef\n"), {0}, 3, "0:ab;3:cd;/6:ef;/"},
        {LITERAL("ab\r\ncd"), {0}, 3, "0:ab;/4:cd;"},
        {LITERAL("ab\r\ncd"), {DELIMITER("\r\n")}, 3, "0:ab;4:cd;/"},
        {LITERAL("a\n\rb\r\r\n\nc"), {0}, 99, "0:a;2:;3:b;5:;7:;8:c;"},
        {LITERAL("a\nb,c"), {DELIMITER(",")}, 99, "0:a\nb;4:c;"},
        {LITERAL(""), {0}, 99, ""},
        {LITERAL(MARK), {0}, 1, "//"},
        {LITERAL(MARK "\n"), {0}, 99, "0:;"},
        {LITERAL(MARK "a\n" MARK "b"), {0}, 99, "0:a;5:" MARK "b;"},
        {LITERAL(MARK "ab\nabc"), {.max_line_length = 4}, 99, "0:ab;6:abc;"},
    };
    check_examples(examples, COUNT_OF(examples));
}

TEST(where_hadoop_loses_or_invents_records) {
    const example examples[] = {
        {LITERAL("a|||b||c"), {DELIMITER("||")}, 2, "0:a;3:|b;//7:c;/"},
        {LITERAL("xaaaby"), {DELIMITER("aab")}, 3, "0:xa;5:y;/"},
        {LITERAL("ab\nlonglong\nx\n"), {.max_line_length = 4}, 5, "0:ab;//12:x;"},
        {LITERAL("ab\nabc\nx\n"), {.max_line_length = 4}, 99, "0:ab;7:x;"},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void sweep(text content, text delimiter, const char *backend, size_t buffer,
                  uint64_t max_line_length) {
    char tuned[64];
    snprintf(tuned, sizeof tuned, "%s,buffer=%zu", backend, buffer);
    splitscan_options options = options_with(tuned, delimiter);
    options.max_line_length = max_line_length;
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    assert_ok(&error);
    /* O_DIRECT goes to the device for each read, so it gets each cut but not each pair of cuts. */
    bool every_pair = !strstr(backend, "direct");
    for (size_t start = 0; start <= content.length; start++) {
        for (size_t end = start; end <= content.length; end++) {
            if (!every_pair && start > 0 && end < content.length)
                continue;
            splitscan_start_file(reader, "sweep", start, end - start, &error);
            assert_reads_range(reader, content, &options, start, end - start);
        }
    }
    splitscan_close(reader);
}

TEST(every_pair_of_cuts_at_small_buffer_sizes) {
    const text cases[][2] = {
        {LITERAL("a\r\n\r\rbc\n\n\rd\r\nef\r"), NO_DELIMITER},
        {LITERAL(MARK "ab\r\ncdef\n" MARK), NO_DELIMITER},
        {LITERAL("\0a\0\0bcd\0e"), LITERAL("\0")},
        {LITERAL("a|||b|||||c||||"), LITERAL("||")},
        {LITERAL("|+|+|a|+||+|+|+|b|+"), LITERAL("|+|")},
        {LITERAL("aabaabaaabaaxaabaab"), LITERAL("aabaa")},
        {LITERAL("xaaabaab\r\naaby"), LITERAL("aab")},
        {LITERAL(MARK "a\xbb"
                      "b"),
         LITERAL("\xbb")},
    };
    const size_t buffers[] = {1, 2, 3, 5, 4096};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("sweep", cases[i][0]);
        for (const char *const *backend = backend_pairs(); *backend; backend++)
            for (size_t k = strstr(*backend, "direct") ? COUNT_OF(buffers) - 1 : 0; k < COUNT_OF(buffers);
                 k++)
                for (uint64_t max_line_length = 0; max_line_length <= 3; max_line_length += 3)
                    sweep(cases[i][0], cases[i][1], *backend, buffers[k], max_line_length);
    }
}

/* Pieces of the delimiter, runs of it and plain text, so that overlaps and near misses abound. */
static text tricky_text(text delimiter, size_t size) {
    text pattern = delimiter.data ? delimiter : LITERAL("\r\n");
    text content = {0};
    append(&content, MARK, random_below(8) ? 0 : 3);
    while (content.length < size) {
        size_t from = random_below(2) ? 0 : random_below(pattern.length);
        size_t length = random_below(2) ? pattern.length - from : 1 + random_below(pattern.length - from);
        for (size_t repeats = random_below(6) ? 1 : random_below(size / 4 / length + 2); repeats--;)
            append(&content, pattern.data + from, length);
        append_random(&content, random_below(2) ? 0 : random_below(1 + size / (1 + random_below(50))),
                      LITERAL("abxyz"));
    }
    return content;
}

static text random_delimiter(void) {
    text delimiter = {0};
    if (random_below(4))
        append_random(&delimiter, 1 + random_below(random_below(8) ? 6 : 90),
                      random_below(4) ? LITERAL("ab") : LITERAL("a"));
    return delimiter;
}

TEST(random_texts_cuts_and_buffers) {
    const char *const *backends = backend_pairs();
    for (size_t round = 0, next = 0; round < 2500; round++, next = backends[next + 1] ? next + 1 : 0) {
        text delimiter = random_delimiter();
        text content = tricky_text(delimiter, 1 + random_below(round % 16 ? 1500 : 70000));
        write_file("random", content);
        char backend[64];
        snprintf(backend, sizeof backend, "%s,buffer=%zu,depth=%zu", backends[next],
                 1 + random_below(content.length), 1 + random_below(4));
        splitscan_options options = options_with(backend, delimiter);
        options.max_line_length = random_below(3) ? 0 : 1 + random_below(60);
        options.max_split_size = 1 + content.length / 8 + random_below(content.length / 2 + 1);
        const char *path = "random";
        splitscan_error error;
        splitscan_plan *plan = splitscan_plan_paths(&path, 1, &options, &error);
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        assert_ok(&error);
        /* In any order, since a reader remembers things from one split to the next. */
        for (size_t i = 0; i < splitscan_plan_split_count(plan); i++) {
            size_t split = round % 2 ? i : random_below(splitscan_plan_split_count(plan));
            splitscan_range range = splitscan_plan_range(plan, split, 0);
            splitscan_start_split(reader, plan, split, &error);
            assert_reads_range(reader, content, &options, range.start, range.length);
        }
        text found = {0};
        text expected = {0};
        options.max_split_size = 1 + random_below(9);
        transcribe_job(path, &options, &found, &error);
        transcribe_reference(content, &options, 0, content.length, &expected, true);
        assert_same_text(&found, &expected, backend);
        splitscan_close(reader);
        splitscan_plan_free(plan);
        free(content.data);
        free(delimiter.data);
    }
}

TEST(cuts_in_long_runs_of_a_delimiter_that_overlaps_itself) {
    const char *cases[][2] = {{"||", "|"},      {"aaa", "a"},         {"aba", "ab"},
                              {"abcab", "abc"}, {"aabaa", "aabaaab"}, {"ababa", "ab"}};
    for (size_t i = 0; i < COUNT_OF(cases) * 4; i++) {
        const char *const *one = cases[i / 4];
        text content = {0};
        append(&content, "xyz", i % 4);
        while (content.length < (i % 4 ? 3000 : 5 * MIB))
            append(&content, one[1], strlen(one[1]));
        append(&content, "end", 3);
        splitscan_options options = options_with("auto", (text){(char *)one[0], strlen(one[0]), 0});
        splitscan_error error;
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        for (size_t cuts = i % 4 ? 300 : 4; cuts--;) {
            size_t start = cuts < 2 ? content.length - 9 - cuts : random_below(content.length - 9);
            splitscan_start_memory(reader, content.data, content.length, start, 9, &error);
            assert_reads_range(reader, content, &options, start, 9);
        }
        splitscan_close(reader);
        free(content.data);
    }
}

typedef struct {
    text content;
    uint64_t furthest;
    uint64_t earliest; /* beyond the 512 bytes of the head, which every split looks at */
    bool in_order;
} counted_input;

static int64_t read_counted(void *context, void *buffer, size_t size, uint64_t offset) {
    counted_input *input = context;
    size_t most = 1 + random_below(700);
    size = MIN(MIN(size, most), input->content.length - offset);
    memcpy(buffer, input->content.data + offset, size);
    input->in_order &= offset == input->furthest;
    input->furthest = MAX(input->furthest, offset + size);
    input->earliest = offset >= 512 ? MIN(input->earliest, offset) : input->earliest;
    return (int64_t)size;
}

TEST(a_callback_read_whole_is_asked_in_order) {
    counted_input input = {random_lines(50000, 30, LITERAL("||")), .in_order = true};
    splitscan_options options = options_with("auto", LITERAL("||"));
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    splitscan_callback callback = {read_counted, &input, NULL, SPLITSCAN_TO_END};
    splitscan_start_callback(reader, &callback, 0, SPLITSCAN_TO_END, &error);
    assert_reads_range(reader, input.content, &options, 0, input.content.length);
    assert_true(input.in_order);
    splitscan_start_callback(reader, &callback, 5, 10, &error);
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "(callback)", "only be read whole");
    splitscan_close(reader);
    free(input.content.data);
}

TEST(a_split_inside_one_record_reads_little_beyond_itself) {
    counted_input input = {.earliest = UINT64_MAX};
    append_random(&input.content, 2 * MIB, LITERAL("ab"));
    splitscan_options options = options_with("auto", LITERAL("||"));
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    splitscan_start_callback(reader, &(splitscan_callback){read_counted, &input, "one", 2 * MIB}, MIB, 1000,
                             &error);
    assert_null(splitscan_read(reader, &error));
    assert_ok(&error);
    assert_in_range(input.furthest, MIB + 1000, MIB + 8 * KIB);
    assert_in_range(input.earliest, MIB - KIB, MIB);
    splitscan_close(reader);
    free(input.content.data);
}

TEST(a_record_from_a_pipe_is_not_held_back) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_int_equal(write(ends[1], "B\n", 2), 2);
    splitscan_options options = options_with("mmap", NO_DELIMITER);
    splitscan_error error;
    splitscan_reader *reader = splitscan_open(path, &options, &error);
    assert_ok(&error);
    assert_int_equal(splitscan_batch_record(splitscan_read(reader, &error), 0).length, 1);
    close(ends[1]);
    assert_null(splitscan_read(reader, &error));
    assert_ok(&error);
    splitscan_close(reader);
    close(ends[0]);
}

static int64_t read_growing(void *context, void *buffer, size_t size, uint64_t offset) {
    const text *content = context;
    size = offset < content->length ? MIN(size, content->length - offset) : 0;
    memcpy(buffer, content->data + MIN(offset, content->length), size);
    return (int64_t)size;
}

TEST(a_growing_callback_takes_any_split) {
    const text delimiters[] = {NO_DELIMITER, LITERAL("||")};
    for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
        text content = LITERAL("ab\r\nc|||d\nlast||one");
        splitscan_options options = options_with("auto", delimiters[i]);
        splitscan_error error;
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        for (size_t start = 0; start < content.length + 99; start++) {
            splitscan_start_callback(reader,
                                     &(splitscan_callback){read_growing, &content, NULL, SPLITSCAN_GROWING},
                                     start, 5, &error);
            assert_reads_range(reader, content, &options, start, 5);
        }
        splitscan_close(reader);
    }
}

TEST(bad_arguments_are_named) {
    splitscan_error error;
    assert_null(splitscan_open("no\nsuch", NULL, &error));
    assert_error(&error, SPLITSCAN_ERROR_IO, "no\\x0asuch", strerror(ENOENT));
    assert_null(splitscan_open(".", NULL, &error));
    assert_error(&error, SPLITSCAN_ERROR_IO, ".: ", strerror(EISDIR));
    const char *backends[][2] = {{"fast", "unknown backend"},      {"read+x", "unknown scanner"},
                                 {"x+scalar", "unknown source"},   {"read,buffer=0", "bad buffer"},
                                 {"read,depth", "bad depth"},      {"read,x=1", "unknown setting"},
                                 {"auto,threads=2000", "threads"}, {"", "unknown backend"}};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        splitscan_options options = options_with(backends[i][0], NO_DELIMITER);
        assert_null(splitscan_reader_new(&options, &error));
        assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, backends[i][0], backends[i][1]);
    }
    static char large[SPLITSCAN_MAX_DELIMITER + 1];
    for (size_t length = 0; length <= sizeof large; length += sizeof large) {
        splitscan_options options = options_with("auto", (text){large, length, 0});
        assert_null(splitscan_reader_new(&options, &error));
        assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "delimiter", "1 to 4096");
    }
    write_file("five", LITERAL("12345"));
    splitscan_reader *reader = splitscan_reader_new(NULL, &error);
    assert_null(splitscan_read(reader, &error));
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "no input", "start it");
    splitscan_start_file(reader, "five", 3, 3, &error);
    assert_null(splitscan_read(reader, &error));
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "five", "does not lie within");
    splitscan_close(reader);
}

TEST(an_explicit_backend_beats_the_variable) {
    setenv("SPLITSCAN_BACKEND", "read,buffer=4K,threads=3", 1);
    splitscan_backend_info info;
    splitscan_error error;
    splitscan_options options = splitscan_default_options();
    assert_int_equal(splitscan_backend_probe(&options, &info, &error), SPLITSCAN_OK);
    assert_true(strcmp(info.scanner, "scalar") == 0 && info.buffer == 4096 && info.threads == 3);
    options.backend = "mmap,threads=3";
    options.threads = 5;
    assert_int_equal(splitscan_backend_probe(&options, &info, &error), SPLITSCAN_OK);
    assert_true(strcmp(info.scanner, "memchr") == 0 && info.threads == 5);
    unsetenv("SPLITSCAN_BACKEND");
}

RUN_TESTS(CASE(the_examples_of_the_manual), CASE(where_hadoop_loses_or_invents_records),
          CASE(every_pair_of_cuts_at_small_buffer_sizes), CASE(random_texts_cuts_and_buffers),
          CASE(cuts_in_long_runs_of_a_delimiter_that_overlaps_itself),
          CASE(a_callback_read_whole_is_asked_in_order),
          CASE(a_split_inside_one_record_reads_little_beyond_itself),
          CASE(a_record_from_a_pipe_is_not_held_back), CASE(a_growing_callback_takes_any_split),
          CASE(bad_arguments_are_named), CASE(an_explicit_backend_beats_the_variable))
