/* Starting a fuzzer, and presenting its input as a file. */
#include "fuzz.h"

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
