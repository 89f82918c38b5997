/* Parsing -D KEY=VALUE. */
#include "properties.h"

#include "arguments.h"
#include "messages.h"

#include <string.h>

void parse_property(char *value, input_request *request) {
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
        parse_delimiter(key, value, options);
    else if (strcmp(key, "mapreduce.input.linerecordreader.line.maxlength") == 0)
        options->max_line_length = parse_size(key, value, 1, UINT64_MAX);
    else if (strcmp(key, LINES_PER_MAP) == 0)
        options->lines_per_split = parse_size(key, value, 1, INT64_MAX);
    else if (strcmp(key, RECORD_LENGTH) == 0)
        options->record_length = parse_size(key, value, 1, SPLITSCAN_MAX_RECORD);
    else if (strcmp(key, KEY_SEPARATOR) == 0)
        request->key_separator = value;
    else
        die(STATUS_USAGE, "-D: unknown key '%s': --help lists the keys", key);
}
