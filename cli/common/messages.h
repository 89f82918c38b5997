/* Messages on standard error, and ending the program with one. */
#pragma once

#include "status.h"

#include <jansson.h>
#include <splitscan.h>
#include <stdnoreturn.h>

/* One line on standard error, after the program's name. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
noreturn void die(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* If set, runs when the program dies. */
extern void (*before_dying)(void);
/* These add the flag that the message points to. */
void complain_of_error(const splitscan_error *error);
void die_on_error(const splitscan_error *error);
/* For a failed write to standard output. It is quiet where the reader has gone, as with `| head`. */
noreturn void die_writing(int number);

/* Prints one line and releases the value. */
void print_json_line(json_t *value);
