/* A small process that stands between splitscan-bench and a user's command.
 *
 *     splitscan-bench --socket-- supervisor --fork-- sh -c COMMAND -- whatever that starts
 *
 * It does two things that splitscan-bench cannot. When the socket closes, even because splitscan-bench was
 * killed, it kills everything below it. And the kernel counts a parent's memory into its child's peak, so
 * only a small parent learns the true one.
 *
 * Each message on the socket is a text with its NUL, and runs the command once with that text as $1. The
 * answer is a command_end. The command inherits the supervisor's standard input and output. */
#pragma once

#include "system/process_tree.h"

#include <stdnoreturn.h>

/* splitscan-bench becomes a supervisor when its arguments are this, the socket's number and the command. */
#define SUPERVISOR_OPTION "--supervise"

typedef struct {
    int wait_status;
    process_usage usage;
} command_end;

noreturn void supervise(const char *socket_number, const char *command);
