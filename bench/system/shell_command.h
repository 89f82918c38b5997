/* A user's command under `sh -c`, with pipes to it and a supervisor over it. */
#pragma once

#include "system/supervisor.h"

#include <stdbool.h>

typedef struct {
    pid_t supervisor; /* 0 while it is closed */
    int control;
    int input[2]; /* the reading end stays open here too, so that a write never raises SIGPIPE */
    int output;
    bool running;
    command_end end; /* of the latest run */
} shell_command;

/* Without `takes_input`, its standard input is empty. */
void shell_command_open(shell_command *shell, const char *command, bool takes_input);
/* Starts a run. The parameter becomes $1, unless it is empty. */
void shell_command_start(shell_command *shell, const char *parameter);

/* False if the command has let its input pile up. */
bool shell_command_write(shell_command *shell, const char *text);

#define SHELL_COMMAND_LATE (-1)
/* Returns a count of bytes; 0 once the run has ended and its output is read; or SHELL_COMMAND_LATE when
 * wall_clock() passes the deadline. */
ssize_t shell_command_read(shell_command *shell, char *buffer, size_t size, double deadline);

/* How the latest run ended, as "ended with status 3". To free. */
char *shell_command_ending(const shell_command *shell);

/* Ends its input, lets it run for at most `patience` seconds more, and kills whatever is left. */
void shell_command_close(shell_command *shell, double patience);

/* The seconds allowed for reading so many bytes: `chosen`, or the default if that is 0. */
double timeout_for(double chosen, uint64_t bytes);
#define DEFAULT_TIMEOUT_TEXT "20, and 1 more for each 2 MiB"

/* To free. Commands get absolute paths, so that they may change directory, and none looks like an option. */
char *absolute_path(const char *path);
