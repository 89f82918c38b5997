/* Jobs on text that cannot be split: its pieces are shared among the threads. */
#include "support.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>

static splitscan_error error;

static void assert_job_reads(const char *path, text content, int copies, const splitscan_options *options) {
    text found = {0};
    text expected = {0};
    while (copies--)
        transcribe_reference(content, options, 0, UINT64_MAX, &expected, true);
    transcribe_job(path, options, &found, &error);
    assert_ok(&error);
    assert_same_text(&found, &expected, path);
}

/* Terminators, runs of them, and now and then a record or a run that is longer than several windows. */
static text uneven_text(text delimiter) {
    text content = {0};
    append(&content, "\xef\xbb\xbf", 3);
    while (content.length < 3 * MIB) {
        text letters = random_below(2)  ? LITERAL("abcdefghijklmnopqrstuvwxyz")
                       : delimiter.data ? delimiter
                                        : LITERAL("\r\r\n");
        append_random(&content, random_below(random_below(4000) ? 90 : 700 * KIB), letters);
        append(&content, delimiter.data ? delimiter.data : "\r\n",
               delimiter.data ? delimiter.length : 1 + random_below(2));
    }
    append(&content, "last", 4);
    return content;
}

TEST(pieces_keep_the_law_and_true_keys) {
    const text delimiters[] = {NO_DELIMITER, LITERAL(";"), LITERAL("</r>"), LITERAL("||"), LITERAL("aabaa")};
    for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
        text content = uneven_text(delimiters[i]);
        write_file("plain", content);
        shell(
            "rm -rf in; mkdir in; gzip -1 <plain >in/a.gz; cp plain in/b; lz4 -q <plain >in/c; zstd -q -1 <plain >in/d.zst");
        splitscan_options options = options_with(i % 2 ? "auto" : "read+memchr,buffer=3001", delimiters[i]);
        options.threads = 2 + (unsigned)random_below(4);
        options.max_line_length = i == 1 ? 50 * KIB : 0;
        options.memory_budget = i == 2 ? 1 : 0;
        assert_job_reads("in", content, 4, &options);
        FILE *pipe = popen("dd if=plain bs=9973 status=none", "re");
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(pipe));
        assert_job_reads(path, content, 1, &options);
        pclose(pipe);
        free(content.data);
    }
}

typedef struct {
    pthread_barrier_t meeting;
    atomic_size_t records;
} meeting_job;

/* It returns only once three workers are inside it at the same time. */
static bool meet_once(splitscan_worker *worker, const splitscan_batch *batch) {
    meeting_job *job = worker->context;
    bool *has_met = worker->state;
    if (!*has_met)
        pthread_barrier_wait(&job->meeting);
    *has_met = true;
    job->records += batch->count;
    return true;
}

static void assert_callbacks_meet(const char *path, bool ordered) {
    meeting_job context = {0};
    pthread_barrier_init(&context.meeting, NULL, 3);
    splitscan_options options = options_with("auto,threads=3", NO_DELIMITER);
    splitscan_plan *plan = splitscan_plan_paths(&path, 1, &options, &error);
    splitscan_progress totals;
    splitscan_run(plan, &(splitscan_job){&context, sizeof(bool), meet_once, .ordered = ordered}, &options,
                  &totals, &error);
    assert_ok(&error);
    assert_int_equal(context.records, 2000000);
    assert_int_equal(totals.bytes_done, totals.bytes_total);
    splitscan_plan_free(plan);
}

TEST(one_member_or_pipe_keeps_all_threads_busy) {
    shell("seq 2000000 | gzip -1 >one.gz; cp one.gz unnamed");
    for (int ordered = 0; ordered <= 1; ordered++) {
        assert_callbacks_meet("one.gz", ordered);
        assert_callbacks_meet("unnamed", ordered);
        FILE *pipe = popen("seq 2000000", "re");
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(pipe));
        assert_callbacks_meet(path, ordered);
        pclose(pipe);
    }
}

static bool cancel_slowly(splitscan_worker *worker, const splitscan_batch *batch) {
    (void)worker, (void)batch;
    usleep(20000); /* so that another worker is waiting for the pipe by then */
    return false;
}

TEST(a_job_on_an_idle_pipe_can_be_cancelled) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    assert_int_equal(write(ends[1], "a\n", 2), 2);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    splitscan_options options = options_with("auto,threads=2", NO_DELIMITER);
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){path}, 1, &options, &error);
    splitscan_run(plan, &(splitscan_job){.on_batch = cancel_slowly}, &options, NULL, &error);
    assert_error(&error, SPLITSCAN_CANCELLED, "cancelled", "");
    splitscan_plan_free(plan);
    close(ends[0]);
    close(ends[1]);
}

typedef struct {
    text member;
    int writer;
    int records;
    pthread_mutex_t lock;
} live_job;

static bool answer_slowly(splitscan_worker *worker, const splitscan_batch *batch) {
    live_job *job = worker->context;
    usleep(1000);
    pthread_mutex_lock(&job->lock);
    job->records += (int)batch->count;
    bool is_done = job->records == 50 ? close(job->writer) == 0
                                      : write(job->writer, job->member.data, job->member.length) > 0;
    pthread_mutex_unlock(&job->lock);
    return is_done;
}

/* Each member is written only once the one before has been delivered. */
TEST(a_decoder_that_waits_for_its_pipe_holds_back_no_record) {
    shell("seq -s , 1000 | gzip >member");
    for (unsigned threads = 2; threads <= 4; threads++) {
        int ends[2];
        assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
        live_job context = {read_file("member"), ends[1], 0, PTHREAD_MUTEX_INITIALIZER};
        assert_int_equal(write(ends[1], context.member.data, context.member.length), context.member.length);
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
        splitscan_options options = splitscan_default_options();
        options.threads = threads;
        splitscan_plan *plan = splitscan_plan_paths((const char *[]){path}, 1, &options, &error);
        splitscan_run(plan, &(splitscan_job){&context, .on_batch = answer_slowly}, &options, NULL, &error);
        assert_ok(&error);
        assert_int_equal(context.records, 50);
        splitscan_plan_free(plan);
        free(context.member.data);
        close(ends[0]);
    }
}

TEST(what_comes_before_a_failure_is_the_same_on_any_threads) {
    shell(
        "mkdir cut; seq 900000 | gzip -1 >cut/1.gz; head -c 1000000 cut/1.gz >cut/2.gz; cp cut/1.gz cut/3.gz");
    splitscan_options options = splitscan_default_options();
    for (unsigned threads = 2; threads <= 4; threads++) {
        text found[2] = {0};
        for (int i = 0; i < 2; i++) {
            options.threads = i ? threads : 1;
            transcribe_job("cut", &options, &found[i], &error);
            assert_error(&error, SPLITSCAN_ERROR_DATA, "cut/2.gz", "cut short");
        }
        assert_same_text(&found[1], &found[0], "before the failure");
    }
}

RUN_TESTS(CASE(pieces_keep_the_law_and_true_keys), CASE(one_member_or_pipe_keeps_all_threads_busy),
          CASE(a_decoder_that_waits_for_its_pipe_holds_back_no_record),
          CASE(a_job_on_an_idle_pipe_can_be_cancelled),
          CASE(what_comes_before_a_failure_is_the_same_on_any_threads))
