/* The line of progress on a terminal, or in a log. */
#include "progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

bool progress_wanted = true;
unsigned progress_log_interval;
static bool progress_shown;

/* A command that ends within the interval prints nothing. */
static bool is_line_due(void) {
    static time_t last;
    time_t now = time(NULL);
    bool is_due = last && now - last >= progress_log_interval;
    if (is_due || !last)
        last = now;
    return is_due;
}

void show_progress(const char *format, ...) {
    bool on_terminal = isatty(STDERR_FILENO);
    bool is_shown = progress_wanted && (on_terminal || (progress_log_interval && is_line_due()));
    if (!is_shown)
        return;
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, on_terminal ? "\r%s\033[K" : "%s\n", line);
    progress_shown = on_terminal;
}

void clear_progress(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}
