/* Writes to an unnamed file, and gives it its name at the end. */
#include "system/output_file.h"

#include "common/memory.h"
#include "common/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *volatile doomed;

/* A directory goes by rm(1), since walking a tree is not safe in a signal handler. */
static void remove_doomed(void) {
    if (!doomed || unlink(doomed) == 0)
        return;
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/rm", "rm", "-rf", "--", doomed, (char *)NULL);
        _exit(STATUS_FAILURE);
    }
    if (child > 0)
        waitpid(child, NULL, 0);
}

static void remove_and_die(int number) {
    remove_doomed();
    signal(number, SIG_DFL);
    raise(number);
}

void remove_on_exit(const char *path) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    doomed = path;
    before_dying = remove_doomed;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], remove_and_die) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static noreturn void die_with_errno(const output_file *file) {
    die(STATUS_FAILURE, "%s: cannot write: %s", file->path, strerror(errno));
}

/* Not by the process id, which containers that share a folder may have in common. */
char *temporary_name(const char *path) {
    uint64_t number = 0;
    if (getrandom(&number, sizeof number, 0) < 0)
        die(STATUS_FAILURE, "%s: cannot choose a temporary name: %m", path);
    return format_text("%s.%" PRIx64 ".tmp", path, number);
}

static void choose_temporary_name(output_file *file) {
    file->temporary = temporary_name(file->path);
    remove_on_exit(file->temporary);
}

static int open_unnamed(output_file *file) {
    char *copy = checked(strdup(file->path));
    int descriptor = open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    free(copy);
    if (descriptor >= 0 || errno != EOPNOTSUPP)
        return descriptor;
    choose_temporary_name(file);
    return open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

static bool is_written_in_place(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

output_file output_open(const char *path) {
    bool is_stdout = strcmp(path, "-") == 0;
    bool exists = access(path, F_OK) == 0;
    output_file file = {.in_place = is_written_in_place(path)};
    /* A symbolic link is kept, and the file that it names is replaced. */
    file.path = checked(exists && !file.in_place ? realpath(path, NULL) : strdup(path));
    int descriptor = is_stdout       ? dup(STDOUT_FILENO)
                     : file.in_place ? open(path, O_WRONLY | O_CLOEXEC)
                                     : open_unnamed(&file);
    file.stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file.stream)
        die_with_errno(&file);
    return file;
}

static void give_name(output_file *file) {
    char *descriptor = format_text("/proc/self/fd/%d", fileno(file->stream));
    choose_temporary_name(file);
    if (linkat(AT_FDCWD, descriptor, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) != 0)
        die_with_errno(file);
    free(descriptor);
}

static void forget(output_file *file) {
    remove_on_exit(NULL);
    free(file->temporary);
    free(file->path);
}

void output_commit(output_file *file) {
    if (fflush(file->stream) != 0 || ferror(file->stream) ||
        (!file->in_place && fsync(fileno(file->stream)) != 0))
        die_with_errno(file);
    if (!file->in_place && !file->temporary)
        give_name(file);
    if (fclose(file->stream) != 0 || (!file->in_place && rename(file->temporary, file->path) != 0))
        die_with_errno(file);
    forget(file);
}

void output_check(const char *path) {
    if (is_written_in_place(path))
        return;
    output_file file = output_open(path);
    fclose(file.stream);
    remove_doomed();
    forget(&file);
}

/* False for "-", a pipe or a device, where writing replaces nothing. */
static bool would_replace(const char *path, struct stat *status) {
    return !is_written_in_place(path) && stat(path, status) == 0;
}

void output_spare_input(const char *path, const char *input) {
    struct stat target;
    struct stat source;
    if (would_replace(path, &target) && stat(input, &source) == 0 && target.st_dev == source.st_dev &&
        target.st_ino == source.st_ino)
        die(STATUS_USAGE, "%s: writing it would replace the input %s: choose another name", path, input);
}

void output_spare_foreign(const char *path, bool (*is_earlier_output)(const char *path), const char *kind) {
    struct stat target;
    if (would_replace(path, &target) && target.st_size > 0 && !is_earlier_output(path))
        die(STATUS_USAGE,
            "%s: not replaced, as it is neither empty nor %s: choose another name, or delete it", path, kind);
}
