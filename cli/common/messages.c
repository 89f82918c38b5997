/* Printing messages, and ending the program. */
#include "messages.h"

#include "memory.h"
#include "progress.h"
#include "text.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

void (*before_dying)(void);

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

static noreturn void end_program(int status) {
    if (before_dying)
        before_dying();
    _exit(status); /* other threads may still be at work */
}

void die(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_complaint(format, arguments);
    va_end(arguments);
    end_program(status);
}

void complain_of_error(const splitscan_error *error) {
    static const char *const flags[] = {[SPLITSCAN_REMEDY_NONE] = "",
                                        [SPLITSCAN_REMEDY_NO_CODEC] = " (--codec none)",
                                        [SPLITSCAN_REMEDY_DEFLATE] = " (--codec deflate)",
                                        [SPLITSCAN_REMEDY_SUBDIRECTORIES] =
                                            " (--recursive or --ignore-subdirs)",
                                        [SPLITSCAN_REMEDY_MAX_LINE_LENGTH] = " (--max-line-length)",
                                        [SPLITSCAN_REMEDY_MAX_QUOTED_LENGTH] = " (--max-quoted-length)",
                                        [SPLITSCAN_REMEDY_ESCAPE] = " (--escape)",
                                        [SPLITSCAN_REMEDY_BINARY] = ""};
    complain("%s%s", error->message, flags[error->remedy]);
}

void die_on_error(const splitscan_error *error) {
    if (error->status == SPLITSCAN_OK)
        return;
    complain_of_error(error);
    end_program(error->status == SPLITSCAN_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_FAILURE);
}

void die_writing(int number) {
    if (number == EPIPE)
        _exit(128 + SIGPIPE);
    die(STATUS_FAILURE, "cannot write to standard output: %s", strerror(number));
}
