/* Running other programs. Arguments go to them as they are, with no shell between. */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* -1 leaves standard input or output as it is. Ends the program if the command cannot be started. */
pid_t process_start(const char *const *argv, int input, int output);
/* The exit status, or 128 plus the signal. */
int process_wait(pid_t process);
/* Runs a command, passes its output to `take` piece by piece, and returns its status. */
int process_read(const char *const *argv, void (*take)(void *context, const char *bytes, size_t length),
                 void *context);

typedef struct {
    int status;         /* as process_wait() gives it */
    bool late;          /* it was killed at the deadline */
    double cpu_seconds; /* with the children that it waited for */
} process_end;

/* The same, until wall_clock() reaches the deadline, which may be INFINITY. */
process_end process_run(const char *const *argv, double deadline,
                        void (*take)(void *context, const char *bytes, size_t length), void *context);

/* Waits until one of the descriptors has an event, or the deadline has passed. */
void poll_until(struct pollfd *events, size_t count, double deadline);

/* Whether a program of this name is on the PATH. */
bool is_installed(const char *name);

/* A path to free, of a file beside this program. */
char *path_beside_program(const char *name);
