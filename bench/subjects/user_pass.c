/* Explaining why a user's program may have given another answer than the expected one. */
#include "subjects/user_pass.h"

#include "system/files.h"
#include "workload/read_arguments.h"

#include <stdio.h>
#include <string.h>

pass_outcome explain_outcome(const workload *work, pass_outcome outcome, splitscan_error *error) {
    const char *decoding = NULL;
    for (size_t i = 0; outcome != PASS_RIGHT && i < work->extent_count; i++) {
        if (file_has_grown(work->extents[i].path, work->extents[i].length))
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

pass_outcome excuse_untold(const subject *self, pass_outcome outcome, splitscan_error *error) {
    if (outcome == PASS_RIGHT || outcome == PASS_UNAVAILABLE || self->is_timed)
        return outcome;
    char *options = record_options_text(&self->work->options);
    char *problem = checked(strdup(error->message));
    pass_fails(PASS_UNAVAILABLE, error, "it is not told of %s, and does not read that way: %s", options,
               problem);
    free(problem);
    free(options);
    return PASS_UNAVAILABLE;
}
