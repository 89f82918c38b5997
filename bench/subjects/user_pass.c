/* Explaining why a user's program may have given another answer than the expected one. */
#include "subjects/user_pass.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool has_grown(const file_extent *file) {
    struct stat status;
    int failure = stat(file->path, &status);
    return !failure && (uint64_t)status.st_size > file->file_length;
}

pass_outcome explain_outcome(const workload *work, pass_outcome outcome, splitscan_error *error) {
    const char *decoding = NULL;
    for (size_t i = 0; outcome != PASS_RIGHT && i < work->extent_count; i++) {
        if (has_grown(&work->extents[i]))
            return pass_fails(PASS_UNAVAILABLE, error,
                              "%s is growing, so another program reads more of it: time a copy",
                              work->extents[i].path);
        decoding = decoding ? decoding : work->extents[i].decoding;
    }
    if (decoding && outcome == PASS_WRONG) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "; it must decode %s itself", decoding);
    }
    return outcome;
}
