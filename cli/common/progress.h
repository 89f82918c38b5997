/* Showing how far a command has come. */
#pragma once

#include <stdbool.h>

/* A line on standard error that the next replaces, on a terminal. */
void show_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));
void clear_progress(void);
extern bool progress_wanted; /* true at first */
/* Without a terminal, a whole line is printed at most once in so many seconds. 0, as at first, is never. */
extern unsigned progress_log_interval;
