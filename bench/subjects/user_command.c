/* The pass of a user's command. */
#include "subjects/user_command.h"

#include "common/messages.h"
#include "subjects/path_parameter.h"
#include "subjects/user_pass.h"
#include "system/clock.h"
#include "workload/solve.h"

#include <ctype.h>
#include <inttypes.h>
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds" /* of a branch that one byte never takes */
#define XXH_INLINE_ALL
#include <xxhash.h>
#pragma GCC diagnostic pop

/* Of all the runs of a pass. */
typedef struct {
    XXH64_state_t digest;
    uint64_t bytes;
    uint64_t count;
} command_output;

typedef struct {
    user_program *program;
    const user_programs *settings;
    bool knows_expected;
    command_output expected; /* what `splitscan cat` prints */
} command_state;

static void add_output(command_output *output, const char *bytes, size_t length) {
    XXH64_update(&output->digest, bytes, length);
    output->bytes += length;
}

static void add_line(command_output *output, splitscan_record record) {
    add_output(output, record.data, record.length);
    add_output(output, "\n", 1);
}

/* A command runs once for each file, so it prints each file's header. */
static command_output output_of_cat(const workload *work) {
    command_output output = {0};
    XXH64_reset(&output.digest, 0);
    splitscan_reader *reader = plainest_reader_new(&work->options);
    for (size_t file = 0; file < work->extent_count; file++) {
        splitscan_error error;
        splitscan_start_split(reader, work->whole_files, file, &error);
        die_on_error(&error);
        if (splitscan_reader_header(reader))
            add_line(&output, *splitscan_reader_header(reader));
        splitscan_iterator records = splitscan_iterate(reader, &error);
        for (splitscan_record record; splitscan_next(&records, &record);)
            add_line(&output, record);
        die_on_error(&error);
    }
    splitscan_close(reader);
    return output;
}

static bool add_first_word(const char *start_of_output, uint64_t *count) {
    const char *word = start_of_output + strspn(start_of_output, " \t\r\n");
    char *end;
    *count += strtoull(word, &end, 10);
    return isdigit((unsigned char)*word) && (!*end || isspace((unsigned char)*end));
}

static pass_outcome run_on_file(subject *self, const file_extent *file, command_output *output,
                                splitscan_error *error) {
    static char piece[128 * KIB];
    const command_state *state = self->state;
    user_program *program = state->program;
    double seconds = timeout_for(state->settings->timeout, text_size_of(self->work, file));
    double deadline = wall_clock() + seconds;
    char *path = absolute_path(file->path);
    shell_command_start(&program->shell, path);
    free(path);

    char start[64] = {0};
    for (size_t kept = 0;;) {
        ssize_t got = shell_command_read(&program->shell, piece, sizeof piece, deadline);
        if (got == 0)
            break;
        if (got == SHELL_COMMAND_LATE) {
            shell_command_close(&program->shell, 0);
            return pass_fails(PASS_FAILED, error, "%s: it did not end in %g s; --timeout allows more time",
                              file->path, seconds);
        }
        size_t more = MIN((size_t)got, sizeof start - 1 - kept);
        memcpy(start + kept, piece, more);
        kept += more;
        if (state->settings->prints == PRINTS_RECORDS)
            add_output(output, piece, (size_t)got);
    }

    const command_end *end = &program->shell.end;
    program->usage.cpu_seconds += end->usage.cpu_seconds;
    program->usage.peak_bytes = MAX(program->usage.peak_bytes, end->usage.peak_bytes);
    if (end->wait_status != 0) {
        char *ending = shell_command_ending(&program->shell);
        pass_fails(PASS_FAILED, error, "%s: it %s", file->path, ending);
        free(ending);
        return PASS_FAILED;
    }
    bool has_count = add_first_word(start, &output->count);
    if (state->settings->prints == PRINTS_COUNT && !has_count)
        return pass_fails(PASS_WRONG, error, "%s: its output starts with '%s', not with a count", file->path,
                          start);
    return PASS_RIGHT;
}

static pass_outcome check_count(const workload *work, uint64_t count, splitscan_error *error) {
    uint64_t due = work->expected.records;
    if (count == due)
        return PASS_RIGHT;
    bool misses_last_records = count < due && due - count <= work->extent_count;
    return pass_fails(PASS_WRONG, error, "wrong answer: %" PRIu64 " records, not %" PRIu64 "%s", count, due,
                      misses_last_records ? "; a last record counts without a terminator too" : "");
}

static pass_outcome check_records(const subject *self, const command_output *output, splitscan_error *error) {
    command_state *state = self->state;
    /* The first pass, which finds it, is never timed. */
    if (!state->knows_expected)
        state->expected = output_of_cat(self->work);
    state->knows_expected = true;
    uint64_t due = state->expected.bytes;
    if (output->bytes != due)
        return pass_fails(PASS_WRONG, error,
                          "wrong answer: it printed %" PRIu64 " bytes, where `splitscan cat` prints %" PRIu64,
                          output->bytes, due);
    if (XXH64_digest(&output->digest) != XXH64_digest(&state->expected.digest))
        return pass_fails(PASS_WRONG, error,
                          "wrong answer: it printed other bytes than `splitscan cat` does");
    return PASS_RIGHT;
}

static pass_outcome pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    const command_state *state = self->state;
    const workload *work = self->work;
    prints_kind prints = state->settings->prints;
    bool is_untold = prints != PRINTS_ANYTHING && is_dataset_with_options(work);
    /* The default run has such a dataset, which to a tool for lines is one huge line. */
    if (is_untold && work->options.delimiter)
        return pass_fails(PASS_UNAVAILABLE, error, "a command is not told this dataset's delimiter");
    if (!state->program->shell.supervisor) {
        char *script = with_path_parameter(state->program->command);
        shell_command_open(&state->program->shell, script, false);
        free(script);
    }
    command_output output = {0};
    XXH64_reset(&output.digest, 0);
    pass_outcome outcome = PASS_RIGHT;
    for (size_t i = 0; outcome == PASS_RIGHT && i < work->extent_count; i++)
        outcome = run_on_file(self, &work->extents[i], &output, error);
    if (outcome == PASS_RIGHT && prints == PRINTS_COUNT)
        outcome = check_count(work, output.count, error);
    if (outcome == PASS_RIGHT && prints == PRINTS_RECORDS)
        outcome = check_records(self, &output, error);
    outcome = explain_outcome(work, outcome, error);
    return is_untold ? excuse_untold(self, outcome, error) : outcome;
}

static subject_usage usage(subject *self) {
    user_program *program = ((command_state *)self->state)->program;
    subject_usage used = program->usage;
    program->usage.peak_bytes = 0;
    return used;
}

void add_user_command(subject_list *list, subject model, user_program *program,
                      const user_programs *settings) {
    command_state *state = checked(malloc(sizeof *state));
    *state = (command_state){program, .settings = settings};
    model.state = state;
    model.usage = usage;
    subject_add(list, &model, program->name, pass);
}
