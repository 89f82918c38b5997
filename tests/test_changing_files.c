/* Files that are cut, grown, renamed, deleted or replaced while they are read. */
#include "live_log.h"

#include <sys/mman.h>
#include <sys/stat.h>

TEST(truncation_ends_the_read_in_an_error) {
    for (const char *const *backend = backend_pairs(); *backend; backend++) {
        cut_while_holding_a_record(*backend, 0);
        cut_while_holding_a_record(*backend, SIZE_MAX);
    }
    cut_while_holding_a_record("auto", 5 * MIB + 17);
    cut_while_holding_a_record("mmap", 5 * MIB + 17);
}

TEST(truncation_under_a_codec_is_named_as_such) {
    splitscan_options options;
    splitscan_close(open_fresh("auto", &options));
    shell("gzip -1 <log >log.gz");
    splitscan_reader *reader = splitscan_open("log.gz", NULL, &error);
    assert_int_equal(truncate("log.gz", 1000001), 0);
    while (splitscan_read(reader, &error))
        ;
    assert_error(&error, SPLITSCAN_ERROR_CHANGED, "log.gz: ", "truncated");
    splitscan_close(reader);
}

TEST(an_open_file_may_grow_move_or_go) {
    const char *changes[] = {"echo more >>log", "mv log log.1; echo new >log", "rm log"};
    for (const char *const *backend = source_backends(); *backend; backend++) {
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            splitscan_options options;
            splitscan_reader *reader = open_fresh(*backend, &options);
            shell(changes[i]);
            assert_reads_range(reader, content, &options, 0, content.length);
            splitscan_close(reader);
        }
    }
}

TEST(a_change_between_two_splits) {
    const char *changes[][2] = {{"echo more >>log", NULL},
                                {"truncate -s -1 log", "truncated"},
                                {": >log", "truncated"},
                                {": >log; seq 1500000 >>log", "grown back"},
                                {"cp log new; mv new log", "replaced"},
                                {"mv log keep; cp keep copy; rm keep; sleep 0.02; cp copy log", "replaced"}};
    for (const char *const *backend = source_backends(); *backend; backend++) {
        for (size_t i = 0; i < COUNT_OF(changes); i++) {
            splitscan_options options;
            splitscan_reader *reader = open_fresh(*backend, &options);
            options.max_split_size = 4 * MIB;
            splitscan_plan *plan = splitscan_plan_paths((const char *[]){"log"}, 1, &options, &error);
            splitscan_start_split(reader, plan, 0, &error);
            assert_reads_range(reader, content, &options, 0, 4 * MIB);
            splitscan_close(reader);
            shell(changes[i][0]);
            reader = splitscan_reader_new(&options, &error);
            splitscan_start_split(reader, plan, 1, &error);
            if (changes[i][1])
                assert_error(&error, SPLITSCAN_ERROR_CHANGED, "log: ", changes[i][1]);
            else
                assert_reads_range(reader, content, &options, 4 * MIB, 4 * MIB);
            splitscan_close(reader);
            splitscan_plan_free(plan);
        }
    }
}

/* The writer is at the end when its log is cut. Without O_APPEND it leaves a hole. */
static const char *const rotations[] = {": >log; echo new | dd of=log bs=1M seek=7 status=none",
                                        ": >log; seq 1500000 >>log"};

TEST(a_log_that_is_cut_and_grows_back) {
    for (const char *const *backend = source_backends(); *backend; backend++) {
        for (size_t i = 0; i < COUNT_OF(rotations); i++) {
            splitscan_options options;
            splitscan_reader *reader = open_fresh(*backend, &options);
            assert_non_null(splitscan_read(reader, &error));
            shell(rotations[i]);
            while (splitscan_read(reader, &error))
                ;
            assert_error(&error, SPLITSCAN_ERROR_CHANGED, "log: ", "grown back");
            splitscan_close(reader);
        }
    }
}

TEST(a_log_that_became_a_hole_before_it_was_opened) {
    const char *sizes[] = {"100", "6000000"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        setenv("SIZE", sizes[i], 1);
        shell("yes | head -c $SIZE >holed; touch -d yesterday holed");
        splitscan_plan *plan = splitscan_plan_paths((const char *[]){"holed"}, 1, NULL, &error);
        shell(": >holed; echo new | dd of=holed bs=$SIZE seek=1 status=none");
        splitscan_reader *reader = splitscan_reader_new(NULL, &error);
        splitscan_start_split(reader, plan, 0, &error);
        assert_error(&error, SPLITSCAN_ERROR_CHANGED, "holed: ", "grown back");
        splitscan_close(reader);
        splitscan_plan_free(plan);
    }
}

static bool count_and_rotate(splitscan_worker *worker, const splitscan_batch *batch) {
    if (batch->offset == 0)
        shell("mv log log.1; echo more >>log.1; echo new >log; rm log.1");
    __atomic_fetch_add((size_t *)worker->context, batch->count, __ATOMIC_RELAXED);
    return splitscan_wait_turn(worker) && splitscan_confirm(worker);
}

TEST(a_job_opens_each_file_once) {
    for (const char *const *backend = source_backends(); *backend; backend++) {
        splitscan_options options;
        splitscan_close(open_fresh(*backend, &options));
        options.threads = 2;
        size_t records = 0;
        splitscan_plan *plan = splitscan_plan_paths((const char *[]){"log"}, 1, &options, &error);
        splitscan_run(plan, &(splitscan_job){&records, .on_batch = count_and_rotate, .ordered = true},
                      &options, NULL, &error);
        assert_ok(&error);
        for (size_t i = 0; i < content.length; i++)
            records -= content.data[i] == '\n';
        assert_int_equal(records, 0);
        splitscan_plan_free(plan);
    }
}

TEST(holes_in_memory_stay_holes) {
    int descriptor = memfd_create("sparse", MFD_CLOEXEC);
    assert_int_equal(pwrite(descriptor, "\nend", 4, 16 * MIB), 4);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    struct stat before;
    fstat(descriptor, &before);
    const char *backends[] = {"auto", "mmap"};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        splitscan_options options = options_with(backends[i], NO_DELIMITER);
        options.max_line_length = 9;
        text found = {0};
        transcribe_file(path, &options, &found, &error);
        assert_string_equal(found.data, "16777217:end;");
        free(found.data);
    }
    struct stat after;
    fstat(descriptor, &after);
    assert_int_equal(after.st_blocks, before.st_blocks);
    close(descriptor);
}

static bool cut_file(splitscan_worker *worker, const splitscan_batch *batch) {
    (void)worker;
    return truncate(batch->path, 0) == 0 && *(const volatile char *)batch->data != '?';
}

static void cut_under_a_job(const char *backend) {
    splitscan_options options;
    splitscan_close(open_fresh(backend, &options));
    options.threads = 3;
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){"log"}, 1, &options, &error);
    splitscan_run(plan, &(splitscan_job){.on_batch = cut_file}, &options, NULL, &error);
    assert_error(&error, SPLITSCAN_ERROR_CHANGED, "log: ", "truncated");
    splitscan_plan_free(plan);
}

TEST(truncation_fails_a_parallel_job) {
    cut_under_a_job("auto");
    cut_under_a_job("mmap");
}

RUN_TESTS(CASE(a_log_that_is_cut_and_grows_back), CASE(a_log_that_became_a_hole_before_it_was_opened),
          CASE(a_job_opens_each_file_once), CASE(holes_in_memory_stay_holes),
          CASE(truncation_ends_the_read_in_an_error), CASE(truncation_under_a_codec_is_named_as_such),
          CASE(an_open_file_may_grow_move_or_go), CASE(a_change_between_two_splits),
          CASE(truncation_fails_a_parallel_job))
