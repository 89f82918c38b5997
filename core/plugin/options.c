/* The default options, and checks of the caller's. */
#include "options.h"

splitscan_options splitscan_default_options(void) {
    return (splitscan_options){.min_split_size = 1, .max_split_size = UINT64_MAX, .block_size = 32 * MIB};
}

bool check_reserved(const uint64_t *reserved, size_t count, const char *owner, splitscan_error *error) {
    for (size_t i = 0; i < count; i++)
        if (reserved[i])
            return FAIL(
                error, ARGUMENT,
                "a reserved field of the %s is not zero: zero it, or use a newer library than " SPLITSCAN_VERSION,
                owner);
    return true;
}

bool options_take(const splitscan_options *given, splitscan_options *options, splitscan_error *error) {
    error_clear(error);
    *options = given ? *given : splitscan_default_options();
    return check_reserved(options->reserved, COUNT_OF(options->reserved), "options", error);
}
