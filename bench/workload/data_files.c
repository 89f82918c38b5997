/* Generates the files of datasets, once. */
#include "workload/data_files.h"

#include "common/memory.h"
#include "common/messages.h"
#include "common/progress.h"
#include "system/files.h"
#include "system/output_file.h"
#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define FILES_PER_DIRECTORY 1000

const dataset *dataset_named(const char *name) {
    const dataset *data = dataset_find(name);
    if (!data)
        die(STATUS_USAGE, "unknown dataset '%s': `splitscan-bench gen --help` lists them", name);
    return data;
}

char *format_size(uint64_t size) {
    const char *unit = " KMGT";
    for (; size && size % 1024 == 0 && unit[1]; unit++)
        size /= 1024;
    return format_text("%" PRIu64 "%.*s", size, *unit != ' ', unit);
}

static void make_directories(char *path) {
    for (char *slash = path; slash;) {
        slash = strchr(slash + 1, '/');
        if (slash)
            *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            die(STATUS_FAILURE, "%s: cannot make the directory: %s", path, strerror(errno));
        if (slash)
            *slash = '/';
    }
}

/* The lock is never released: it ends with the process. */
static void lock_folder(const char *path) {
    int descriptor = open_or_die(path, O_RDONLY | O_DIRECTORY);
    int failure = flock(descriptor, LOCK_EX | LOCK_NB);
    if (failure && errno == EWOULDBLOCK) {
        complain("%s: waiting for another run that uses this data folder", path);
        failure = flock(descriptor, LOCK_EX);
    }
    if (failure)
        complain("%s: cannot lock (%m): see that no other run uses this data folder", path);
}

char *data_folder(const char *folder) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (folder ? !*folder : !(cache && *cache) && !home)
        die(STATUS_USAGE, "no folder for generated data: give --data-dir");
    /* A relative path gets "./", so that no program takes it for an option. */
    char *path = folder            ? format_text("%s%s", *folder == '/' ? "" : "./", folder)
                 : cache && *cache ? format_text("%s/splitscan/data", cache)
                                   : format_text("%s/.cache/splitscan/data", home);
    make_directories(path);
    lock_folder(path);
    return path;
}

static void check_free_space(int descriptor, const char *path, uint64_t size) {
    struct statvfs space;
    if (fstatvfs(descriptor, &space) == 0 && space.f_blocks && space.f_bavail < size / space.f_frsize)
        die(STATUS_FAILURE, "%s: needs %" PRIu64 " MiB, and its file system has %" PRIu64 " MiB free", path,
            size / MIB, (uint64_t)(space.f_bavail * space.f_frsize / MIB));
}

static bool write_piece(void *stream, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, stream) == length;
}

void write_dataset(const char *path, const dataset *data, uint64_t size, uint64_t seed) {
    output_file file = output_open(path);
    if (!file.in_place)
        check_free_space(fileno(file.stream), path, size);
    setvbuf(file.stream, NULL, _IONBF, 0);
    show_progress("generating %s", data->name);
    if (!dataset_generate(data, size, seed, write_piece, file.stream) && !ferror(file.stream))
        checked(NULL);
    output_commit(&file);
}

static char *plain_data_file(const char *folder, const dataset *data, uint64_t size) {
    char *size_text = format_size(size);
    char *path = format_text("%s/%s-%s-v%d.txt", folder, data->name, size_text, DATASETS_VERSION);
    free(size_text);
    struct stat status;
    if (stat(path, &status) != 0 || (uint64_t)status.st_size != dataset_size(data, size))
        write_dataset(path, data, size, DEFAULT_SEED);
    return path;
}

static void write_compressed(const char *path, const char *plain_path, const compression *form) {
    show_progress("compressing with %s", form->tool);
    output_file file = output_open(path);
    pid_t process =
        process_start((const char *[]){form->tool, form->options, plain_path, NULL}, -1, fileno(file.stream));
    if (process_wait(process) != 0)
        die(STATUS_FAILURE, "%s: %s failed", path, form->tool);
    output_commit(&file);
}

char *data_file(const char *folder, const dataset *data, uint64_t size, const compression *form) {
    char *plain_path = plain_data_file(folder, data, size);
    if (!form)
        return plain_path;
    char *path = format_text("%s%s", plain_path, form->suffix);
    if (access(path, F_OK) != 0)
        write_compressed(path, plain_path, form);
    free(plain_path);
    return path;
}

char *directory_of_links(const char *file, unsigned count) {
    char *path = format_text("%s-x%u", file, count);
    make_directories(path);
    char *target = format_text("../%s", basename(file));
    for (unsigned i = 0; i < count; i++) {
        char *name = format_text("%s/%02u-%s", path, i, basename(file));
        if (symlink(target, name) != 0 && errno != EEXIST)
            die(STATUS_FAILURE, "%s: cannot write: %s", name, strerror(errno));
        free(name);
    }
    free(target);
    return path;
}

typedef struct {
    const char *root;
    size_t size;
    size_t made;
} small_file_writer;

static void write_small_file(small_file_writer *writer, const char *bytes) {
    const char *last_end = memrchr(bytes, '\n', writer->size);
    size_t length = last_end ? (size_t)(last_end + 1 - bytes) : 0;
    char *path = format_text("%s/%03zu", writer->root, writer->made / FILES_PER_DIRECTORY);
    if (writer->made % FILES_PER_DIRECTORY == 0)
        make_directories(path);
    char *name = format_text("%s/%06zu.log", path, writer->made++);
    FILE *file = fopen(name, "we");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        die(STATUS_FAILURE, "%s: cannot write: %s", name, strerror(errno));
    free(name);
    free(path);
}

static bool write_small_files(void *context, const char *bytes, size_t length) {
    small_file_writer *writer = context;
    for (size_t at = 0; at + writer->size <= length; at += writer->size)
        write_small_file(writer, bytes + at);
    return true;
}

char *small_data_files(const char *folder, const dataset *data, size_t count, size_t size) {
    char *path = format_text("%s/%s-%zux%zu-v%d", folder, data->name, count, size, DATASETS_VERSION);
    if (access(path, F_OK) == 0)
        return path;
    show_progress("generating %zu files", count);
    char *unfinished = temporary_name(path);
    remove_on_exit(unfinished);
    if (!dataset_generate(data, count * size, DEFAULT_SEED, write_small_files,
                          &(small_file_writer){unfinished, size, 0}))
        checked(NULL);
    if (rename(unfinished, path) != 0)
        die(STATUS_FAILURE, "%s: cannot write: %s", path, strerror(errno));
    remove_on_exit(NULL);
    free(unfinished);
    return path;
}
