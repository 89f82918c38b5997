/* Loading simdjson's validator. */
#include "utf8.h"

#include "lazy_library.h"
#include "support/escape.h"

#include <string.h>

static struct {
    bool (*validate_utf8)(const char *bytes, size_t length);
    bool loaded;
} library;

bool utf8_load(splitscan_error *error) {
    /* simdjson::validate_utf8(const char *, size_t), by its name in the C++ ABI */
    static const lazy_function function = {"_ZN8simdjson13validate_utf8EPKcm", &library.validate_utf8};
    if (!*SIMDJSON_SONAME)
        return FAIL_WITH_REMEDY(error, UNAVAILABLE, BINARY,
                                "string columns are not built: they need simdjson");
    return load_library(SIMDJSON_SONAME, &function, 1, &library.loaded, error);
}

bool utf8_is_valid(const char *bytes, size_t length) {
    return library.validate_utf8(bytes, length);
}

char *utf8_escape(char *target, size_t size, const char *text) {
    splitscan_error ignored;
    size_t length = strlen(text);
    if (length < size && utf8_load(&ignored) && utf8_is_valid(text, length))
        return memcpy(target, text, length + 1);
    return escape_bytes(target, size, text, length, ESCAPE_CONTROLS_AND_HIGH_BYTES);
}
