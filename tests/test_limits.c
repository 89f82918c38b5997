/* Huge offsets, records and runs. Memory is asserted; time is left to the test's timeout, which anything
 * quadratic would pass by hours. */
#include "support.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/resource.h>

static splitscan_error error;
static const char *backend;
static uint64_t budget;

static void assert_peak_memory_below(size_t bytes) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    assert_in_range((size_t)usage.ru_maxrss * KIB, 0, bytes);
}

static void write_sparse(text head, uint64_t tail_offset, text tail) {
    write_file("sparse", head);
    int descriptor = open("sparse", O_WRONLY);
    assert_int_equal(pwrite(descriptor, tail.data, tail.length, (off_t)tail_offset), tail.length);
    close(descriptor);
}

TEST(offsets_beyond_4_gib) {
    write_sparse(LITERAL("a\n"), 5 * GIB, LITERAL("\nfar\r\naway"));
    for (const char *const *pair = backend_pairs(); *pair; pair++) {
        splitscan_options options = options_with(*pair, NO_DELIMITER);
        splitscan_reader *reader = splitscan_reader_new(&options, &error);
        splitscan_start_file(reader, "sparse", 5 * GIB - 100000, SPLITSCAN_TO_END, &error);
        text found = {0};
        transcribe(reader, &found, true, &error);
        assert_ok(&error);
        assert_string_equal(found.data, "5368709121:far;5368709126:away;");
        free(found.data);
        splitscan_close(reader);
    }
}

static void refuse_the_huge_record(void) {
    splitscan_options options = options_with(backend, NO_DELIMITER);
    text found = {0};
    transcribe_file("sparse", &options, &found, &error);
    assert_error(&error, SPLITSCAN_ERROR_LIMIT, "sparse: the record at offset 2 ", "2 GiB");
    assert_peak_memory_below(2 * GIB + 64 * MIB);
}

static void skip_the_huge_record(void) {
    splitscan_options options = options_with(backend, NO_DELIMITER);
    options.max_line_length = 1000;
    text found = {0};
    assert_int_equal(transcribe_file("sparse", &options, &found, &error), SPLITSCAN_OK);
    assert_string_equal(found.data, "0:a;4294967299:z;");
    assert_peak_memory_below(64 * MIB);
}

TEST(a_record_of_4_gib) {
    write_sparse(LITERAL("a\n"), 4 * GIB + 2, LITERAL("\nz"));
    const char *backends[] = {"auto", "read+memchr"};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        backend = backends[i];
        assert_int_equal(in_child(refuse_the_huge_record), 0);
        assert_int_equal(in_child(skip_the_huge_record), 0);
    }
}

TEST(the_longest_record_is_one_byte_short_of_2_gib) {
    for (uint64_t extra = 0; extra <= 1; extra++) {
        write_sparse(LITERAL(""), SPLITSCAN_MAX_RECORD + extra, LITERAL("\r\n"));
        splitscan_reader *reader = splitscan_open("sparse", NULL, &error);
        const splitscan_batch *batch = splitscan_read(reader, &error);
        if (extra)
            assert_error(&error, SPLITSCAN_ERROR_LIMIT, "offset 0", "2 GiB");
        else
            assert_int_equal(splitscan_batch_record(batch, 0).length, SPLITSCAN_MAX_RECORD);
        splitscan_close(reader);
    }
}

static bool count_batch(splitscan_worker *worker, const splitscan_batch *batch) {
    __atomic_fetch_add((uint64_t *)worker->context, batch->count, __ATOMIC_RELAXED);
    return true;
}

static uint64_t count_records(const char *path, text delimiter) {
    splitscan_options options = options_with("auto,threads=2", delimiter);
    options.memory_budget = budget;
    uint64_t records = 0;
    splitscan_plan *plan = splitscan_plan_paths(&path, 1, &options, &error);
    splitscan_run(plan, &(splitscan_job){&records, .on_batch = count_batch}, &options, NULL, &error);
    assert_ok(&error);
    splitscan_plan_free(plan);
    return records;
}

static void read_bombs(void) {
    budget = 32 * MIB;
    assert_int_equal(count_records("bomb.gz", LITERAL("\0")), GIB);
    assert_int_equal(count_records("bomb.zst", LITERAL("\0")), GIB);
    assert_int_equal(count_records("long.zst", NO_DELIMITER), 1000);
    assert_peak_memory_below(64 * MIB);
    budget = 0;
    assert_int_equal(count_records("bomb.gz", LITERAL("\0")), GIB);
    assert_int_equal(count_records("bomb.bz2", LITERAL("\0")), GIB);
    assert_peak_memory_below(200 * MIB); /* the budget, and a block of 46 MB */
}

TEST(a_compressed_bomb_streams) {
    shell("for t in gzip:gz zstd:zst bzip2:bz2; do head -c 32M /dev/zero | ${t%:*} >one; "
          "for i in $(seq 32); do cat one; done >bomb.${t#*:}; done; seq 1000 | zstd --long=31 >long.zst");
    assert_int_equal(in_child(read_bombs), 0);
}

static void read_runs(void) {
    static char delimiter[SPLITSCAN_MAX_DELIMITER];
    assert_int_equal(count_records("sparse", LITERAL("\0\0\0")), GIB / 3 + 1);
    assert_int_equal(count_records("sparse", (text){delimiter, sizeof delimiter, 0}), GIB / sizeof delimiter);
    for (size_t wrong = 0; wrong < sizeof delimiter; wrong += sizeof delimiter / 3) {
        delimiter[wrong] = 1;
        assert_int_equal(count_records("sparse", (text){delimiter, sizeof delimiter, 0}), 1);
        delimiter[wrong] = 0;
    }
    assert_peak_memory_below(128 * MIB);
}

TEST(a_run_of_1_gib_and_near_misses_of_the_longest_delimiter) {
    write_sparse(LITERAL(""), GIB - 1, LITERAL("\0"));
    assert_int_equal(in_child(read_runs), 0);
}

/* Like cat, it reads every byte, and waits for its turn while it holds a batch. */
static bool read_in_turn(splitscan_worker *worker, const splitscan_batch *batch) {
    splitscan_record last = splitscan_batch_record(batch, batch->count - 1);
    return splitscan_wait_turn(worker) && !memchr(last.data, '?', last.length) && count_batch(worker, batch);
}

static const char *input;
static uint64_t expected_records;

static void read_on_many_threads(void) {
    splitscan_options options = options_with(backend, NO_DELIMITER);
    options.threads = 16;
    options.memory_budget = 16 * MIB;
    uint64_t records = 0;
    splitscan_plan *plan = splitscan_plan_paths(&input, 1, &options, &error);
    splitscan_run(plan, &(splitscan_job){&records, .on_batch = read_in_turn, .ordered = true}, &options, NULL,
                  &error);
    assert_ok(&error);
    assert_int_equal(records, expected_records);
    /* The budget, 40 MB for the earliest task, and a few for each thread. */
    assert_peak_memory_below(200 * MIB);
}

TEST(a_job_keeps_to_its_budget) {
    shell(
        "truncate -s 40000000 one && echo >>one && mkdir bz2 xz && bzip2 <one >a.bz2 && xz --lzma2=preset=0,dict=32M <one >a.xz && "
        "for i in $(seq 16); do for t in bz2 xz; do cp a.$t $t/$i.$t; truncate -s 70K $t/$i.$t; done; "
        "echo | dd of=long bs=40000000 seek=$i status=none; done");
    const char *cases[][2] = {{"long", "read+memchr"}, {"bz2", "auto"}, {"xz", "auto"}};
    expected_records = 16;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        input = cases[i][0];
        backend = cases[i][1];
        assert_int_equal(in_child(read_on_many_threads), 0);
    }
}

static void read_long_records_through_a_mapping(void) {
    splitscan_options options = options_with("mmap", NO_DELIMITER);
    splitscan_reader *reader = splitscan_open("long", &options, &error);
    splitscan_iterator records = splitscan_iterate(reader, &error);
    for (splitscan_record record; splitscan_next(&records, &record);)
        assert_null(memchr(record.data, '?', record.length));
    assert_ok(&error);
    assert_peak_memory_below(100 * MIB);
}

TEST(a_mapping_lets_go_of_long_records) {
    shell("rm -f long; for i in $(seq 12); do echo | dd of=long bs=40000000 seek=$i status=none; done");
    assert_int_equal(in_child(read_long_records_through_a_mapping), 0);
}

RUN_TESTS(CASE(a_job_keeps_to_its_budget), CASE(a_mapping_lets_go_of_long_records), CASE(a_record_of_4_gib),
          CASE(a_compressed_bomb_streams), CASE(a_run_of_1_gib_and_near_misses_of_the_longest_delimiter),
          CASE(offsets_beyond_4_gib), CASE(the_longest_record_is_one_byte_short_of_2_gib))
