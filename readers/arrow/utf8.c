/* Loading simdjson's validator. */
#include "utf8.h"

#include "lazy_library.h"
#include "support/escape.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In a forked child, calls of threads that it does not have never end. */
#define MAX_EXIT_MILLISECONDS 100

static struct {
    bool (*validate_utf8)(const char *bytes, size_t length);
    bool loaded;
} library;

/* exit() destroys simdjson's static objects while the threads of a stream that was not released still run. */
static atomic_bool is_exiting;
static atomic_uint running_calls;

static void end_calls(void) {
    is_exiting = true;
    for (int waited = 0; running_calls && waited < MAX_EXIT_MILLISECONDS; waited++)
        usleep(1000);
}

/* The first call makes those objects. A handler that is registered after it runs before their destructors. */
static void prepare_for_exit(void) {
    library.validate_utf8("", 0);
    atexit(end_calls);
}

bool utf8_load(splitscan_error *error) {
    /* simdjson::validate_utf8(const char *, size_t), by its name in the C++ ABI */
    static const lazy_function function = {"_ZN8simdjson13validate_utf8EPKcm", &library.validate_utf8};
    if (!*SIMDJSON_SONAME)
        return FAIL_WITH_REMEDY(error, UNAVAILABLE, BINARY,
                                "string columns are not built: they need simdjson");
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!load_library(SIMDJSON_SONAME, &function, 1, &library.loaded, error))
        return false;
    pthread_once(&once, prepare_for_exit);
    return true;
}

bool utf8_is_valid(const char *bytes, size_t length) {
    running_calls++;
    bool is_valid = !is_exiting && library.validate_utf8(bytes, length);
    running_calls--;
    return is_valid;
}

char *utf8_escape(char *target, size_t size, const char *text) {
    splitscan_error ignored;
    size_t length = strlen(text);
    if (length < size && utf8_load(&ignored) && utf8_is_valid(text, length))
        return memcpy(target, text, length + 1);
    return escape_bytes(target, size, text, length, ESCAPE_CONTROLS_AND_HIGH_BYTES);
}
