/* Stands for this folder and read/saved_file.c in a library that is built without Jansson. */
#include "read/saved_file.h"

static bool fail_not_built(splitscan_error *error) {
    return FAIL(error, UNAVAILABLE, "saved plans are not built: they need Jansson and xxHash");
}

bool saved_file_check(const byte_input *input, const char *path, planned_file *planned,
                      splitscan_error *error) {
    (void)input, (void)path, (void)planned;
    return fail_not_built(error);
}

splitscan_status splitscan_plan_save(const splitscan_plan *plan, const splitscan_options *options,
                                     bool (*write)(void *context, const char *line, size_t length),
                                     void *context, splitscan_error *error) {
    (void)plan, (void)options, (void)write, (void)context;
    fail_not_built(error);
    return error->status;
}

splitscan_plan *splitscan_plan_load(const char *path, splitscan_options *options, splitscan_error *error) {
    (void)path, (void)options;
    fail_not_built(error);
    return NULL;
}

splitscan_plan *splitscan_plan_parse(const char *text, size_t length, splitscan_options *options,
                                     splitscan_error *error) {
    (void)length;
    return splitscan_plan_load(text, options, error);
}
