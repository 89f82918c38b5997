/* Parallel jobs: order, progress, cancellation, and where tasks are cut. */
#include "support.h"

#include <pthread.h>
#include <stdatomic.h>

static splitscan_error error;

TEST(output_is_the_same_for_any_number_of_threads) {
    const text delimiters[] = {NO_DELIMITER, LITERAL("||")};
    for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
        text big = random_lines(7 * MIB, 200, i ? LITERAL("|||") : LITERAL("\r\n"));
        text small = {big.data, 50 * KIB, 0};
        shell("rm -rf in; mkdir in; touch in/empty");
        write_file("in/big", big);
        write_file("in/small", small);
        shell("gzip -k in/small && bzip2 -k in/small");
        splitscan_options options = options_with("auto", delimiters[i]);
        options.max_split_size = 3 * MIB;
        for (options.threads = 1; options.threads <= 8; options.threads *= 2) {
            text found = {0};
            text expected = {0};
            options.combine = options.threads == 4;
            for (int file = 0; file < 4; file++)
                transcribe_reference(file ? small : big, &options, 0, UINT64_MAX, &expected, true);
            transcribe_job("in", &options, &found, &error);
            assert_ok(&error);
            assert_same_text(&found, &expected, "a job");
        }
        free(big.data);
    }
}

typedef struct {
    atomic_size_t batches;
    atomic_size_t tasks;
    size_t cancel_after;
    pthread_barrier_t *meeting;
    size_t workers_with_work;
    uint64_t last_done;
    bool cancel_in_progress;
    bool went_backward;
} job_log;

static bool on_batch(splitscan_worker *worker, const splitscan_batch *batch) {
    (void)batch;
    job_log *log = worker->context;
    if (++*(size_t *)worker->state == 1 && log->meeting)
        pthread_barrier_wait(log->meeting);
    return ++log->batches != log->cancel_after;
}

static void on_worker_end(splitscan_worker *worker) {
    ((job_log *)worker->context)->workers_with_work += *(size_t *)worker->state > 0;
}

static bool on_progress(void *context, const splitscan_progress *progress) {
    job_log *log = context;
    log->went_backward |= progress->bytes_done < log->last_done;
    log->last_done = progress->bytes_done;
    return !log->cancel_in_progress;
}

static splitscan_progress run_logged(job_log *log, size_t first_split, size_t split_count) {
    text content = {0};
    while (content.length < 16 * MIB)
        append_format(&content, "%063d\n%0191d\n", 1, 2);
    write_file("one", content);
    free(content.data);
    splitscan_options options = splitscan_default_options();
    options.threads = 4;
    options.max_line_length = 100;
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){"one"}, 1, &options, &error);
    splitscan_job job = {log,
                         sizeof(size_t),
                         on_batch,
                         NULL,
                         on_worker_end,
                         on_progress,
                         .first_split = first_split,
                         .split_count = split_count};
    splitscan_progress totals;
    splitscan_run(plan, &job, &options, &totals, &error);
    splitscan_plan_free(plan);
    return totals;
}

TEST(one_split_keeps_all_threads_busy_and_progress_adds_up) {
    pthread_barrier_t meeting;
    pthread_barrier_init(&meeting, NULL, 4);
    job_log log = {.meeting = &meeting};
    splitscan_progress totals = run_logged(&log, 0, 0);
    assert_ok(&error);
    assert_int_equal(log.workers_with_work, 4);
    assert_false(log.went_backward);
    assert_true(log.last_done == 16 * MIB && totals.bytes_done == 16 * MIB && totals.bytes_total == 16 * MIB);
    assert_int_equal(totals.skipped, 16 * MIB / 256);
}

TEST(a_callback_can_cancel) {
    job_log log = {.cancel_after = 3};
    assert_true(run_logged(&log, 0, 0).bytes_done < 16 * MIB);
    assert_error(&error, SPLITSCAN_CANCELLED, "cancelled", "");
    run_logged(&(job_log){.cancel_in_progress = true}, 0, 0);
    assert_error(&error, SPLITSCAN_CANCELLED, "cancelled", "");
    run_logged(&(job_log){0}, 1, 1);
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "no split 1", "");
}

TEST(an_ordered_job_delivers_all_before_its_first_failure) {
    text content = random_lines(5 * MIB, 300, LITERAL("\n"));
    shell("mkdir bad; echo text >bad/2.gz; echo text >bad/4.zst");
    write_file("bad/1", content);
    write_file("bad/3", content);
    splitscan_options options = splitscan_default_options();
    for (options.threads = 1; options.threads <= 5; options.threads++) {
        text found = {0};
        text expected = {0};
        transcribe_job("bad", &options, &found, &error);
        assert_error(&error, SPLITSCAN_ERROR_DATA, "bad/2.gz", "gzip");
        transcribe_reference(content, &options, 0, UINT64_MAX, &expected, true);
        assert_same_text(&found, &expected, "before the failure");
    }
    free(content.data);
}

TEST(reserved_fields_must_be_zero) {
    splitscan_options options = splitscan_default_options();
    options.reserved[COUNT_OF(options.reserved) - 1] = 1;
    assert_null(splitscan_reader_new(&options, &error));
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "reserved", "options");
    assert_null(splitscan_plan_paths(NULL, 0, &options, &error));
    assert_null(splitscan_plan_files(NULL, 0, &options, &error));
    splitscan_plan *plan = splitscan_plan_files(NULL, 0, NULL, &error);
    splitscan_run(plan, &(splitscan_job){.on_batch = on_batch}, &options, NULL, &error);
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "reserved", "options");
    splitscan_run(plan, &(splitscan_job){.on_batch = on_batch, .reserved = {1}}, NULL, NULL, &error);
    assert_error(&error, SPLITSCAN_ERROR_ARGUMENT, "reserved", "job");
    splitscan_plan_free(plan);
}

TEST(progress_and_cancellation_go_on_while_records_are_skipped) {
    shell("yes too-long | head -c 32M >skipped");
    splitscan_options options = splitscan_default_options();
    options.threads = 1;
    options.max_line_length = 3;
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){"skipped"}, 1, &options, &error);
    job_log log = {.cancel_in_progress = true};
    splitscan_run(plan, &(splitscan_job){&log, sizeof(size_t), on_batch, .on_progress = on_progress},
                  &options, NULL, &error);
    assert_error(&error, SPLITSCAN_CANCELLED, "cancelled", "");
    assert_in_range(log.last_done, 1, 8 * MIB);
    splitscan_plan_free(plan);
}

static bool count_task(splitscan_worker *worker) {
    ((job_log *)worker->context)->tasks++;
    return true;
}

static size_t count_tasks(const char *path, splitscan_options options) {
    options.threads = 4;
    splitscan_plan *plan = splitscan_plan_paths(&path, 1, &options, &error);
    job_log log = {0};
    splitscan_run(plan, &(splitscan_job){&log, sizeof(size_t), on_batch, count_task, .ordered = true},
                  &options, NULL, &error);
    assert_ok(&error);
    splitscan_plan_free(plan);
    return log.tasks;
}

static bool never(void *context, const char *path) {
    (void)context, (void)path;
    return false;
}

TEST(a_job_cuts_a_file_only_where_it_may) {
    text chain = {0};
    while (chain.length < 6 * MIB)
        append_format(&chain, "%s", random_below(2) ? "aab" : "aaab");
    write_file("chain", chain);
    free(chain.data);
    splitscan_options options = options_with("auto", LITERAL("b"));
    assert_int_equal(count_tasks("chain", options), 6);
    options.is_splittable = never;
    assert_int_equal(count_tasks("chain", options), 1);
    /* Every task would look back to the start of the file. */
    assert_int_equal(count_tasks("chain", options_with("auto", LITERAL("aabaa"))), 1);
    assert_int_equal(count_tasks("chain", options_with("auto", LITERAL("aba"))), 6);
}

TEST(a_compressed_file_with_no_suffix_has_true_keys) {
    text content = random_lines(4 * MIB, 100, LITERAL("\n"));
    write_file("text", content);
    const char *commands[] = {"lbzip2 -1 <text >object", "lz4 -q <text >object"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        shell(commands[i]);
        splitscan_options options = options_with("auto,threads=3", NO_DELIMITER);
        options.max_split_size = 700 * KIB;
        text found = {0};
        text expected = {0};
        transcribe_job("object", &options, &found, &error);
        transcribe_reference(content, &options, 0, UINT64_MAX, &expected, true);
        assert_same_text(&found, &expected, commands[i]);
    }
    free(content.data);
}

RUN_TESTS(CASE(a_job_cuts_a_file_only_where_it_may), CASE(a_compressed_file_with_no_suffix_has_true_keys),
          CASE(progress_and_cancellation_go_on_while_records_are_skipped), CASE(reserved_fields_must_be_zero),
          CASE(output_is_the_same_for_any_number_of_threads),
          CASE(one_split_keeps_all_threads_busy_and_progress_adds_up), CASE(a_callback_can_cancel),
          CASE(an_ordered_job_delivers_all_before_its_first_failure))
