/* Starting a fuzzer, and presenting its input as a file. */
#include "fuzz.h"

#include "format_checks.h"

#include <sys/mman.h>

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    return setenv("CMOCKA_TEST_ABORT", "1", 1);
}

const char *as_file(text content) {
    static char path[32];
    static int descriptor = -1;
    if (descriptor < 0)
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor = memfd_create("input", MFD_CLOEXEC));
    assert_int_equal(ftruncate(descriptor, (off_t)content.length), 0);
    assert_int_equal(pwrite(descriptor, content.data, content.length, 0), content.length);
    return path;
}

void check_three_ranges(text content, const splitscan_options *options, size_t cut_a, size_t cut_b) {
    size_t cuts[] = {0, content.length * MIN(cut_a, cut_b) / 255, content.length * MAX(cut_a, cut_b) / 255,
                     content.length};
    const char *path = as_file(content);
    splitscan_error error;
    splitscan_reader *reader = splitscan_reader_new(options, &error);
    for (size_t i = 0; i < 3; i++) {
        splitscan_start_file(reader, path, cuts[i], cuts[i + 1] - cuts[i], &error);
        check_range(reader, &error, content, options, cuts[i], cuts[i + 1] - cuts[i]);
    }
    splitscan_close(reader);
}
