/* A backend's string is refused in one line, or gives a reader that reads rightly. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text backend = {0};
    append(&backend, data, size);
    splitscan_options options = options_with(backend.data, NO_DELIMITER);
    splitscan_error error;
    splitscan_backend_info info;
    if (splitscan_backend_probe(&options, &info, &error) != SPLITSCAN_OK)
        assert_true(error.message[0] && !strchr(error.message, '\n'));
    else if (strcmp(info.source, "uring-direct") != 0)
        assert_reads_file(as_file(LITERAL("a\r\nb")), LITERAL("a\r\nb"), &options);
    free(backend.data);
    return 0;
}
