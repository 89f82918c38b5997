/* A system that misbehaves, or refuses things. */
#include "faults.h"
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <sys/resource.h>

static splitscan_error error;
static text content;

static void prepare(size_t size) {
    faults = (fault_plan){0};
    free(content.data);
    content = random_lines(size, 50, LITERAL("\r\n"));
    write_file("data", content);
}

static void assert_reads_by(const char *backend) {
    splitscan_options options = options_with(backend, NO_DELIMITER);
    assert_reads_file("data", content, &options);
}

static void assert_refused(const char *backend, splitscan_status status, const char *part,
                           const char *cause) {
    splitscan_options options = options_with(backend, NO_DELIMITER);
    text found = {0};
    transcribe_file("data", &options, &found, &error);
    assert_error(&error, status, part, cause);
    free(found.data);
}

static bool can_run(const char *source) {
    for (const char *const *backend = source_backends(); *backend; backend++)
        if (strncmp(*backend, source, strlen(source)) == 0)
            return true;
    return false;
}

TEST(short_interrupted_and_reordered_reads) {
    for (const char *const *source = source_backends(); *source; source++) {
        for (int kinds = 1; strncmp(*source, "mmap", 4) != 0 && kinds < 8; kinds++) {
            prepare(kinds & 1 && !strstr(*source, "direct") ? 6 * KIB : 200 * KIB);
            faults =
                (fault_plan){.short_reads = kinds & 1, .interruptions = kinds & 2, .reversed = kinds & 4};
            char backend[64];
            snprintf(backend, sizeof backend, "%s,buffer=8K,depth=4", *source);
            assert_reads_by(backend);
            assert_true(faults.injected > 0 || (kinds == 4 && !strstr(backend, "uring")));
        }
    }
}

TEST(an_io_error_in_mid_file) {
    for (const char *const *source = source_backends(); *source; source++) {
        prepare(3 * MIB);
        faults.bad_offset = (int64_t)MIB;
        if (strncmp(*source, "mmap", 4) != 0)
            assert_refused(*source, SPLITSCAN_ERROR_IO, "data: cannot read at offset", strerror(EIO));
    }
}

TEST(closing_and_restarting_with_reads_in_flight) {
    prepare(8 * MIB);
    for (const char *const *source = source_backends(); *source; source++) {
        splitscan_options options = options_with(*source, NO_DELIMITER);
        splitscan_reader *reader = splitscan_open("data", &options, &error);
        assert_non_null(splitscan_read(reader, &error));
        splitscan_start_file(reader, "data", 5 * MIB, MIB, &error);
        assert_reads_range(reader, content, &options, 5 * MIB, MIB);
        splitscan_start_file(reader, "data", 0, SPLITSCAN_TO_END, &error);
        assert_non_null(splitscan_read(reader, &error));
        splitscan_close(reader);
    }
}

static int64_t fail_after_ten(void *context, void *buffer, size_t size, uint64_t offset) {
    memset(buffer, '\n', MIN(size, 10));
    return offset ? *(int64_t *)context : 10;
}

TEST(a_callback_that_fails) {
    struct {
        int64_t result;
        splitscan_status status;
        const char *cause;
    } cases[] = {{-ETIMEDOUT, SPLITSCAN_ERROR_IO, strerror(ETIMEDOUT)},
                 {0, SPLITSCAN_ERROR_CHANGED, "no data at offset 10 of 100"},
                 {1000, SPLITSCAN_ERROR_ARGUMENT, "returned 1000 bytes"}};
    faults = (fault_plan){0};
    splitscan_reader *reader = splitscan_reader_new(NULL, &error);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        splitscan_start_callback(
            reader, &(splitscan_callback){fail_after_ten, &cases[i].result, "remote", 100}, 0, 100, &error);
        while (splitscan_read(reader, &error))
            ;
        assert_error(&error, cases[i].status, "remote: ", cases[i].cause);
    }
    splitscan_close(reader);
}

TEST(a_file_system_without_mmap_or_direct_io) {
    prepare(3 * MIB);
    faults.no_mmap = faults.no_direct = true;
    assert_reads_by("auto");
    assert_int_equal(faults.injected, 1);
    assert_refused("mmap", SPLITSCAN_ERROR_IO, "data: cannot map", strerror(ENODEV));
    if (can_run("uring-direct"))
        assert_refused("uring-direct", SPLITSCAN_ERROR_UNAVAILABLE, "data: ", "O_DIRECT");
}

static void read_under_seccomp(void) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(io_uring_setup), 0);
    assert_int_equal(seccomp_load(filter), 0);
    assert_reads_by("auto");
    assert_refused("uring", SPLITSCAN_ERROR_UNAVAILABLE, "seccomp", strerror(EPERM));
}

static void read_with_little_locked_memory(void) {
    const uid_t nobody = 65534; /* root is exempt from the limit */
    assert_int_equal(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){64 * KIB, 64 * KIB}), 0);
    assert_true(geteuid() != 0 || setuid(nobody) == 0);
    for (const char *const *source = source_backends(); *source; source++)
        assert_reads_by(*source);
}

static void read_with_few_descriptors(void) {
    int lowest_free = dup(0);
    close(lowest_free);
    splitscan_options options = options_with("auto", NO_DELIMITER);
    options.threads = 1;
    text found = {0};
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free + 1, (rlim_t)lowest_free + 1});
    assert_int_equal(transcribe_job("many", &options, &found, &error), SPLITSCAN_OK);
    assert_int_equal(found.length, 300 * strlen("0:x;"));
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)lowest_free, (rlim_t)lowest_free});
    assert_refused("auto", SPLITSCAN_ERROR_IO, "data: ", strerror(EMFILE));
}

TEST(a_container_with_tight_limits) {
    prepare(MIB);
    source_backends();
    shell("mkdir many; for i in $(seq 300); do echo x >many/$i; done");
    assert_int_equal(in_child(read_under_seccomp), 0);
    assert_int_equal(in_child(read_with_little_locked_memory), 0);
    assert_int_equal(in_child(read_with_few_descriptors), 0);
}

TEST(a_job_goes_on_without_threads) {
    prepare(8 * MIB);
    faults.no_threads = true;
    splitscan_options options = options_with("auto,threads=4", NO_DELIMITER);
    text found = {0};
    text expected = {0};
    transcribe_job("data", &options, &found, &error);
    transcribe_reference(content, &options, 0, content.length, &expected, true);
    assert_same_text(&found, &expected, "without threads");
    assert_true(faults.injected > 0);
}

/* Fails the first allocation, then the second, and so on, until the scenario needs no more. */
static void fail_each_allocation(void (*scenario)(const splitscan_options *, text *),
                                 const splitscan_options *options) {
    for (long victim = 1;; victim++) {
        text expected = {0};
        text found = {0};
        faults = (fault_plan){0};
        scenario(options, &expected);
        assert_ok(&error);
        faults.allocations_left = victim;
        scenario(options, &found);
        bool injected = faults.injected;
        faults = (fault_plan){0};
        if (error.status == SPLITSCAN_OK)
            assert_same_text(&found, &expected, "after a failed allocation");
        else
            assert_error(&error, SPLITSCAN_ERROR_MEMORY, "memory", "");
        free(found.data);
        free(expected.data);
        assert_true(injected || victim > 1);
        if (!injected)
            return;
    }
}

static void read_whole(const splitscan_options *options, text *found) {
    transcribe_file("data", options, found, &error);
}

static void read_tree(const splitscan_options *options, text *found) {
    transcribe_job("tre?", options, found, &error);
}

static void read_bzip2_splits(const splitscan_options *options, text *found) {
    transcribe_splits("tree/two.bz2", options, "/", found, true, &error);
}

static void plan_otherwise(const splitscan_options *options, text *found) {
    (void)found;
    splitscan_block block = {0, 9, (const char *[]){"host", NULL}, NULL};
    splitscan_plan_free(splitscan_plan_files(&(splitscan_file){"a", 9, 0, &block, 1}, 1, options, &error));
    if (error.status == SPLITSCAN_OK)
        splitscan_plan_free(splitscan_plan_list("data,data", options, &error));
}

static bool keep_line(void *context, const char *line, size_t length) {
    append(context, line, length);
    return true;
}

static void save_and_load(const splitscan_options *options, text *found) {
    splitscan_options counting = *options;
    counting.lines_per_split = 1;
    splitscan_plan *whole = splitscan_plan_list("data,data", &counting, &error);
    splitscan_plan *part = whole ? splitscan_plan_select(whole, &(splitscan_span){1, 1}, 1, &error) : NULL;
    if (part && splitscan_plan_save(part, options, keep_line, found, &error) == SPLITSCAN_OK)
        splitscan_plan_free(splitscan_plan_parse(found->data, found->length, NULL, &error));
    splitscan_plan_free(part);
    splitscan_plan_free(whole);
}

TEST(each_allocation_may_fail) {
    prepare(2 * KIB);
    shell("mkdir -p tree/sub; cp data tree/sub/; for t in gzip:gz zstd:zst lz4:lz4 bzip2:bz2; do "
          "${t%:*} <data >tree/one.${t#*:}; done; cat tree/one.bz2 tree/one.bz2 >tree/two.bz2; "
          "printf '\\0\\0\\0\\1\\0\\0\\0\\3\\1\\0a' >tree/one.snappy");
    for (const char *const *pair = backend_pairs(); *pair; pair++) {
        char backend[64];
        snprintf(backend, sizeof backend, "%s,buffer=100", *pair);
        splitscan_options options = options_with(backend, NO_DELIMITER);
        fail_each_allocation(read_whole, &options);
    }
    splitscan_options options = options_with("auto,threads=2", LITERAL("aa"));
    options.recursive = true;
    options.max_split_size = 700;
    fail_each_allocation(read_tree, &options);
    fail_each_allocation(read_bzip2_splits, &options);
    fail_each_allocation(plan_otherwise, &options);
    fail_each_allocation(save_and_load, &options);

    options = options_with("auto", NO_DELIMITER);
    options.max_split_size = 700;
    options.header = options.csv = true;
    fail_each_allocation(read_bzip2_splits, &options);
    options.csv = false;
    options.record_start = "[a-m]";
    fail_each_allocation(read_bzip2_splits, &options);
}

static unsigned default_threads_after(const char *command) {
    shell(command);
    splitscan_backend_info info;
    splitscan_backend_probe(NULL, &info, &error);
    return info.threads;
}

TEST(the_default_thread_count_keeps_to_the_cpu_quota) {
    faults = (fault_plan){.own_groups = true};
    unsigned cpus = default_threads_after("mkdir -p proc/self sys/fs/cgroup/pod/own sys/fs/cgroup/cpu");
    if (cpus == 1)
        skip();
    assert_int_equal(
        default_threads_after(
            "echo 0::/pod/own >proc/self/cgroup; echo max 100000 >sys/fs/cgroup/pod/own/cpu.max"),
        cpus);
    assert_int_equal(default_threads_after("echo 50000 100000 >sys/fs/cgroup/pod/cpu.max"), 1);
    assert_int_equal(default_threads_after("echo 150000 100000 >sys/fs/cgroup/pod/cpu.max"), 2);
    assert_int_equal(
        default_threads_after(
            "printf '5:cpuset:/\\n4:cpuacct,cpu:/docker/x\\n' >proc/self/cgroup; cd sys/fs/cgroup/cpu; "
            "echo -1 >cpu.cfs_quota_us; echo 100000 >cpu.cfs_period_us"),
        cpus);
    assert_int_equal(default_threads_after("echo 100000 >sys/fs/cgroup/cpu/cpu.cfs_quota_us"), 1);
}

TEST(file_systems_whose_identities_are_not_stable) {
    const long overlay = 0x794c7630;
    const long fuse = 0x65735546;
    const struct {
        fault_plan faults;
        const char *change;
        bool was_opened;
        const char *failure;
    } cases[] = {
        {{.file_system = overlay, .birth_shift = 1}, "echo more >>data", false, NULL},
        {{.file_system = overlay, .birth_shift = 1}, "seq 99999 >new; mv new data", false, "replaced"},
        {{.file_system = overlay, .birth_shift = 1}, "seq 99999 >data", true, "written over"},
        {{.file_system = fuse, .inode_shift = 1 << 30}, "chmod 600 data", false, NULL},
        {{.file_system = fuse, .inode_shift = 1 << 30}, "echo more >>data", true, NULL},
        {{.file_system = fuse, .inode_shift = 1 << 30}, "seq 99999 >new; mv new data", false, "replaced"},
        {{.file_system = fuse, .inode_shift = 1 << 30}, "seq 99999 >new; mv new data", true, "written over"},
        {{.inode_shift = 1 << 30}, "true", false, NULL}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        prepare(300 * KIB);
        splitscan_options options = splitscan_default_options();
        splitscan_plan *plan = splitscan_plan_paths((const char *[]){"data"}, 1, NULL, &error);
        splitscan_reader *reader = splitscan_reader_new(NULL, &error);
        if (cases[i].was_opened)
            splitscan_start_split(reader, plan, 0, &error);
        shell(cases[i].change);
        memcpy(&faults, &cases[i].faults, sizeof faults);
        splitscan_start_split(reader, plan, 0, &error);
        if (cases[i].failure)
            assert_error(&error, SPLITSCAN_ERROR_CHANGED, "data: ", cases[i].failure);
        else
            assert_reads_range(reader, content, &options, 0, content.length);
        splitscan_close(reader);
        splitscan_plan_free(plan);
    }
}

RUN_TESTS(CASE(file_systems_whose_identities_are_not_stable),
          CASE(the_default_thread_count_keeps_to_the_cpu_quota), CASE(each_allocation_may_fail),
          CASE(short_interrupted_and_reordered_reads), CASE(an_io_error_in_mid_file),
          CASE(closing_and_restarting_with_reads_in_flight), CASE(a_callback_that_fails),
          CASE(a_file_system_without_mmap_or_direct_io), CASE(a_container_with_tight_limits),
          CASE(a_job_goes_on_without_threads))
