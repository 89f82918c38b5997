/* splitscan cat: formatting records and the header. */
#include "commands.h"
#include "common/arguments.h"
#include "common/messages.h"
#include "job_request.h"
#include "ordered_output.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Once it is a worker's turn, it writes while the bytes are still in its cache. */
#define WRITE_SIZE (128 * KIB)

/* The bits say which parts of a record are printed, once it is cut at the key separator. */
typedef enum {
    PRINT_RECORD,
    PRINT_KEY,
    PRINT_VALUE,
    PRINT_KEY_AND_VALUE
} printed_part;

/* The header that was printed. It is set once, by the worker that has the turn. */
typedef struct {
    atomic_bool is_known;
    const char *path;
    char *bytes;
    size_t length;
} first_header;

typedef struct {
    job_request job;
    size_t first_split;
    first_header header;
    const char *refused_path; /* of the latest file with another header. Only for the worker with the turn */
    printed_part part;
    char key_separator;
    char terminator;
    bool with_split;
    bool with_path;
    bool with_offset;
    bool hex;
} cat_request;

typedef struct {
    ordered_output output;    /* first, where its functions look for it */
    const char *refused_path; /* its header differs, so its records are left out */
} cat_worker;

static inline bool put(splitscan_worker *worker, const char *bytes, size_t length, bool hex, char after) {
    for (;;) {
        size_t piece = MIN(length, WRITE_SIZE);
        bool is_last = piece == length;
        char *target = output_claim(worker, (piece << hex) + is_last);
        if (!target)
            return false;
        if (!hex)
            target = mempcpy(target, bytes, piece);
        for (size_t i = 0; hex && i < piece; i++) {
            *target++ = "0123456789abcdef"[(unsigned char)bytes[i] >> 4];
            *target++ = "0123456789abcdef"[bytes[i] & 15];
        }
        if (is_last) {
            *target = after;
            return true;
        }
        bytes += piece;
        length -= piece;
    }
}

/* Several times as fast as snprintf, which would be most of the work with --with-offset. */
static bool put_number(splitscan_worker *worker, uint64_t number) {
    size_t digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    char *target = output_claim(worker, digits + 1);
    if (!target)
        return false;
    for (target[digits] = '\t'; digits--; number /= 10)
        target[digits] = (char)('0' + number % 10);
    return true;
}

static inline bool put_record(splitscan_worker *worker, splitscan_record record) {
    const cat_request *request = worker->context;
    if (request->part != PRINT_RECORD) {
        splitscan_pair pair = splitscan_key_value(record, request->key_separator);
        if (request->part == PRINT_KEY_AND_VALUE &&
            !put(worker, pair.key.data, pair.key.length, request->hex, '\t'))
            return false;
        record = request->part == PRINT_KEY ? pair.key : pair.value;
    }
    return put(worker, record.data, record.length, request->hex, request->terminator);
}

static bool put_each(splitscan_worker *worker, const splitscan_batch *batch) {
    const cat_request *request = worker->context;
    size_t path_length = strlen(batch->path);
    for (size_t i = 0; i < batch->count; i++) {
        splitscan_record record = splitscan_batch_record(batch, i);
        if ((request->with_split && !put_number(worker, batch->split)) ||
            (request->with_path && !put(worker, batch->path, path_length, false, '\t')) ||
            (request->with_offset && !put_number(worker, record.offset)) || !put_record(worker, record))
            return false;
    }
    return true;
}

/* Values that lie one byte apart are copied in one go, and only the bytes between them are replaced. */
static bool put_adjacent(splitscan_worker *worker, const splitscan_batch *batch, size_t span) {
    char *restrict target = output_claim(worker, span);
    if (!target)
        return false;
    memcpy(target, batch->data + batch->starts[0], span - 1);
    char terminator = ((const cat_request *)worker->context)->terminator;
    const uint32_t *restrict ends = batch->ends;
    size_t before = batch->starts[0] + 1;
#pragma GCC unroll 4
    for (size_t i = 0, count = batch->count; i < count; i++)
        target[ends[i] - before] = terminator;
    return true;
}

static bool print_batch(splitscan_worker *worker, const splitscan_batch *batch) {
    const cat_request *request = worker->context;
    cat_worker *self = worker->state;
    ordered_output *out = &self->output;
    if (batch->path == self->refused_path)
        return true;
    output_enter_file(out, batch->path, request->terminator);
    size_t span = batch->ends[batch->count - 1] - batch->starts[0];
    bool plain = !request->with_split && !request->with_path && !request->with_offset && !request->hex &&
                 request->part == PRINT_RECORD;
    bool adjacent = batch->trim == 1 && batch->ends == batch->starts + 1 && span <= OUTPUT_SIZE;
    if (!(plain && adjacent ? put_adjacent(worker, batch, span) : put_each(worker, batch)))
        return false;
    return !(batch->is_live || (out->has_turn && out->used >= WRITE_SIZE)) || output_flush(worker);
}

static bool is_first_header(const first_header *first, const splitscan_record *header) {
    return first->is_known && first->length == header->length &&
           memcmp(first->bytes, header->data, header->length) == 0;
}

static bool print_header(splitscan_worker *worker, const char *path, const splitscan_record *header) {
    cat_request *request = worker->context;
    first_header *first = &request->header;
    first->path = path;
    first->bytes = memcpy(checked(malloc(header->length + 1)), header->data, header->length);
    first->length = header->length;
    first->is_known = true;
    splitscan_batch batch = {.count = 1,
                             .data = first->bytes,
                             .offset = header->offset,
                             .starts = &(uint32_t){0},
                             .ends = &(uint32_t){(uint32_t)header->length},
                             .path = path,
                             .split = request->first_split};
    return put_each(worker, &batch) && output_flush(worker);
}

static void refuse_header(const cat_request *request, const char *path) {
    char *message = format_text("%s: its header differs from that of %s: read the two apart, or drop the "
                                "headers with --skip in place of --header",
                                path, request->header.path);
    fail_file(&request->job, message);
    free(message);
}

/* Only with its turn can a worker tell that a header is the first, or which file is the first to differ. */
static bool check_header(splitscan_worker *worker, const char *path, const splitscan_record *header) {
    cat_request *request = worker->context;
    cat_worker *self = worker->state;
    if (is_first_header(&request->header, header))
        return true;
    output_enter_file(&self->output, path, request->terminator);
    if (!output_take_turn(worker) || !output_flush(worker))
        return false;
    if (!request->header.is_known)
        return print_header(worker, path, header);
    if (is_first_header(&request->header, header))
        return true;
    if (path != request->refused_path)
        refuse_header(request, path);
    self->refused_path = request->refused_path = path;
    return true;
}

enum {
    OPTION_WITH_SPLIT = 0x100,
    OPTION_WITH_PATH,
    OPTION_WITH_OFFSET,
    OPTION_HEX,
    OPTION_KEYS,
    OPTION_VALUES,
    OPTION_KEY_VALUE,
    OPTION_KEY_SEPARATOR
};

static void take_key_separator(cat_request *request) {
    request->key_separator = parse_byte("--key-separator", request->job.inputs.key_separator);
    if (request->part == PRINT_RECORD)
        request->part = PRINT_KEY_AND_VALUE;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    cat_request *request = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &request->job;
    else if (key == 'z')
        request->terminator = '\0';
    else if (key == OPTION_WITH_SPLIT)
        request->with_split = true;
    else if (key == OPTION_WITH_PATH)
        request->with_path = true;
    else if (key == OPTION_WITH_OFFSET)
        request->with_offset = true;
    else if (key == OPTION_HEX)
        request->hex = true;
    else if (key == OPTION_KEYS)
        request->part |= PRINT_KEY;
    else if (key == OPTION_VALUES)
        request->part |= PRINT_VALUE;
    else if (key == OPTION_KEY_VALUE)
        request->part = PRINT_KEY_AND_VALUE;
    else if (key == OPTION_KEY_SEPARATOR)
        request->job.inputs.key_separator = argument;
    else if (key == ARGP_KEY_END && request->job.inputs.key_separator)
        take_key_separator(request);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"zero", 'z', .doc = "End each record with NUL, not LF"},
        {"hex", OPTION_HEX, .doc = "Print the value in hex"},
        {.doc = "Fields before the value, each with a tab, in the order split, path, offset:", .group = 1},
        {"with-split", OPTION_WITH_SPLIT, .doc = "The split's number"},
        {"with-path", OPTION_WITH_PATH, .doc = "The path"},
        {"with-offset", OPTION_WITH_OFFSET, .doc = "The record's offset in its file"},
        {.doc = "Cutting each record at its first separator, as KeyValueTextInputFormat does:", .group = 2},
        {"key-value", OPTION_KEY_VALUE, .doc = "Print the key, a tab and the value"},
        {"keys", OPTION_KEYS, .doc = "Print only what comes before the separator"},
        {"values", OPTION_VALUES, .doc = "Print only what comes after it"},
        {"key-separator", OPTION_KEY_SEPARATOR, "BYTE",
         .doc = "Default: tab. By itself, it implies --key-value"},
        {0},
    },
    parse_option, "PATH...",
    "Print each record's value and LF, in order.\v"
    "Examples:\n"
    "  splitscan cat 'logs/2026-*.gz' | grep ERROR\n"
    "  splitscan cat --with-split --with-offset --max-split-size 64 notes.txt\n"
    "  splitscan cat -z --record-start '\\d{4}-' app.log | grep -z Exception\n"
    "  splitscan splits --json --csv --header huge.csv >plan.json\n"
    "  seq 0 9 | parallel 'splitscan cat --plan plan.json --shard {}/10 | ./load'",
    .children = (const struct argp_child[]){{.argp = &job_parser}, {0}}};

int cat_command(int argc, char **argv) {
    static cat_request request = {.terminator = '\n', .key_separator = '\t'};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    splitscan_plan *plan = plan_job(&request.job);
    const char *own_output = splitscan_plan_path_of(plan, STDOUT_FILENO);
    if (own_output)
        die(STATUS_FAILURE, "%s: this input is also the output: write somewhere else, or leave it out",
            own_output);
    enlarge_output_pipe();
    splitscan_job job = {.context = &request,
                         .state_size = sizeof(cat_worker),
                         .on_batch = print_batch,
                         .on_header = check_header,
                         .on_task_end = output_end_task,
                         .on_worker_end = output_free,
                         .ordered = true};
    request.first_split = splitscan_plan_next_split(plan, 0);
    run_job(&request.job, plan, job, true);
    free(request.header.bytes);
    splitscan_plan_free(plan);
    return job_status();
}
