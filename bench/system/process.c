/* Starts programs, and waits for them. */
#include "system/process.h"

#include "common/memory.h"
#include "common/messages.h"
#include "system/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t process_start(const char *const *argv, int input, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (output >= 0)
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t process;
    int failure = posix_spawnp(&process, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        die(STATUS_FAILURE, "%s: cannot run: %s", argv[0], strerror(failure));
    return process;
}

static process_end wait_for_end(pid_t process) {
    int status = 0;
    struct rusage used;
    long ended = TEMP_FAILURE_RETRY(wait4(process, &status, 0, &used));
    if (ended < 0)
        die(STATUS_FAILURE, "cannot wait for a child process: %s", strerror(errno));
    return (process_end){.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         .cpu_seconds = cpu_seconds_of(&used)};
}

int process_wait(pid_t process) {
    return wait_for_end(process).status;
}

void poll_until(struct pollfd *events, size_t count, double deadline) {
    for (int ready = 0; ready <= 0;) {
        double left = deadline - wall_clock();
        if (left <= 0)
            return;
        ready = poll(events, count, (int)(1000 * MIN(left, 3600)) + 1);
    }
}

process_end process_run(const char *const *argv, double deadline,
                        void (*take)(void *context, const char *bytes, size_t length), void *context) {
    static char piece[128 * KIB];
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        die(STATUS_FAILURE, "cannot make a pipe: %s", strerror(errno));
    pid_t process = process_start(argv, -1, ends[1]);
    close(ends[1]);
    bool late = false;
    for (;;) {
        struct pollfd output = {.fd = ends[0], .events = POLLIN};
        poll_until(&output, 1, deadline);
        late = !output.revents;
        ssize_t got = late ? 0 : TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece));
        if (got <= 0)
            break;
        take(context, piece, (size_t)got);
    }
    if (late)
        kill(process, SIGKILL);
    close(ends[0]);
    process_end end = wait_for_end(process);
    end.late = late;
    return end;
}

int process_read(const char *const *argv, void (*take)(void *context, const char *bytes, size_t length),
                 void *context) {
    return process_run(argv, INFINITY, take, context).status;
}

bool is_installed(const char *name) {
    const char *path = getenv("PATH");
    char *folders = checked(strdup(path ? path : "/bin:/usr/bin"));
    bool found = false;
    for (char *rest = folders; rest && !found;) {
        const char *folder = strsep(&rest, ":");
        char *program = format_text("%s/%s", *folder ? folder : ".", name);
        found = access(program, X_OK) == 0;
        free(program);
    }
    free(folders);
    return found;
}

char *path_beside_program(const char *name) {
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        die(STATUS_FAILURE, "/proc/self/exe: %s", strerror(errno));
    char *path = format_text("%s/%s", dirname(program), name);
    free(program);
    return path;
}
