/* The line of progress on a terminal. */
#include "progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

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
