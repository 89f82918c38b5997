/* Rows timed in a JVM that runs splitscan.hadoop.tools.ReaderServer. Each pass is a line there and a line
 * back. */
#include "subjects/peer_hadoop.h"

#include "common/memory.h"
#include "common/messages.h"
#include "system/clock.h"
#include "system/process.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    pid_t process;
    FILE *requests;
    FILE *replies;
    size_t users;
} jvm;

static void start_jvm(void) {
    const char *classpath = getenv("HADOOP_CLASSPATH");
    if (!classpath)
        die(STATUS_USAGE, "--hadoop needs HADOOP_CLASSPATH with Hadoop's jars and splitscan-hadoop.jar; "
                          "readers/hadoop/benchmark sets that up");
    int to[2];
    int from[2];
    if (pipe2(to, O_CLOEXEC) != 0 || pipe2(from, O_CLOEXEC) != 0)
        die(STATUS_FAILURE, "cannot make a pipe: %m");
    signal(SIGPIPE, SIG_IGN);
    const char *argv[] = {"java", "-cp", classpath, "splitscan.hadoop.tools.ReaderServer", NULL};
    jvm.process = process_start(argv, to[0], from[1]);
    close(to[0]);
    close(from[1]);
    jvm.requests = checked(fdopen(to[1], "w"));
    jvm.replies = checked(fdopen(from[0], "r"));
}

static void leave_jvm(void *state) {
    (void)state;
    jvm.users--;
    if (jvm.users)
        return;
    fclose(jvm.requests);
    fclose(jvm.replies);
    process_wait(jvm.process);
}

static void put_hex(const char *bytes, size_t length, char after) {
    for (size_t i = 0; i < length; i++)
        fprintf(jvm.requests, "%02x", (unsigned char)bytes[i]);
    fputc(after, jvm.requests);
}

static bool ask_jvm(const subject *self, const char *path, answer *found) {
    fprintf(jvm.requests, "%s ", strcmp(self->name, PEER_PREFIX "hadoop") == 0 ? "stock" : "splitscan");
    put_hex(self->work->options.delimiter, self->work->options.delimiter_length, ' ');
    put_hex(path, strlen(path), '\n');
    char reply[128];
    if (fflush(jvm.requests) != 0 || !fgets(reply, sizeof reply, jvm.replies))
        return false;
    char *rest = reply;
    found->records += strtoull(rest, &rest, 10);
    found->offset_sum += strtoull(rest, &rest, 10);
    found->length_sum += strtoull(rest, &rest, 10);
    return true;
}

/* The thorough pass, which is not timed, also warms the JVM. */
static pass_outcome pass(subject *self, bool thorough, splitscan_error *error) {
    pass_outcome outcome = PASS_RIGHT;
    for (int passes = thorough ? 3 : 1; outcome == PASS_RIGHT && passes > 0; passes--) {
        answer found = {0};
        for (size_t i = 0; i < self->work->extent_count; i++)
            if (!ask_jvm(self, self->work->extents[i].path, &found))
                return pass_fails(PASS_FAILED, error, "the JVM ended without an answer");
        outcome = check_answer(self, &found, false, error);
    }
    return outcome;
}

static subject_usage usage(subject *self) {
    (void)self;
    clockid_t clock;
    int failure = clock_getcpuclockid(jvm.process, &clock);
    return (subject_usage){.cpu_seconds = failure ? 0 : read_clock(clock)};
}

void add_hadoop_readers(subject_list *list, const subject *model) {
    if (!jvm.users)
        start_jvm();
    jvm.users += 2;
    subject in_jvm = *model;
    in_jvm.interface = INTERFACE_JVM;
    in_jvm.usage = usage;
    in_jvm.release = leave_jvm;
    subject_add(list, &in_jvm, "auto", pass);
    subject_add(list, &in_jvm, PEER_PREFIX "hadoop", pass);
}
