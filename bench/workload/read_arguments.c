/* Writes options as arguments, and arguments as a shell reads them. */
#include "workload/read_arguments.h"

#include "common/properties.h"
#include "support/escape.h"

#include <inttypes.h>

#define NEEDS_NO_QUOTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_"

void add_each(text_list *arguments, const char *prefix, const text_list *values) {
    for (size_t i = 0; i < values->count; i++)
        ADD_ARGUMENT(arguments, "%s%s", prefix, values->items[i]);
}

static void add_bytes(text_list *arguments, const char *option, const char *bytes, size_t length) {
    if (length == 0)
        return;
    char escaped[ESCAPED_SIZE(SPLITSCAN_MAX_DELIMITER)];
    escape_rule rule = memchr(bytes, '\\', length) ? ESCAPE_ALL : ESCAPE_CONTROLS_AND_HIGH_BYTES;
    ADD_ARGUMENT(arguments, "%s=%s", option, escape_bytes(escaped, sizeof escaped, bytes, length, rule));
}

static void add_number(text_list *arguments, const char *option, uint64_t number) {
    if (number)
        ADD_ARGUMENT(arguments, "%s=%" PRIu64, option, number);
}

static void add_text(text_list *arguments, const char *option, const char *text) {
    if (text)
        ADD_ARGUMENT(arguments, "%s=%s", option, text);
}

static void add_flag(text_list *arguments, const char *option, bool is_set) {
    if (is_set)
        ADD_ARGUMENT(arguments, "%s", option);
}

void add_record_arguments(text_list *arguments, const splitscan_options *options) {
    add_bytes(arguments, "--delimiter", options->delimiter, options->delimiter_length);
    add_flag(arguments, "--csv", options->csv);
    add_bytes(arguments, "--separator", &options->separator, options->separator != 0);
    add_bytes(arguments, "--quote", &options->quote, options->quote != 0);
    add_bytes(arguments, "--escape", &options->escape, options->escape != 0);
    add_number(arguments, "--max-quoted-length", options->max_quoted_length);
    add_text(arguments, "--record-start", options->record_start);
    add_number(arguments, "--record-length", options->record_length);
    add_number(arguments, "--skip", options->skip);
    add_flag(arguments, "--header", options->header);
    add_number(arguments, "--max-line-length", options->max_line_length);
    add_text(arguments, "--codec", options->codec);
    add_text(arguments, "--encoding", options->encoding);
}

void add_listing_arguments(text_list *arguments, const input_request *inputs) {
    add_flag(arguments, "--recursive", inputs->options.recursive);
    add_flag(arguments, "--ignore-subdirs", inputs->options.ignore_subdirs);
    add_each(arguments, "--include=", &inputs->includes);
    add_each(arguments, "--exclude=", &inputs->excludes);
    add_text(arguments, "-D" FILE_INPUT "inputdir", inputs->path_list);
}

static void write_word(FILE *out, const char *word) {
    size_t safe = strspn(word, NEEDS_NO_QUOTES);
    if (*word && !word[safe]) {
        fputs(word, out);
        return;
    }
    size_t name = strcspn(word, "=") + 1;
    size_t bare = *word == '-' && name <= safe ? name : 0;
    fprintf(out, "%.*s'", (int)bare, word);
    for (word += bare; *word; word++)
        fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, out);
    fputc('\'', out);
}

char *shell_words(const text_list *words) {
    char *text;
    size_t length;
    FILE *out = checked(open_memstream(&text, &length));
    for (size_t i = 0; i < words->count; i++) {
        fputs(i ? " " : "", out);
        write_word(out, words->items[i]);
    }
    fclose(out);
    return text;
}

char *record_options_text(const splitscan_options *options) {
    text_list arguments = {0};
    add_record_arguments(&arguments, options);
    char *text = shell_words(&arguments);
    free_texts(&arguments);
    return text;
}
