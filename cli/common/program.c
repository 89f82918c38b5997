#include "common/program.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void (*before_dying)(void);
bool progress_wanted = true;
static bool progress_shown;

void show_progress(const char *format, ...) {
    if (!progress_wanted || !isatty(STDERR_FILENO))
        return;
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%s\033[K", line);
    progress_shown = true;
}

void clear_progress(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

static char *escape_bytes(const char *text, bool keep_high_bytes) {
    char *copy = checked(malloc(4 * strlen(text) + 1));
    char *out = copy;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == 0x7f || (*byte > 0x7f && !keep_high_bytes))
            out += sprintf(out, "\\x%02x", *byte);
        else
            *out++ = (char)*byte;
    }
    *out = '\0';
    return copy;
}

char *printable(const char *text) {
    json_t *utf8 = json_string(text);
    char *copy = escape_bytes(text, utf8);
    json_decref(utf8);
    return copy;
}

json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *escaped = printable(text);
    string = checked(json_string(escaped));
    free(escaped);
    return string;
}

void print_json_line(json_t *value) {
    if (json_dumpf(checked(value), stdout, JSON_COMPACT) != 0 || putchar('\n') == EOF)
        die_writing(errno);
    json_decref(value);
}

static void print_complaint(const char *format, va_list arguments) {
    char text[2 * sizeof(splitscan_error)];
    vsnprintf(text, sizeof text, format, arguments);
    char *line = printable(text);
    clear_progress();
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, line);
    free(line);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
}

void die(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
    if (before_dying)
        before_dying();
    _exit(status); /* other threads may still be at work */
}

void die_on_error(const splitscan_error *error) {
    if (error->status != SPLITSCAN_OK)
        die(error->status == SPLITSCAN_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILURE, "%s", error->message);
}

void die_writing(int number) {
    if (number == EPIPE)
        _exit(128 + SIGPIPE);
    die(STATUS_FAILURE, "cannot write to standard output: %s", strerror(number));
}

void *checked(void *allocation) {
    if (allocation)
        return allocation;
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    _exit(STATUS_FAILURE);
}

char *format_text(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *append_item(void *items, size_t *count, size_t item_size) {
    char *array;
    memcpy(&array, items, sizeof array);
    if ((*count & (*count - 1)) == 0)
        array = checked(reallocarray(array, MAX(2 * *count, 1), item_size));
    memcpy(items, &array, sizeof array);
    return memset(array + (*count)++ * item_size, 0, item_size);
}

void free_texts(text_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free((void *)list->items[i]);
    free(list->items);
    *list = (text_list){0};
}

uint64_t parse_size(const char *option, const char *text, uint64_t smallest, uint64_t largest) {
    uint64_t size;
    if (!splitscan_parse_size(text, &size))
        die(STATUS_USAGE, "%s: '%s' is not a whole number below 2^64, with K, M, G or T after it if any",
            option, text);
    if (size < smallest || size > largest)
        die(STATUS_USAGE, "%s: '%s' must be at %s %" PRIu64, option, text, size < smallest ? "least" : "most",
            size < smallest ? smallest : largest);
    return size;
}

bool parse_choice(const char *option, const char *text, const char *first, const char *second) {
    if (strcasecmp(text, first) != 0 && strcasecmp(text, second) != 0)
        die(STATUS_USAGE, "%s: '%s' must be %s or %s", option, text, first, second);
    return strcasecmp(text, second) == 0;
}

static error_t stop_at_command(int key, char *argument, struct argp_state *state) {
    (void)argument;
    if (key == ARGP_KEY_NO_ARGS)
        argp_state_help(state, stderr, ARGP_HELP_STD_HELP ^ ARGP_HELP_EXIT_OK ^ ARGP_HELP_EXIT_ERR);
    return ARGP_ERR_UNKNOWN;
}

static void print_version(FILE *stream, struct argp_state *state) {
    (void)state;
    fprintf(stream, "%s %s\n", program_invocation_short_name, splitscan_version());
}

static const program_command *choose_command(int argc, char **argv, const program_command *commands,
                                             const char *doc) {
    for (const program_command *command = commands; argc > 1 && command->name; command++)
        if (strcmp(argv[1], command->name) == 0)
            return command;
    struct argp_option help[16] = {{.doc = "Commands:", .group = 1}};
    size_t count = 1;
    for (; commands[count - 1].name; count++)
        help[count] = (struct argp_option){commands[count - 1].name, .flags = OPTION_DOC | OPTION_NO_USAGE,
                                           .doc = commands[count - 1].summary, .group = 1};
    help[count] = (struct argp_option){.doc = "Options:", .group = -1};
    struct argp parser = {help, stop_at_command, "COMMAND [ARGUMENT...]", .doc = doc};
    int rest;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, &rest, NULL);
    die(STATUS_USAGE, "unknown command '%s': see --help", argv[1]);
}

int run_program(int argc, char **argv, const program_command *commands, const char *doc) {
    argp_err_exit_status = STATUS_USAGE;
    argp_program_version_hook = print_version;
    const program_command *command = choose_command(argc, argv, commands, doc);
    static char name[256]; /* argp calls the program by its argv[0] */
    snprintf(name, sizeof name, "%s %s", program_invocation_short_name, command->name);
    argv[1] = name;
    int status = command->run(argc - 1, argv + 1);
    clear_progress();
    if (fflush(stdout) != 0 || ferror(stdout))
        die_writing(errno);
    return status;
}
