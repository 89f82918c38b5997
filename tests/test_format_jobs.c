/* Every record format in jobs, through codecs and pipes, and what its splits cost. */
#include "format_checks.h"

static void check_job(const char *path, text content, const splitscan_options *options) {
    text found = {0};
    text expected = {0};
    splitscan_error error;
    transcribe_job(path, options, &found, &error);
    assert_ok(&error);
    transcribe_reference(content, options, 0, SPLITSCAN_TO_END, &expected, true);
    assert_same_text(&found, &expected, path);
}

static void check_ways_to_read(const char *path, text content, const splitscan_options *options) {
    check_job(path, content, options);
    text found = {0};
    text expected = {0};
    splitscan_error error;
    transcribe_splits(path, options, "", &found, false, &error);
    assert_ok(&error);
    transcribe_reference(content, options, 0, SPLITSCAN_TO_END, &expected, false);
    assert_same_text(&found, &expected, path);
}

static splitscan_options random_job_options(uint64_t split_size) {
    splitscan_options options = completed(random_format(), NULL, split_size);
    options.max_line_length = options.max_quoted_length = 0;
    options.threads = 1 + (unsigned)random_below(4);
    return options;
}

TEST(jobs_and_plans_give_the_records_of_one_read) {
    for (size_t round = 0; round < 16; round++) {
        splitscan_options options = random_job_options(100 * KIB + random_below(2 * MIB));
        text content = random_sound_records(&options, 3 * MIB + random_below(2 * MIB));
        write_file("job", content);
        shell("zstd -1 -qf job");
        check_ways_to_read("job", content, &options);
        check_ways_to_read("job.zst", content, &options);
        FILE *pipe = popen("dd if=job bs=4099 status=none", "re");
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(pipe));
        check_job(path, content, &options);
        pclose(pipe);
        free(content.data);
    }
}

TEST(splits_of_bzip2_give_the_records_of_one_read) {
    for (size_t round = 0; round < 24; round++) {
        splitscan_options options = random_job_options(200 + random_below(3000));
        text content = random_sound_records(&options, 30 * KIB);
        write_file("blocks", content);
        shell("split -b 3001 --filter bzip2 blocks >blocks.bz2");
        check_ways_to_read("blocks.bz2", content, &options);
        free(content.data);
    }
}

static bool note_header(splitscan_worker *worker, const char *path, const splitscan_record *header) {
    text *latest = worker->state;
    latest->length = 0;
    append(latest, header->data, header->length);
    assert_string_equal(latest->data, path);
    *(_Atomic unsigned *)worker->context |= 1U << (path[0] - 'a');
    return true;
}

static bool expect_header(splitscan_worker *worker, const splitscan_batch *batch) {
    assert_string_equal(((text *)worker->state)->data, batch->path);
    assert_int_equal(splitscan_batch_record(batch, 0).data[0], '1');
    return true;
}

static void free_header(splitscan_worker *worker) {
    free(((text *)worker->state)->data);
}

TEST(a_job_gives_each_header_before_the_records_of_its_file) {
    shell("for f in a b.gz c.bz2; do { echo $f; seq 1000000 1500000; } >plain;"
          " case $f in *.gz) gzip -1;; *.bz2) bzip2 -1;; *) cat;; esac <plain >$f; done; echo d >d; : >e");
    splitscan_options options = completed((splitscan_options){.header = true, .threads = 3}, NULL, 100 * KIB);
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_list("a,b.gz,c.bz2,d,e", &options, &error);
    _Atomic unsigned seen = 0;
    splitscan_job job = {&seen, sizeof(text), expect_header, .on_worker_end = free_header,
                         .on_header = note_header};
    splitscan_run(plan, &job, &options, NULL, &error);
    assert_ok(&error);
    assert_int_equal(seen, 0xf);

    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    for (size_t split = splitscan_plan_split_count(plan); split--;) {
        const char *path = splitscan_plan_range(plan, split, 0).path;
        splitscan_start_split(reader, plan, split, &error);
        const splitscan_record *header = splitscan_reader_header(reader);
        assert_true(*path == 'e'
                        ? !header
                        : header->length == strlen(path) && !memcmp(header->data, path, header->length));
    }
    splitscan_close(reader);
    splitscan_plan_free(plan);
}

static text repeated(const char *piece, size_t size) {
    text content = {0};
    while (content.length < size)
        append(&content, piece, strlen(piece));
    return content;
}

static uint64_t bytes_read_so_far(void) {
    text counters = read_file("/proc/self/io");
    uint64_t bytes = strtoull(counters.data + strlen("rchar:"), NULL, 10);
    free(counters.data);
    return bytes;
}

static bool count_records(splitscan_worker *worker, const splitscan_batch *batch) {
    *(_Atomic size_t *)worker->context += batch->count;
    return true;
}

/* An ordered job has the most tasks. */
static void assert_job_passes(const char *row, splitscan_options options, size_t records,
                              double most_passes) {
    text content = repeated(row, 40 * MIB);
    write_file("costly", content);
    options = completed(options, "read+memchr,threads=4", 32 * MIB);
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_list("costly", &options, &error);
    _Atomic size_t found = 0;
    uint64_t before = bytes_read_so_far();
    splitscan_run(plan, &(splitscan_job){&found, .on_batch = count_records, .ordered = true}, &options, NULL,
                  &error);
    assert_ok(&error);
    assert_in_range(bytes_read_so_far() - before, content.length,
                    (uint64_t)(most_passes * (double)content.length));
    assert_int_equal(found, records ? records : content.length / strlen(row) - options.skip);
    splitscan_plan_free(plan);
    free(content.data);
}

TEST(a_job_reads_a_file_at_most_twice_to_find_its_records) {
    assert_job_passes("1,\"one\ntwo\",3\n", (splitscan_options){.csv = true}, 0, 1.05);
    assert_job_passes("no,quote,at,all\n", (splitscan_options){.csv = true}, 0, 2.05);
    assert_job_passes("\"\n\"\n", (splitscan_options){.csv = true}, 0, 2.05);
    assert_job_passes("no line matches\n", (splitscan_options){.record_start = "\\d"}, 1, 2.3);
}

typedef struct {
    text content;
    uint64_t earliest; /* but for the first bytes, which tell what the file is */
} watched_text;

static int64_t read_watched(void *context, void *target, size_t size, uint64_t offset) {
    watched_text *watched = context;
    watched->earliest = offset ? MIN(watched->earliest, offset) : watched->earliest;
    memcpy(target, watched->content.data + offset, size);
    return (int64_t)size;
}

static uint64_t length_of_look_back(const char *row, uint64_t max_quoted_length) {
    watched_text watched = {repeated(row, 20 * MIB), UINT64_MAX};
    uint64_t start = watched.content.length - 1001;
    splitscan_options options =
        completed((splitscan_options){.csv = true, .max_quoted_length = max_quoted_length}, NULL, MIB);
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    splitscan_callback callback = {read_watched, &watched, "rows", watched.content.length};
    splitscan_start_callback(reader, &callback, start, 1001, &error);
    check_range(reader, &error, watched.content, &options, start, 1001);
    splitscan_close(reader);
    free(watched.content.data);
    return start - watched.earliest;
}

TEST(a_split_looks_back_only_as_far_as_it_must) {
    assert_in_range(length_of_look_back("1,\"one\ntwo\",3\n", 0), 1, 2 * KIB);
    assert_in_range(length_of_look_back("no,quote,at,all\n", 0), 16 * MIB, 17 * MIB);
    assert_in_range(length_of_look_back("\"\",\"\"\n", 100 * KIB), 100 * KIB, 200 * KIB);
    assert_in_range(length_of_look_back("\"\n\"\n", 100 * KIB), 19 * MIB, 20 * MIB);
}

static bool has_looked_far(void *context) {
    return ((const watched_text *)context)->earliest < 3 * MIB;
}

TEST(a_long_look_back_can_be_cancelled) {
    watched_text watched = {repeated("\"\n\"\n", 4 * MIB), UINT64_MAX};
    splitscan_options options = completed(
        (splitscan_options){.csv = true, .is_cancelled = has_looked_far, .context = &watched}, NULL, MIB);
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(&options, &error);
    splitscan_callback callback = {read_watched, &watched, "rows", watched.content.length};
    assert_int_equal(splitscan_start_callback(reader, &callback, 4 * MIB - 9, 9, &error),
                     SPLITSCAN_CANCELLED);
    assert_true(watched.earliest > 2 * MIB);
    splitscan_close(reader);
    free(watched.content.data);
}

static int64_t read_once_only(void *context, void *target, size_t size, uint64_t offset) {
    const text *content = context;
    if (offset > 0)
        fail_msg("the reader waited for more than it needed");
    memcpy(target, content->data, MIN(size, content->length));
    return (int64_t)MIN(size, content->length);
}

TEST(a_live_input_gives_a_record_as_soon_as_it_is_whole) {
    shell("echo ab | gzip -n >short.gz");
    struct {
        text so_far;
        splitscan_options options;
        size_t length;
    } cases[] = {
        {LITERAL("h\n\"a\nb\"\n\"c\n"), {.csv = true, .header = true}, 5},
        {LITERAL("1 a\n b\n2 c"), {.record_start = "\\d "}, 6},
        {LITERAL("abcd"), {.record_length = 3}, 3},
        {read_file("short.gz"), {0}, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        splitscan_options options = completed(cases[i].options, NULL, MIB);
        splitscan_error error;
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        splitscan_callback callback = {read_once_only, &cases[i].so_far, "live", SPLITSCAN_TO_END};
        splitscan_start_callback(reader, &callback, 0, SPLITSCAN_TO_END, &error);
        const splitscan_batch *batch = splitscan_read(reader, &error);
        assert_ok(&error);
        assert_int_equal(splitscan_batch_record(batch, 0).length, cases[i].length);
        splitscan_close(reader);
    }
    free(cases[COUNT_OF(cases) - 1].so_far.data);
}

RUN_TESTS(CASE(jobs_and_plans_give_the_records_of_one_read),
          CASE(splits_of_bzip2_give_the_records_of_one_read),
          CASE(a_job_gives_each_header_before_the_records_of_its_file),
          CASE(a_job_reads_a_file_at_most_twice_to_find_its_records),
          CASE(a_split_looks_back_only_as_far_as_it_must), CASE(a_long_look_back_can_be_cancelled),
          CASE(a_live_input_gives_a_record_as_soon_as_it_is_whole))
