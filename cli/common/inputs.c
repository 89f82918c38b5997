#include "common/inputs.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_MAX_LINE_LENGTH = 0x1000,
    OPTION_CODEC,
    OPTION_IGNORE_SUBDIRS,
    OPTION_INCLUDE,
    OPTION_EXCLUDE,
    OPTION_MIN_SPLIT_SIZE,
    OPTION_MAX_SPLIT_SIZE,
    OPTION_BLOCK_SIZE,
    OPTION_COMBINE,
    OPTION_NO_SPLIT,
    OPTION_BACKEND,
    OPTION_SPLIT
};

/* Moves *text past the escape that follows a backslash, and returns its byte, or -1. */
static int unescape(const char **text) {
    static const char letters[] = "nrt0\\";
    static const char bytes[] = "\n\r\t\0\\";
    const char *at = *text;
    if (at[0] == 'x' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
        *text += 3;
        return (int)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
    }
    const char *letter = *at ? strchr(letters, *at) : NULL;
    ++*text;
    return letter ? bytes[letter - letters] : -1;
}

static void set_delimiter(input_request *request, const char *option, const char *text) {
    size_t length = 0;
    for (const char *at = text; *at;) {
        int byte = (unsigned char)*at++;
        if (byte == '\\' && (byte = unescape(&at)) < 0)
            die(STATUS_USAGE, "%s: '%s' has a bad escape: use \\n \\r \\t \\0 \\\\ or \\xHH", option, text);
        if (length == SPLITSCAN_MAX_DELIMITER)
            die(STATUS_USAGE, "%s: the delimiter is past the limit of %d bytes", option,
                SPLITSCAN_MAX_DELIMITER);
        request->delimiter[length++] = (char)byte;
    }
    if (length == 0)
        die(STATUS_USAGE, "%s: the delimiter is empty", option);
    request->options.delimiter = request->delimiter;
    request->options.delimiter_length = length;
}

#define FILE_INPUT "mapreduce.input.fileinputformat."

static void set_property(input_request *request, char *value) {
    splitscan_options *options = &request->options;
    const char *key = strsep(&value, "=");
    if (!value)
        die(STATUS_USAGE, "-D: '%s' must be KEY=VALUE", key);
    if (strcmp(key, FILE_INPUT "inputdir") == 0)
        request->path_list = value;
    else if (strcmp(key, FILE_INPUT "split.minsize") == 0)
        options->min_split_size = parse_size(key, value, 0, UINT64_MAX);
    else if (strcmp(key, FILE_INPUT "split.maxsize") == 0)
        options->max_split_size = parse_size(key, value, 1, UINT64_MAX);
    else if (strcmp(key, FILE_INPUT "input.dir.recursive") == 0)
        options->recursive = parse_choice(key, value, "false", "true");
    else if (strcmp(key, FILE_INPUT "input.dir.nonrecursive.ignore.subdirs") == 0)
        options->ignore_subdirs = parse_choice(key, value, "false", "true");
    else if (strcmp(key, FILE_INPUT "list-status.num-threads") == 0)
        options->list_threads = (unsigned)parse_size(key, value, 1, SPLITSCAN_MAX_THREADS);
    else if (strcmp(key, "textinputformat.record.delimiter") == 0)
        set_delimiter(request, key, value);
    else if (strcmp(key, "mapreduce.input.linerecordreader.line.maxlength") == 0)
        options->max_line_length = parse_size(key, value, 1, UINT64_MAX);
    else
        die(STATUS_USAGE, "-D: unknown key '%s': --help lists the keys", key);
}

static bool matches_any(const text_list *globs, const char *path) {
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i], strchr(globs->items[i], '/') ? path : basename(path), 0) == 0)
            return true;
    return false;
}

static bool passes_globs(void *context, const char *path, bool is_directory) {
    const input_request *request = context;
    return !matches_any(&request->excludes, path) &&
           (is_directory || !request->includes.count || matches_any(&request->includes, path));
}

/* fnmatch() knows no braces, so each alternative becomes a glob of its own. Takes over `glob`. */
static void add_alternatives(text_list *globs, char *glob) {
    const size_t max_globs = 10000;
    char *open = NULL;
    char *close = glob;
    for (; *close && !(*close == '}' && open); close += *close == '\\' && close[1] ? 2 : 1)
        if (*close == '{')
            open = close;
    if (!*close) {
        if (globs->count == max_globs)
            die(STATUS_USAGE, "--include and --exclude are limited to %zu alternatives", max_globs);
        *APPEND(globs->items, globs->count) = glob;
        return;
    }
    *open++ = *close++ = '\0';
    for (const char *choice; (choice = strsep(&open, ","));)
        add_alternatives(globs, format_text("%s%s%s", glob, choice, close));
    free(glob);
}

static bool never(void *context, const char *path) {
    (void)context, (void)path;
    return false;
}

static error_t parse_input_option(int key, char *argument, struct argp_state *state) {
    input_request *request = state->input;
    splitscan_options *options = &request->options;
    switch (key) {
    case ARGP_KEY_INIT:
        *options = splitscan_default_options();
        options->context = request;
        break;
    case ARGP_KEY_ARG:
        *APPEND(request->paths.items, request->paths.count) = argument;
        break;
    case 'd':
        set_delimiter(request, "--delimiter", argument);
        break;
    case 'D':
        set_property(request, argument);
        break;
    case 'r':
        options->recursive = true;
        break;
    case OPTION_MAX_LINE_LENGTH:
        options->max_line_length = parse_size("--max-line-length", argument, 1, UINT64_MAX);
        break;
    case OPTION_CODEC:
        options->codec = argument;
        break;
    case OPTION_IGNORE_SUBDIRS:
        options->ignore_subdirs = true;
        break;
    case OPTION_INCLUDE:
    case OPTION_EXCLUDE:
        add_alternatives(key == OPTION_INCLUDE ? &request->includes : &request->excludes,
                         checked(strdup(argument)));
        options->filter = passes_globs;
        break;
    case OPTION_MIN_SPLIT_SIZE:
        options->min_split_size = parse_size("--min-split-size", argument, 0, UINT64_MAX);
        break;
    case OPTION_MAX_SPLIT_SIZE:
        options->max_split_size = parse_size("--max-split-size", argument, 1, UINT64_MAX);
        break;
    case OPTION_BLOCK_SIZE:
        options->block_size = parse_size("--block-size", argument, 1, UINT64_MAX);
        break;
    case OPTION_COMBINE:
        options->combine = true;
        break;
    case OPTION_NO_SPLIT:
        options->is_splittable = never;
        break;
    case ARGP_KEY_END:
        if (request->path_list && request->paths.count)
            die(STATUS_USAGE, "give the inputs as arguments or as " FILE_INPUT "inputdir, not both");
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option input_options[] = {
    {.doc = "Records:", .group = 11},
    {"delimiter", 'd', "BYTES",
     .doc = "End records here, not at LF, CR or CR LF. Escapes: \\n \\r \\t \\0 \\\\ \\xHH"},
    {"max-line-length", OPTION_MAX_LINE_LENGTH, "SIZE",
     .doc = "Skip records this long or longer, terminator included"},
    {"codec", OPTION_CODEC, "NAME",
     .doc = "gzip, deflate, bzip2, zstd, snappy, lz4 or none (default: by suffix)"},
    {.doc = "Listing:", .group = 12},
    {"recursive", 'r', .doc = "Enter subdirectories"},
    {"ignore-subdirs", OPTION_IGNORE_SUBDIRS, .doc = "Pass over subdirectories"},
    {"include", OPTION_INCLUDE, "GLOB",
     .doc = "From directories and globs, take only files that match (repeatable)"},
    {"exclude", OPTION_EXCLUDE, "GLOB", .doc = "Leave out files and directories that match (repeatable)"},
    {.doc = "Splits (sizes take K, M, G and T, in powers of 1,024):", .group = 13},
    {"min-split-size", OPTION_MIN_SPLIT_SIZE, "SIZE", .doc = "Default: 1"},
    {"max-split-size", OPTION_MAX_SPLIT_SIZE, "SIZE", .doc = "Default: unlimited"},
    {"block-size", OPTION_BLOCK_SIZE, "SIZE", .doc = "Default: 32M"},
    {"combine", OPTION_COMBINE,
     .doc = "Pack files into splits of the max size, as CombineTextInputFormat does"},
    {"no-split", OPTION_NO_SPLIT, .doc = "Keep each file in one split"},
    {.doc = "Hadoop's names for the same:", .group = 14},
    {NULL, 'D', "KEY=VALUE",
     .doc = FILE_INPUT " followed by inputdir, split.minsize, split.maxsize, input.dir.recursive, "
                       "input.dir.nonrecursive.ignore.subdirs or list-status.num-threads; "
                       "textinputformat.record.delimiter; mapreduce.input.linerecordreader.line.maxlength"},
    {0},
};

const struct argp input_parser = {input_options, .parser = parse_input_option};

static error_t parse_job_option(int key, char *argument, struct argp_state *state) {
    input_request *request = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = request;
    } else if (key == OPTION_BACKEND) {
        request->options.backend = argument;
    } else if (key == 'j') {
        request->options.threads = (unsigned)parse_size("--threads", argument, 1, SPLITSCAN_MAX_THREADS);
    } else if (key == OPTION_SPLIT) {
        request->split = parse_size("--split", argument, 0, INT64_MAX);
        request->one_split = true;
    } else if (key == ARGP_KEY_END && !has_inputs(request)) {
        die(STATUS_USAGE, "no input: give files, directories or globs, or - for standard input");
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option job_options[] = {
    {.doc = "Reading:", .group = 10},
    {"backend", OPTION_BACKEND, "NAME",
     .doc = "See `splitscan backends` (default: $SPLITSCAN_BACKEND, else auto)"},
    {"threads", 'j', "N", .doc = "Default: the CPUs that the process may use"},
    {"split", OPTION_SPLIT, "N", .doc = "Only this split, counted from 0"},
    {0},
};

const struct argp job_parser = {job_options, parse_job_option,
                                .children = (const struct argp_child[]){{.argp = &input_parser}, {0}}};

bool has_inputs(const input_request *request) {
    return request->paths.count || request->path_list;
}

splitscan_plan *plan_inputs(const input_request *request) {
    splitscan_error error;
    splitscan_plan *plan =
        request->path_list
            ? splitscan_plan_list(request->path_list, &request->options, &error)
            : splitscan_plan_paths(request->paths.items, request->paths.count, &request->options, &error);
    die_on_error(&error);
    if (request->one_split && request->split >= splitscan_plan_split_count(plan))
        die(STATUS_USAGE, "--split: there is no split %zu: the input has %zu, counted from 0", request->split,
            splitscan_plan_split_count(plan));
    return plan;
}

static bool show_percentage(void *context, const splitscan_progress *progress) {
    (void)context;
    static uint64_t shown;
    uint64_t percent = progress->bytes_done / (progress->bytes_total / 100 + 1);
    if (percent != shown && progress->bytes_done < progress->bytes_total)
        show_progress("%u%%", (unsigned)(shown = percent));
    return true;
}

splitscan_progress run_job(const input_request *request, const splitscan_plan *plan, splitscan_job job,
                           bool quiet) {
    job.first_split = request->split;
    job.split_count = request->one_split;
    job.on_progress = quiet ? NULL : show_percentage;
    splitscan_progress totals;
    splitscan_error error;
    splitscan_run(plan, &job, &request->options, &totals, &error);
    clear_progress();
    die_on_error(&error);
    return totals;
}
