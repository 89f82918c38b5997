/* Being a guest in the caller's process: its signals, threads and forks. */
#include "live_log.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>

static void fault_in_a_mapping_of_the_host(void) {
    splitscan_options options;
    open_fresh("mmap", &options);
    write_file("own", LITERAL("x"));
    const volatile char *own = mmap(NULL, 1, PROT_READ, MAP_SHARED, open("own", O_RDONLY), 0);
    assert_int_equal(truncate("own", 0), 0);
    assert_int_equal(*own, '?');
}

static void exit_42(int number) {
    (void)number;
    _exit(42);
}

static void fault_with_a_handler(void) {
    signal(SIGBUS, exit_42);
    cut_while_holding_a_record("mmap", 0);
    fault_in_a_mapping_of_the_host();
}

static struct sigaction displaced;

static void pass_back(int number, siginfo_t *info, void *context) {
    displaced.sa_sigaction(number, info, context);
}

static void fault_with_a_later_handler_that_chains(void) {
    cut_while_holding_a_record("mmap", 0);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = pass_back, .sa_flags = SA_SIGINFO}, &displaced);
    fault_in_a_mapping_of_the_host();
}

/* As Python's faulthandler does. */
static void restore_and_raise(int number) {
    static bool is_disabled;
    if (is_disabled)
        return;
    is_disabled = true;
    sigaction(number, &displaced, NULL);
    raise(number);
}

static void fault_with_a_later_handler_that_raises(void) {
    alarm(60);
    cut_while_holding_a_record("mmap", 0);
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = restore_and_raise, .sa_flags = SA_NODEFER},
              &displaced);
    cut_while_holding_a_record("mmap", 0);
    fault_in_a_mapping_of_the_host();
}

static void fault_with_a_handler_that_chains_and_is_installed_twice(void) {
    for (int i = 0; i < 20; i++) {
        splitscan_options options;
        splitscan_close(open_fresh("mmap", &options));
        sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = pass_back, .sa_flags = SA_SIGINFO}, &displaced);
    }
    fault_in_a_mapping_of_the_host();
}

/* This runs first, while no handler of the library's has been installed in the parent. */
TEST(other_faults_go_to_the_host) {
    assert_int_equal(WEXITSTATUS(in_child(fault_with_a_handler)), 42);
    assert_int_equal(WTERMSIG(in_child(fault_in_a_mapping_of_the_host)), SIGBUS);
    assert_int_equal(WTERMSIG(in_child(fault_with_a_later_handler_that_chains)), SIGBUS);
    assert_int_equal(WTERMSIG(in_child(fault_with_a_later_handler_that_raises)), SIGBUS);
    assert_int_equal(WTERMSIG(in_child(fault_with_a_handler_that_chains_and_is_installed_twice)), SIGBUS);
}

static void read_with_signals_blocked(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    cut_while_holding_a_record("auto", 0);
    splitscan_options options = options_with("mmap", NO_DELIMITER);
    assert_null(splitscan_open("log", &options, &error));
    assert_error(&error, SPLITSCAN_ERROR_UNAVAILABLE, "log: ", "blocks SIGBUS");
}

TEST(a_thread_that_blocks_sigbus_gets_no_mapping) {
    assert_int_equal(in_child(read_with_signals_blocked), 0);
}

#define COPIES 3

typedef struct {
    __typeof__(splitscan_open) *open;
    __typeof__(splitscan_read) *read;
    __typeof__(splitscan_close) *close;
} library_copy;

static library_copy load_copy(int number) {
    char path[32];
    snprintf(path, sizeof path, "./copy%d.so", number);
    text bytes = read_file(SHARED_LIBRARY);
    write_file(path, bytes);
    free(bytes.data);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(handle);
    return (library_copy){dlsym(handle, "splitscan_open"), dlsym(handle, "splitscan_read"),
                          dlsym(handle, "splitscan_close")};
}

static void cut_under_several_copies(void) {
    signal(SIGBUS, exit_42);
    library_copy copies[COPIES];
    for (int i = 0; i < COPIES; i++)
        copies[i] = load_copy(i);
    for (int round = 0; round < 12; round++) {
        splitscan_options options;
        splitscan_close(open_fresh("mmap", &options));
        splitscan_reader *readers[COPIES];
        for (int i = 0; i < COPIES; i++)
            readers[i] = copies[i].open("log", &options, &error);
        assert_int_equal(truncate("log", 0), 0);
        for (int i = 0; i < COPIES; i++) {
            assert_null(copies[i].read(readers[i], &error));
            assert_error(&error, SPLITSCAN_ERROR_CHANGED, "log: ", "truncated");
            copies[i].close(readers[i]);
        }
    }
    write_file("survived", LITERAL(""));
    fault_in_a_mapping_of_the_host();
}

TEST(copies_of_the_library_share_the_signal) {
    assert_int_equal(WEXITSTATUS(in_child(cut_under_several_copies)), 42);
    assert_int_equal(access("survived", F_OK), 0);
}

static splitscan_options started_options;
static splitscan_reader *started;
static text first_batch;

static void *start_reading(void *backend) {
    started = open_fresh(backend, &started_options);
    const splitscan_batch *batch = splitscan_read(started, &error);
    first_batch.length = 0;
    for (size_t i = 0; i < batch->count; i++)
        note_record(&first_batch, splitscan_batch_record(batch, i), true);
    return NULL;
}

static void finish_reading(void) {
    text found = {0};
    text expected = {0};
    append(&found, first_batch.data, first_batch.length);
    transcribe(started, &found, true, &error);
    assert_ok(&error);
    transcribe_reference(content, &started_options, 0, content.length, &expected, true);
    assert_same_text(&found, &expected, started_options.backend);
    splitscan_close(started);
}

static void start_again_and_read(void) {
    splitscan_start_file(started, "log", 5 * MIB, SPLITSCAN_TO_END, &error);
    assert_reads_range(started, content, &started_options, 5 * MIB, content.length);
}

static void close_unread(void) {
    splitscan_close(started);
}

TEST(parent_and_child_both_go_on_after_a_fork) {
    for (const char *const *backend = source_backends(); *backend; backend++) {
        start_reading((void *)*backend);
        assert_int_equal(in_child(finish_reading), 0);
        assert_int_equal(in_child(start_again_and_read), 0);
        assert_int_equal(in_child(close_unread), 0);
        finish_reading();
    }
}

TEST(a_reader_outlives_the_thread_that_opened_it) {
    for (const char *const *backend = source_backends(); *backend; backend++) {
        for (int round = 0; round < 3; round++) {
            pthread_t thread;
            pthread_create(&thread, NULL, start_reading, (void *)*backend);
            pthread_join(thread, NULL);
            finish_reading();
        }
    }
}

static atomic_bool is_done;

/* It allocates nothing, since the sanitizers' allocators do not survive a fork under another thread. */
static void *keep_mapping(void *reader) {
    splitscan_error own;
    splitscan_plan *plan = splitscan_plan_paths((const char *[]){"small"}, 1, NULL, &own);
    splitscan_start_split(reader, plan, 0, &own);
    is_done = false;
    while (!is_done)
        splitscan_start_split(reader, plan, 0, &own);
    splitscan_plan_free(plan);
    return NULL;
}

static void map_once(void) {
    alarm(60);
    assert_non_null(splitscan_open("small", &started_options, &error));
}

TEST(a_child_can_map_whatever_other_threads_were_doing) {
    write_file("small", LITERAL("a\n"));
    started_options = options_with("mmap", NO_DELIMITER);
    splitscan_reader *reader = splitscan_reader_new(&started_options, &error);
    pthread_t thread;
    is_done = true;
    pthread_create(&thread, NULL, keep_mapping, reader);
    while (is_done)
        sched_yield();
    for (int i = 0; i < 200; i++)
        assert_int_equal(in_child(map_once), 0);
    is_done = true;
    pthread_join(thread, NULL);
    splitscan_close(reader);
}

RUN_TESTS(CASE(other_faults_go_to_the_host), CASE(copies_of_the_library_share_the_signal),
          CASE(a_thread_that_blocks_sigbus_gets_no_mapping), CASE(parent_and_child_both_go_on_after_a_fork),
          CASE(a_reader_outlives_the_thread_that_opened_it),
          CASE(a_child_can_map_whatever_other_threads_were_doing))
