/* Parsing the options that say what to read. */
#include "inputs.h"

#include "arguments.h"
#include "filters.h"
#include "messages.h"
#include "properties.h"
#include "support/path_filter.h"

enum {
    OPTION_MAX_LINE_LENGTH = 0x1000,
    OPTION_CSV,
    OPTION_SEPARATOR,
    OPTION_QUOTE,
    OPTION_ESCAPE,
    OPTION_MAX_QUOTED_LENGTH,
    OPTION_RECORD_START,
    OPTION_RECORD_LENGTH,
    OPTION_SKIP,
    OPTION_HEADER,
    OPTION_CODEC,
    OPTION_ENCODING,
    OPTION_IGNORE_SUBDIRS,
    OPTION_INCLUDE,
    OPTION_EXCLUDE,
    OPTION_MIN_SPLIT_SIZE,
    OPTION_MAX_SPLIT_SIZE,
    OPTION_BLOCK_SIZE,
    OPTION_LINES_PER_SPLIT,
    OPTION_COMBINE,
    OPTION_NO_SPLIT
};

static bool passes_filters(void *context, const char *path, bool is_directory) {
    const input_request *request = context;
    return filter_keeps((glob_list){request->includes.items, request->includes.count},
                        (glob_list){request->excludes.items, request->excludes.count}, path, is_directory);
}

static bool never(void *context, const char *path) {
    (void)context, (void)path;
    return false;
}

/* To the library, NUL means the default. */
static char parse_csv_byte(const char *option, const char *text) {
    char byte = parse_byte(option, text);
    if (!byte)
        die(STATUS_USAGE, "%s: the byte cannot be NUL", option);
    return byte;
}

static error_t parse_record_option(int key, const char *argument, splitscan_options *options) {
    switch (key) {
    case 'd':
        parse_delimiter("--delimiter", argument, options);
        break;
    case OPTION_MAX_LINE_LENGTH:
        options->max_line_length = parse_size("--max-line-length", argument, 1, UINT64_MAX);
        break;
    case OPTION_CSV:
        options->csv = true;
        break;
    case OPTION_SEPARATOR:
        options->separator = parse_csv_byte("--separator", argument);
        break;
    case OPTION_QUOTE:
        options->quote = parse_csv_byte("--quote", argument);
        break;
    case OPTION_ESCAPE:
        options->escape = parse_csv_byte("--escape", argument);
        break;
    case OPTION_MAX_QUOTED_LENGTH:
        options->max_quoted_length = parse_size("--max-quoted-length", argument, 1, UINT64_MAX);
        break;
    case OPTION_RECORD_START:
        options->record_start = argument;
        break;
    case OPTION_RECORD_LENGTH:
        options->record_length = parse_size("--record-length", argument, 1, SPLITSCAN_MAX_RECORD);
        break;
    case OPTION_SKIP:
        options->skip = parse_size("--skip", argument, 0, INT64_MAX);
        break;
    case OPTION_HEADER:
        options->header = true;
        break;
    case OPTION_CODEC:
        options->codec = argument;
        break;
    case OPTION_ENCODING:
        options->encoding = argument;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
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
    case 'D':
        parse_property(argument, request);
        break;
    case 'r':
        options->recursive = true;
        break;
    case OPTION_IGNORE_SUBDIRS:
        options->ignore_subdirs = true;
        break;
    case OPTION_INCLUDE:
    case OPTION_EXCLUDE:
        add_filter(key == OPTION_INCLUDE ? &request->includes : &request->excludes, argument);
        options->filter = passes_filters;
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
    case OPTION_LINES_PER_SPLIT:
        options->lines_per_split = parse_size("--lines-per-split", argument, 1, INT64_MAX);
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
        return parse_record_option(key, argument, options);
    }
    return 0;
}

static const struct argp_option input_options[] = {
    {.doc = "Records:", .group = 11},
    {"delimiter", 'd', "BYTES",
     .doc = "End records here, not at LF, CR or CR LF. Escapes: \\n \\r \\t \\0 \\\\ \\xHH"},
    {"csv", OPTION_CSV, .doc = "Read CSV rows: a line end inside a quoted field ends no record"},
    {"separator", OPTION_SEPARATOR, "BYTE",
     .doc = "With --csv: what stands between fields (default: comma, semicolon, tab and |)"},
    {"quote", OPTION_QUOTE, "BYTE", .doc = "With --csv: what encloses a field (default: \")"},
    {"escape", OPTION_ESCAPE, "BYTE",
     .doc = "With --csv: inside quotes, makes the next byte data, as \\ does for Spark and MySQL"},
    {"max-quoted-length", OPTION_MAX_QUOTED_LENGTH, "SIZE",
     .doc = "With --csv: a longer quoted field is an error (default: 16M)"},
    {"record-start", OPTION_RECORD_START, "REGEX",
     .doc = "Begin a record at each line that this matches from its first byte"},
    {"record-length", OPTION_RECORD_LENGTH, "SIZE",
     .doc = "Records of this many bytes each, with no terminators"},
    {"skip", OPTION_SKIP, "N", .doc = "Leave out the first N records of each file"},
    {"header", OPTION_HEADER,
     .doc = "Each file's first record (after --skip) is its header, and no record. cat prints it once"},
    {"max-line-length", OPTION_MAX_LINE_LENGTH, "SIZE",
     .doc = "Skip records this long or longer, terminator included"},
    {"codec", OPTION_CODEC, "NAME", .doc = "The outermost codec (default: by content). One of: none"},
    {"encoding", OPTION_ENCODING, "NAME",
     .doc = "Convert text without a byte order mark from this to UTF-8; see iconv -l"},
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
    {"lines-per-split", OPTION_LINES_PER_SPLIT, "N",
     .doc = "Put N records in each split, as NLineInputFormat does. Planning then reads the files"},
    {"combine", OPTION_COMBINE,
     .doc = "Pack files into splits of the max size, as CombineTextInputFormat does"},
    {"no-split", OPTION_NO_SPLIT, .doc = "Keep each file in one split"},
    {.doc = "Hadoop's names for the same:", .group = 14},
    {NULL, 'D', "KEY=VALUE",
     .doc = FILE_INPUT
     " followed by inputdir, split.minsize, split.maxsize, input.dir.recursive, "
     "input.dir.nonrecursive.ignore.subdirs or list-status.num-threads; "
     "textinputformat.record.delimiter; mapreduce.input.linerecordreader.line.maxlength; " LINES_PER_MAP
     "; " RECORD_LENGTH "; " KEY_SEPARATOR},
    {0},
};

static char *add_codec_names(int key, const char *doc, void *input) {
    (void)input;
    char *text = (char *)doc;
    for (size_t i = 0; key == OPTION_CODEC && splitscan_codec_name(i); i++) {
        char *longer = format_text("%s, %s", text, splitscan_codec_name(i));
        if (i > 0)
            free(text);
        text = longer;
    }
    return text;
}

const struct argp input_parser = {input_options, .parser = parse_input_option,
                                  .help_filter = add_codec_names};

bool has_inputs(const input_request *request) {
    return request->paths.count || request->path_list;
}

bool has_planning_options(const input_request *request) {
    const splitscan_options *given = &request->options;
    splitscan_options usual = splitscan_default_options();
    return given->recursive || given->ignore_subdirs || given->filter || given->combine ||
           given->is_splittable || given->lines_per_split || given->min_split_size != usual.min_split_size ||
           given->max_split_size != usual.max_split_size || given->block_size != usual.block_size;
}

splitscan_plan *plan_inputs(const input_request *request) {
    splitscan_error error;
    splitscan_plan *plan =
        request->path_list
            ? splitscan_plan_list(request->path_list, &request->options, &error)
            : splitscan_plan_paths(request->paths.items, request->paths.count, &request->options, &error);
    die_on_error(&error);
    for (size_t i = 0; splitscan_plan_empty_input(plan, i); i++)
        complain("%s: no file to read%s", splitscan_plan_empty_input(plan, i),
                 request->options.filter ? " passes --include and --exclude"
                                         : " (names that start with _ or . are left out)");
    return plan;
}
