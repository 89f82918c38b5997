/* Running other programs. Arguments go to them as they are, with no shell between. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* -1 leaves standard input or output as it is. Ends the program if the command cannot be started. */
pid_t process_start(const char *const *argv, int input, int output);
/* The exit status, or 128 plus the signal. */
int process_wait(pid_t process);
/* Runs a command, passes its output to `take` piece by piece, and returns its status. */
int process_read(const char *const *argv, void (*take)(void *context, const char *bytes, size_t length),
                 void *context);

/* A path to free, of a file beside this program. */
char *path_beside_program(const char *name);
