/* The supervisor's side of the socket: running the command, and ending all that it started. */
#include "system/supervisor.h"

#include "common/messages.h"
#include "support/sizes.h"
#include "system/clock.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* For killed processes to go. One that this user may not kill, as under sudo, is then left. */
#define MOST_MILLISECONDS_TO_END 5000

static pid_t start_shell(const char *command, const char *parameter, const sigset_t *mask) {
    pid_t shell = fork();
    if (shell < 0)
        die(STATUS_FAILURE, "cannot start a process: %m");
    if (shell > 0)
        return shell;
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execl("/bin/sh", "sh", "-c", command, "sh", *parameter ? parameter : NULL, (char *)NULL);
    die(STATUS_FAILURE, "/bin/sh: cannot run: %m");
}

/* Collects the children that have ended. Returns whether any are left. */
static bool collect_children(pid_t shell, command_end *end, bool *shell_ended) {
    for (;;) {
        int status;
        struct rusage used;
        pid_t child = wait4(-1, &status, WNOHANG, &used);
        if (child <= 0)
            return child == 0;
        end->usage.cpu_seconds += cpu_seconds_of(&used);
        end->usage.peak_bytes = MAX(end->usage.peak_bytes, KIB * (uint64_t)used.ru_maxrss);
        if (child == shell) {
            end->wait_status = status;
            *shell_ended = true;
        }
    }
}

static void end_children(command_end *end) {
    for (int waited = 0; waited < MOST_MILLISECONDS_TO_END; waited += 5) {
        bool any_left = collect_children(0, end, NULL);
        if (!any_left)
            return;
        kill_below(getpid());
        poll(NULL, 0, 5);
    }
}

noreturn void supervise(const char *socket_number, const char *command) {
    int control = (int)strtol(socket_number, NULL, 10);
    fcntl(control, F_SETFD, FD_CLOEXEC);
    setpgid(0, 0);                    /* so that what ends splitscan-bench's group leaves it to clean up */
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that orphans stay below it */
    sigset_t watched;
    sigset_t original;
    sigemptyset(&watched);
    static const int numbers[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&watched, numbers[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &watched, &original);
    int signals = signalfd(-1, &watched, SFD_CLOEXEC);
    if (signals < 0)
        die(STATUS_FAILURE, "cannot watch for signals: %m");

    pid_t shell = 0;
    command_end end = {0};
    for (;;) {
        struct pollfd events[] = {{.fd = control, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
        poll(events, COUNT_OF(events), -1);
        if (events[0].revents) {
            char parameter[2 * PATH_MAX] = {0};
            ssize_t got = recv(control, parameter, sizeof parameter - 1, 0);
            if (got <= 0)
                break;
            end = (command_end){0};
            shell = start_shell(command, parameter, &original);
        } else if (events[1].revents) {
            struct signalfd_siginfo received;
            ssize_t got = read(signals, &received, sizeof received);
            if (got <= 0 || received.ssi_signo != SIGCHLD)
                break;
            bool shell_ended = false;
            collect_children(shell, &end, &shell_ended);
            if (shell_ended) {
                end_children(&end);
                send(control, &end, sizeof end, MSG_NOSIGNAL);
            }
        }
    }
    end_children(&end);
    _exit(STATUS_OK);
}
