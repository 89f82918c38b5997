/* Runs the splitscan program and the usual tools, and checks what they print. */
#include "subjects/programs.h"

#include "common/memory.h"
#include "subjects/backends.h"
#include "system/process.h"
#include "workload/data_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define SMALL_FILE KIB
#define COUNT                                                                                                \
    { "auto", {"count"}, OUTPUT_RECORD_COUNT }
#define WC                                                                                                   \
    { PEER_PREFIX "wc", {"wc", "-l"}, OUTPUT_RECORD_COUNT }
#define OUR_CAT                                                                                              \
    { "auto", {"cat"}, OUTPUT_TEXT }
#define CAT                                                                                                  \
    { PEER_PREFIX "cat", {"cat"}, OUTPUT_TEXT }
#define MAWK_PROGRAM "{ for (i = 1; i <= NF; i++) n[$i]++ } END { for (w in n) print w \"\\t\" n[w] }"
#define FIND_PIPELINE "find \"$0\" -type f -print0 | xargs -0 cat | wc -l"

const program_pair program_pairs[] = {
    {"count", "log", 1024 * MIB, .ours = COUNT, WC},
    {"count-short", "short", 1024 * MIB, .ours = COUNT, WC},
    {"count-4k", "log", 4 * KIB, .ours = COUNT, WC},
    {"cat", "log", 512 * MIB, .ours = OUR_CAT, CAT},
    {"cat-short", "short", 512 * MIB, .ours = OUR_CAT, CAT},
    {"gzip",
     "log",
     128 * MIB,
     &gzip_member,
     .ours = COUNT,
     {PEER_PREFIX "gzip", {"gzip", "-t"}, OUTPUT_NOTHING}},
    {"bzip2",
     "log",
     64 * MIB,
     &bzip2_stream,
     .threads = 2,
     .ours = COUNT,
     {PEER_PREFIX "bzip2", {"bzip2", "-t"}, OUTPUT_NOTHING}},
    {"wordcount",
     "prose",
     64 * MIB,
     .threads = 1,
     .ours = {"auto", {"wordcount"}, OUTPUT_WORD_COUNTS},
     {PEER_PREFIX "mawk", {"mawk", MAWK_PROGRAM}, OUTPUT_WORD_COUNTS}},
    {"small-files",
     "log",
     100000 * SMALL_FILE,
     .small_files = true,
     .ours = {"auto", {"count", "-r"}, OUTPUT_RECORD_COUNT},
     {PEER_PREFIX "find-cat-wc", {"sh", "-c", FIND_PIPELINE}, OUTPUT_RECORD_COUNT}},
    {0},
};

const program_pair *program_pair_find(const char *name) {
    for (const program_pair *pair = program_pairs; pair->name; pair++)
        if (strcmp(pair->name, name) == 0)
            return pair;
    return NULL;
}

workload *program_pair_workload(const program_pair *pair, const char *folder, uint64_t size) {
    const dataset *data = dataset_find(pair->dataset);
    size = size ? MIN(size, pair->size) : pair->size;
    char *path = pair->small_files ? small_data_files(folder, data, howmany(size, SMALL_FILE), SMALL_FILE)
                                   : data_file(folder, data, size, pair->form);
    return workload_of_dataset(checked(strdup(pair->name)), data, path, splitscan_default_options());
}

typedef struct {
    const program_pair *pair;
    const program_call *side;
    char *program; /* NULL for the peer */
    uint64_t expected_lines;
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

static int run_side(const subject *self, const program_call *side, const char *program,
                    output_summary *summary) {
    const char *argv[COUNT_OF(side->arguments) + 4] = {program};
    size_t count = program != NULL;
    for (size_t i = 0; side->arguments[i]; i++)
        argv[count++] = side->arguments[i];
    char threads[16];
    snprintf(threads, sizeof threads, "-j%u", self->threads);
    if (program && ((const program_state *)self->state)->pair->threads)
        argv[count++] = threads;
    argv[count] = self->work->own_path;
    *summary = (output_summary){.kind = side->output};
    XXH64_reset(&summary->line, 0);
    return process_read(argv, summarise, summary);
}

/* The tools do not count a last record that lacks its LF, nor add one. */
static bool is_right(const subject *self, const output_summary *summary) {
    const program_state *state = self->state;
    const workload *work = self->work;
    uint64_t lines = state->program ? work->expected.records : work->bytes - work->expected.length_sum;
    if (summary->kind == OUTPUT_RECORD_COUNT)
        return summary->number == lines;
    if (summary->kind == OUTPUT_TEXT)
        return summary->bytes == work->expected.length_sum + lines;
    return summary->kind == OUTPUT_NOTHING || summary->line_digest == state->expected_lines;
}

static pass_outcome pass(subject *self, bool thorough, splitscan_error *error) {
    program_state *state = self->state;
    output_summary summary;
    if (thorough && state->side->output == OUTPUT_WORD_COUNTS) {
        run_side(self, &state->pair->theirs, NULL, &summary);
        state->expected_lines = summary.line_digest;
    }
    int status = run_side(self, state->side, state->program, &summary);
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

static void add_side(subject_list *list, subject model, program_state side) {
    model.state = memcpy(checked(malloc(sizeof side)), &side, sizeof side);
    subject_add(list, &model, side.side->name, pass);
}

void add_programs(subject_list *list, const program_pair *pair, const workload *work, bool cold) {
    splitscan_backend_info defaults;
    splitscan_error error;
    probe_backend("auto", &defaults, &error);
    subject model = {
        .interface = INTERFACE_PROCESS, .cold = cold, .work = work, .usage = usage, .release = release};
    model.threads = pair->threads ? pair->threads : defaults.threads;
    add_side(list, model, (program_state){pair, &pair->ours, path_beside_program("splitscan"), 0});
    model.threads = 1;
    add_side(list, model, (program_state){pair, &pair->theirs, NULL, 0});
}
