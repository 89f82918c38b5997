/* Which source "auto" takes. A model of the page cache stands in for this machine's, by the linker's --wrap.
 */
#include "support.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>

#define POPULATE_READ 22

static struct {
    size_t folio;                   /* 0 leaves everything to the real kernel */
    size_t small_from, small_until; /* between these offsets the pages are small anyway */
    bool is_cold;
    int nowait_error; /* of every read that may not wait; 0 for none */
    int populate_error;

    size_t mapped_folio; /* the start of the latest, plus 1 */
    size_t small_page;   /* where a look at the cold file has left a small page */
    struct rusage usage;
    int looks;
    int advice;
} cache;

#define WRAP(function) __typeof__(function) __real_##function, __wrap_##function

WRAP(madvise);
WRAP(getrusage);
WRAP(preadv2);

static size_t offset_of(const void *address) {
    text maps = read_file("/proc/self/maps");
    char *name = strstr(maps.data, "/log\n");
    assert_non_null(name);
    const char *line = memrchr(maps.data, '\n', (size_t)(name - maps.data));
    size_t offset = (uintptr_t)address - strtoull(line, NULL, 16);
    free(maps.data);
    return offset;
}

static void fault_at(size_t offset) {
    if (cache.is_cold)
        cache.small_page = offset;
    bool is_small = (offset >= cache.small_from && offset < cache.small_until) || offset == cache.small_page;
    size_t reach = MAX(is_small ? 0 : cache.folio, 64 * KIB);
    size_t folio = offset - offset % reach + 1;
    if (folio == cache.mapped_folio)
        return;
    cache.mapped_folio = folio;
    cache.usage.ru_majflt += cache.is_cold;
    cache.usage.ru_minflt += !cache.is_cold;
}

int __wrap_madvise(void *address, size_t length, int advice) {
    if (advice == MADV_RANDOM || advice == MADV_NORMAL)
        cache.advice = advice;
    if (advice != POPULATE_READ || !cache.folio)
        return __real_madvise(address, length, advice);
    assert_true(!cache.is_cold || cache.advice == MADV_RANDOM);
    for (size_t done = 0; done < length; done += 64 * KIB)
        fault_at(offset_of(address) + done);
    errno = cache.populate_error;
    return errno ? -1 : 0;
}

int __wrap_getrusage(__rusage_who_t who, struct rusage *usage) {
    *usage = cache.usage;
    return cache.folio ? 0 : __real_getrusage(who, usage);
}

ssize_t __wrap_preadv2(int descriptor, const struct iovec *parts, int count, off_t offset, int flags) {
    (void)descriptor, (void)parts, (void)count, (void)flags;
    cache.looks++;
    cache.mapped_folio = 0;
    if (cache.is_cold)
        cache.small_page = (size_t)offset;
    errno = cache.nowait_error;
    return errno ? -1 : 1;
}

static text content;
static splitscan_options options;
static splitscan_reader *reader;

/* A thread remembers its latest look, until one at another device. */
static void forget_looks(void) {
    splitscan_error error;
    int descriptor = memfd_create("other", MFD_CLOEXEC);
    text lines = random_lines(2 * MIB, 100, LITERAL("\n"));
    assert_int_equal(write(descriptor, lines.data, lines.length), lines.length);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    cache.folio = 0;
    splitscan_close(splitscan_open(path, NULL, &error));
    assert_ok(&error);
    close(descriptor);
    free(lines.data);
}

static void prepare(size_t size, size_t folio) {
    splitscan_error error;
    forget_looks();
    free(content.data);
    content = random_lines(size, 100, LITERAL("\n"));
    write_file("log", content);
    memset(&cache, 0, sizeof cache);
    cache.folio = folio;
    options = options_with("auto", NO_DELIMITER);
    splitscan_close(reader);
    reader = splitscan_reader_new(&options, &error);
    assert_ok(&error);
}

static bool maps_range(uint64_t start, uint64_t length) {
    splitscan_error error;
    splitscan_start_file(reader, "log", start, length, &error);
    assert_ok(&error);
    text maps = read_file("/proc/self/maps");
    bool mapped = strstr(maps.data, "/log\n");
    free(maps.data);
    assert_string_equal(splitscan_reader_source(reader), mapped ? "mmap" : "read");
    assert_int_equal(cache.advice, MADV_NORMAL);
    assert_reads_range(reader, content, &options, start, length);
    return mapped;
}

static bool maps_file(void) {
    return maps_range(0, content.length);
}

TEST(only_large_folios_are_mapped) {
    for (size_t folio = 4 * KIB; folio <= 2 * MIB; folio *= 2) {
        prepare(3 * MIB + 70 * KIB, folio);
        assert_int_equal(maps_file(), folio > 64 * KIB);
    }
}

TEST(a_small_file_is_read_without_a_look) {
    prepare(MIB, 2 * MIB);
    assert_false(maps_file());
    assert_int_equal(cache.looks, 0);
}

TEST(most_of_the_range_decides) {
    prepare(36 * MIB, 2 * MIB);
    cache.small_from = 12 * MIB;
    cache.small_until = 24 * MIB;
    assert_true(maps_file());
    assert_true(maps_range(26 * MIB, 4 * MIB));
    assert_false(maps_range(14 * MIB, 4 * MIB));
    cache.small_from = 0;
    assert_false(maps_file());
}

TEST(one_small_page_does_not_decide) {
    prepare(6 * MIB, 256 * KIB);
    cache.small_from = 2 * MIB;
    cache.small_until = 4 * MIB;
    assert_true(maps_file());
}

TEST(files_in_a_row_share_a_look_for_a_while) {
    prepare(3 * MIB + KIB, 4 * KIB);
    assert_false(maps_file());
    cache.folio = 2 * MIB;
    splitscan_error error;
    splitscan_close(reader);
    reader = splitscan_reader_new(&options, &error);
    for (int i = 0; i < 15; i++)
        assert_false(maps_file());
    assert_int_equal(cache.looks, 1);
    assert_true(maps_file());
    assert_true(maps_file());
}

TEST(a_cold_file_is_read) {
    const int answers[] = {EAGAIN, EOPNOTSUPP};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        prepare(3 * MIB, 2 * MIB);
        cache.is_cold = true;
        cache.nowait_error = answers[i];
        assert_false(maps_file());
        assert_int_equal(cache.usage.ru_majflt, answers[i] == EOPNOTSUPP);
    }
}

TEST(a_look_at_a_cold_file_does_not_mislead_the_next) {
    const int answers[][2] = {{EAGAIN, 0}, {EOPNOTSUPP, EOPNOTSUPP}};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        prepare(17 * MIB, 256 * KIB);
        cache.is_cold = true;
        cache.nowait_error = answers[i][0];
        assert_false(maps_file());
        cache.is_cold = false;
        cache.nowait_error = answers[i][1];
        assert_true(maps_file());
    }
}

TEST(a_file_system_that_does_not_tell) {
    prepare(3 * MIB, 2 * MIB);
    cache.nowait_error = EOPNOTSUPP;
    assert_true(maps_file());
    prepare(3 * MIB, 0);
    cache.nowait_error = EOPNOTSUPP;
    shell("sync log && dd if=log iflag=nocache count=0 status=none");
    assert_false(maps_file());
}

TEST(a_kernel_that_refuses_the_look) {
    prepare(3 * MIB, 2 * MIB);
    cache.populate_error = EINVAL;
    assert_false(maps_file());
}

TEST(never_map_holds_for_auto_alone) {
    const char *backends[] = {"auto", "mmap"};
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        splitscan_error error;
        prepare(3 * MIB, 2 * MIB);
        splitscan_close(reader);
        options.backend = backends[i];
        options.never_map = true;
        reader = splitscan_reader_new(&options, &error);
        assert_int_equal(maps_file(), i == 1);
        assert_int_equal(cache.looks, 0);
    }
}

static const char *source_after_a_long_record(uint64_t start) {
    splitscan_error error;
    memset(content.data + MIB, 'x', 3 * MIB);
    write_file("log", content);
    assert_false(maps_range(start, content.length - start));
    splitscan_start_file(reader, "log", start, SPLITSCAN_TO_END, &error);
    const splitscan_batch *batch;
    do
        batch = splitscan_read(reader, &error);
    while (batch->offset < 5 * MIB);
    return splitscan_reader_source(reader);
}

TEST(a_long_record_has_the_rest_of_a_cached_file_mapped) {
    prepare(6 * MIB, 4 * KIB);
    assert_string_equal(source_after_a_long_record(0), "mmap");
    assert_string_equal(source_after_a_long_record(1000), "mmap");
    assert_string_equal(source_after_a_long_record(MIB + 1), "read"); /* which does not own the record */
    cache.is_cold = true;
    cache.nowait_error = EOPNOTSUPP;
    assert_string_equal(source_after_a_long_record(0), "read");
}

/* By itself, tmpfs aligns no more than overlayfs does. */
TEST(large_parts_read_the_same_when_the_rest_is_mapped) {
    splitscan_error error;
    text found = {0};
    text expected = {0};
    prepare(24 * MIB, 4 * KIB);
    shell("split -b 3M --filter='zstd -q -1' log >frames && mv frames log");
    options.threads = 3;
    transcribe_reference(content, &options, 0, UINT64_MAX, &expected, true);
    transcribe_job("log", &options, &found, &error);
    assert_ok(&error);
    assert_same_text(&found, &expected, "frames");
}

TEST(a_mapping_starts_at_a_page_table) {
    prepare(5 * MIB, 0);
    int descriptor = memfd_create("text", MFD_CLOEXEC);
    assert_int_equal(write(descriptor, content.data, content.length), content.length);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    splitscan_error error;
    options.backend = "mmap";
    splitscan_reader *mapper = splitscan_open(path, &options, &error);
    assert_int_equal((uintptr_t)splitscan_read(mapper, &error)->data % (2 * MIB), 0);
    splitscan_close(mapper);
    close(descriptor);
}

RUN_TESTS(CASE(large_parts_read_the_same_when_the_rest_is_mapped), CASE(a_mapping_starts_at_a_page_table),
          CASE(a_look_at_a_cold_file_does_not_mislead_the_next),
          CASE(a_long_record_has_the_rest_of_a_cached_file_mapped), CASE(only_large_folios_are_mapped),
          CASE(a_small_file_is_read_without_a_look), CASE(most_of_the_range_decides),
          CASE(one_small_page_does_not_decide), CASE(files_in_a_row_share_a_look_for_a_while),
          CASE(a_cold_file_is_read), CASE(a_file_system_that_does_not_tell),
          CASE(a_kernel_that_refuses_the_look), CASE(never_map_holds_for_auto_alone))
