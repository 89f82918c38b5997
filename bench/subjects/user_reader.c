/* The pass of a user's reader, and its warm-up. */
#include "subjects/user_reader.h"

#include "subjects/user_pass.h"
#include "system/clock.h"

#include <math.h>

/* A reader is warm when so many passes in a row bring no gain, as while a JVM compiles its code they do. */
#define STEADY_PASSES 4
#define LEAST_GAIN 0.03
#define FEWEST_WARMING_PASSES 3
#define MOST_WARMING_SECONDS 2

typedef struct {
    reader_client *client;
    bool is_warm;
} reader_state;

static pass_outcome read_once(subject *self, splitscan_error *error) {
    reader_client *client = ((reader_state *)self->state)->client;
    const workload *work = self->work;
    reading sums = {0};
    for (const file_extent *file = work->extents; file < work->extents + work->extent_count; file++) {
        char *path = absolute_path(file->path);
        reader_request request = {.path = path,
                                  .start = file->start,
                                  .length = file->length,
                                  .text_size = text_size_of(work, file),
                                  .delimiter = work->options.delimiter,
                                  .delimiter_length = work->options.delimiter_length};
        reply_kind reply = reader_ask(client, &request, &sums);
        free(path);
        if (reply != REPLY_ANSWER)
            return pass_fails(reply == REPLY_UNSUPPORTED ? PASS_UNAVAILABLE : PASS_FAILED, error, "%s: %s",
                              file->path, client->problem);
    }
    answer found = {.records = sums.records,
                    .offset_sum = sums.lacks_keys ? work->expected.offset_sum : sums.key_sum,
                    .length_sum = sums.length_sum};
    return check_answer(self, &found, false, error);
}

static pass_outcome warm_up(subject *self, splitscan_error *error) {
    double deadline = wall_clock() + MOST_WARMING_SECONDS;
    double best = INFINITY;
    for (int passes = 1, steady = 0;; passes++) {
        double start = wall_clock();
        pass_outcome outcome = read_once(self, error);
        double end = wall_clock();
        steady = end - start < (1 - LEAST_GAIN) * best ? 0 : steady + 1;
        best = MIN(best, end - start);
        bool is_late = passes >= FEWEST_WARMING_PASSES && end > deadline;
        if (outcome != PASS_RIGHT || steady == STEADY_PASSES || is_late)
            return outcome;
    }
}

static pass_outcome pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    reader_state *state = self->state;
    if (self->work->options.max_line_length)
        return pass_fails(PASS_UNAVAILABLE, error, "a request cannot carry a max line length");
    if (self->work->hashes_values)
        return pass_fails(PASS_UNAVAILABLE, error, "a request cannot ask for a hash of the values");
    pass_outcome outcome = state->is_warm ? read_once(self, error) : warm_up(self, error);
    state->is_warm = true;
    outcome = explain_outcome(self->work, outcome, error);
    bool is_told = has_line_format(&self->work->options) && !leading_records(&self->work->options);
    return is_told ? outcome : excuse_untold(self, outcome, error);
}

static subject_usage usage(subject *self) {
    pid_t supervisor = ((reader_state *)self->state)->client->shell.supervisor;
    process_usage used = supervisor ? usage_below(supervisor) : (process_usage){0};
    return (subject_usage){used.cpu_seconds, used.peak_bytes};
}

void add_user_reader(subject_list *list, subject model, user_program *program,
                     const user_programs *settings) {
    program->reader.command = program->command;
    program->reader.timeout = settings->timeout;
    reader_state *state = checked(malloc(sizeof *state));
    *state = (reader_state){.client = &program->reader};
    model.state = state;
    model.usage = usage;
    subject_add(list, &model, program->name, pass);
}
