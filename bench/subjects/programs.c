/* Runs the splitscan program and the other tools, and checks what they print. */
#include "subjects/programs.h"

#include "common/memory.h"
#include "common/messages.h"
#include "subjects/backends.h"
#include "subjects/tool_version.h"
#include "system/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    const program_set *set;
    const program_call *call;
    char *program; /* a path for splitscan, a name for a tool */
    const char *missing_tool;
    uint64_t text_size;
    uint64_t expected_lines; /* their digest, for counts of words */
} program_state;

typedef struct {
    output_kind kind;
    uint64_t bytes;
    uint64_t number;      /* that the output starts with */
    uint64_t line_digest; /* the same in any order of the lines */
    XXH64_state_t line;
} output_summary;

static void summarise(void *context, const char *bytes, size_t length) {
    output_summary *summary = context;
    if (summary->bytes == 0 && summary->kind == OUTPUT_RECORD_COUNT) {
        char text[32];
        snprintf(text, sizeof text, "%.*s", (int)MIN(length, sizeof text - 1), bytes);
        summary->number = strtoull(text, NULL, 10);
    }
    summary->bytes += length;
    for (const char *end = bytes + length; summary->kind == OUTPUT_WORD_COUNTS && bytes < end;) {
        const char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        XXH64_update(&summary->line, bytes, (size_t)((line_end ? line_end : end) - bytes));
        if (!line_end)
            break;
        summary->line_digest += XXH64_digest(&summary->line);
        XXH64_reset(&summary->line, 0);
        bytes = line_end + 1;
    }
}

static void add_argument(text_list *arguments, const char *text) {
    *APPEND(arguments->items, arguments->count) = checked(strdup(text));
}

/* Ends with NULL. */
static text_list arguments_of(const subject *self) {
    const program_state *state = self->state;
    const workload *work = self->work;
    text_list arguments = {0};
    const char *pipeline[] = {"sh", "-c", "cat \"$0\" | \"$@\" -", work->own_path};
    for (size_t i = 0; state->set->is_piped && i < COUNT_OF(pipeline); i++)
        add_argument(&arguments, pipeline[i]);
    add_argument(&arguments, state->program);
    for (size_t i = 1; state->call->arguments[i]; i++)
        add_argument(&arguments, state->call->arguments[i]);
    if (state->call->threads_option)
        *APPEND(arguments.items, arguments.count) =
            format_text("%s%u", state->call->threads_option, self->threads);
    if (state->set->small_files)
        add_argument(&arguments, work->own_path);
    for (size_t i = 0; !state->set->small_files && !state->set->is_piped && i < work->extent_count; i++)
        add_argument(&arguments, work->extents[i].path);
    APPEND(arguments.items, arguments.count);
    return arguments;
}

static int run_and_summarise(const char *const *argv, output_kind kind, output_summary *summary) {
    *summary = (output_summary){.kind = kind};
    XXH64_reset(&summary->line, 0);
    return process_read(argv, summarise, summary);
}

/* The tools do not count a last record that lacks its LF, nor add one. */
static bool is_right(const subject *self, const output_summary *summary) {
    const program_state *state = self->state;
    const workload *work = self->work;
    bool is_ours = state->call == state->set->ours;
    uint64_t lines = is_ours ? work->expected.records : work->bytes - work->expected.length_sum;
    if (summary->kind == OUTPUT_RECORD_COUNT)
        return summary->number == lines;
    if (summary->kind == OUTPUT_TEXT)
        return summary->bytes == (is_ours ? work->expected.length_sum + lines : state->text_size);
    return summary->kind == OUTPUT_NOTHING || summary->line_digest == state->expected_lines;
}

static pass_outcome pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    const program_state *state = self->state;
    if (state->missing_tool)
        return pass_fails(PASS_UNAVAILABLE, error, "it needs %s, which is not installed",
                          state->missing_tool);
    text_list arguments = arguments_of(self);
    output_summary summary;
    int status = run_and_summarise(arguments.items, state->call->output, &summary);
    free_texts(&arguments);
    if (status != 0)
        return pass_fails(PASS_FAILED, error, "it ended with status %d", status);
    return is_right(self, &summary) ? PASS_RIGHT
                                    : pass_fails(PASS_WRONG, error, "wrong answer: its output differs");
}

static subject_usage usage(subject *self) {
    (void)self;
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    struct timeval sum;
    timeradd(&children.ru_utime, &children.ru_stime, &sum);
    return (subject_usage){.cpu_seconds = (double)sum.tv_sec + (double)sum.tv_usec * 1e-6};
}

static void release(void *state) {
    free(((program_state *)state)->program);
    free(state);
}

/* Finds what the programs must print from the plain file, which no codec of ours has touched. */
static program_state expectations(const program_set *set, const workload *work) {
    program_state state = {.set = set};
    char *plain_path = checked(realpath(work->extents[0].path, NULL));
    if (set->form)
        plain_path[strlen(plain_path) - strlen(set->form->suffix)] = '\0';
    struct stat plain;
    if (stat(plain_path, &plain) != 0)
        die(STATUS_FAILURE, "%s: cannot read: %m", plain_path);
    state.text_size = (uint64_t)plain.st_size * work->extent_count;
    const char *const *mawk = mawk_wordcount.arguments;
    if (set->ours->output == OUTPUT_WORD_COUNTS && !is_installed(mawk[0])) {
        state.missing_tool = mawk[0];
    } else if (set->ours->output == OUTPUT_WORD_COUNTS) {
        output_summary summary;
        if (run_and_summarise((const char *[]){mawk[0], mawk[1], plain_path, NULL}, OUTPUT_WORD_COUNTS,
                              &summary) != 0)
            die(STATUS_FAILURE, "%s: %s failed", plain_path, mawk[0]);
        state.expected_lines = summary.line_digest;
    }
    free(plain_path);
    return state;
}

static subject *add_call(subject_list *list, subject model, const char *name, program_state state) {
    model.interface = INTERFACE_PROCESS;
    model.usage = usage;
    model.release = release;
    model.state = memcpy(checked(malloc(sizeof state)), &state, sizeof state);
    return subject_add(list, &model, name, pass);
}

static void add_ours(subject_list *list, const subject *model, program_state state) {
    state.call = state.set->ours;
    state.program = path_beside_program(state.call->arguments[0]);
    add_call(list, *model, state.call->name, state);
}

static void add_tool(subject_list *list, const subject *model, program_state state,
                     const program_call *tool) {
    const char *program = tool->arguments[0];
    state.call = tool;
    state.program = checked(strdup(program));
    if (!is_installed(program))
        state.missing_tool = program;
    char *name = format_text(PEER_PREFIX "%s", tool->name);
    subject *added = add_call(list, *model, name, state);
    if (!state.missing_tool && strcmp(program, tool->name) == 0)
        added->version = tool_version(program);
    free(name);
}

void add_programs(subject_list *list, const subject *model, const program_set *set, const unsigned *threads,
                  size_t thread_count) {
    unsigned usual[] = {1, default_backend().threads};
    if (thread_count == 0) {
        threads = usual;
        thread_count = usual[1] > 1 ? 2 : 1;
    }
    program_state state = expectations(set, model->work);
    subject threaded = *model;
    for (size_t i = 0; i < thread_count; i++) {
        threaded.threads = threads[i];
        add_ours(list, &threaded, state);
    }
    for (const program_call *const *tool = set->tools; *tool; tool++) {
        for (size_t i = 0; i < ((*tool)->threads_option ? thread_count : 1); i++) {
            threaded.threads = (*tool)->threads_option ? threads[i] : 1;
            add_tool(list, &threaded, state, *tool);
        }
    }
}
