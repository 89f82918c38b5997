/* splitscan-bench's side of a supervised command. */
#include "system/shell_command.h"

#include "common/memory.h"
#include "common/messages.h"
#include "system/clock.h"
#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

double timeout_for(double chosen, uint64_t bytes) {
    uint64_t seconds = 20 + bytes / (2 * MIB);
    return chosen > 0 ? chosen : (double)seconds;
}

char *absolute_path(const char *path) {
    if (*path == '/')
        return checked(strdup(path));
    char *directory = getcwd(NULL, 0);
    if (!directory)
        die(STATUS_FAILURE, "%s: cannot find the current directory: %m", path);
    char *absolute = format_text("%s/%s", directory, path);
    free(directory);
    return absolute;
}

static void check_pipe(int result) {
    if (result != 0)
        die(STATUS_FAILURE, "cannot make a pipe: %m");
}

static void end_input(shell_command *shell) {
    if (shell->input[1] >= 0)
        close(shell->input[1]);
    shell->input[1] = -1;
}

void shell_command_open(shell_command *shell, const char *command, bool takes_input) {
    int sockets[2];
    int output[2];
    *shell = (shell_command){0};
    check_pipe(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets));
    check_pipe(pipe2(shell->input, O_CLOEXEC));
    check_pipe(pipe2(output, O_CLOEXEC));
    shell->control = sockets[0];
    shell->output = output[0];
    fcntl(shell->input[1], F_SETFL, O_NONBLOCK);
    fcntl(shell->output, F_SETFL, O_NONBLOCK);
    fcntl(sockets[1], F_SETFD, 0);

    char *socket_number = format_text("%d", sockets[1]);
    const char *argv[] = {"/proc/self/exe", SUPERVISOR_OPTION, socket_number, command, NULL};
    shell->supervisor = process_start(argv, shell->input[0], output[1]);
    free(socket_number);
    close(sockets[1]);
    close(output[1]);
    if (!takes_input)
        end_input(shell);
}

void shell_command_start(shell_command *shell, const char *parameter) {
    /* If this fails the supervisor has gone, which the next read finds. */
    send(shell->control, parameter, strlen(parameter) + 1, MSG_NOSIGNAL);
    shell->running = true;
}

bool shell_command_write(shell_command *shell, const char *text) {
    size_t length = strlen(text);
    return write(shell->input[1], text, length) == (ssize_t)length;
}

static void take_end(shell_command *shell) {
    ssize_t got = TEMP_FAILURE_RETRY(recv(shell->control, &shell->end, sizeof shell->end, 0));
    if (got != sizeof shell->end)
        die(STATUS_FAILURE, "the process that supervises a command has been killed");
    shell->running = false;
}

ssize_t shell_command_read(shell_command *shell, char *buffer, size_t size, double deadline) {
    for (;;) {
        if (wall_clock() >= deadline)
            return SHELL_COMMAND_LATE;
        ssize_t got = read(shell->output, buffer, size);
        if (got > 0 || !shell->running)
            return MAX(got, 0);
        struct pollfd events[] = {{.fd = shell->output, .events = POLLIN},
                                  {.fd = shell->control, .events = POLLIN}};
        poll_until(events, COUNT_OF(events), deadline);
        if (events[1].revents)
            take_end(shell);
    }
}

char *shell_command_ending(const shell_command *shell) {
    int status = shell->end.wait_status;
    int code = WEXITSTATUS(status);
    /* The shell may have replaced itself with the program, or may report the program's signal. */
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : code - 128;
    if (number > 0 && number < 32)
        return format_text("was killed by signal %d (%s)", number, strsignal(number));
    return format_text("ended with status %d%s", code, code == 127 ? " (command not found)" : "");
}

void shell_command_close(shell_command *shell, double patience) {
    if (!shell->supervisor)
        return;
    end_input(shell);
    double deadline = wall_clock() + patience;
    char ignored[4 * KIB];
    for (ssize_t got = 1; got > 0;)
        got = shell_command_read(shell, ignored, sizeof ignored, deadline);
    close(shell->control);
    process_wait(shell->supervisor);
    close(shell->input[0]);
    close(shell->output);
    *shell = (shell_command){0};
}
