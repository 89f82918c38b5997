/* Files that appear whole or not at all. Until it is committed a file has no name, so nothing is left behind
 * however the program ends, and an earlier file of that name stays as it was. Failures end the program. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path;
    char *temporary; /* on a file system without unnamed files */
    bool in_place;   /* a pipe or a device, or "-" for standard output */
} output_file;

output_file output_open(const char *path);
void output_commit(output_file *file);
/* Ends the program now if the file could not be made later. */
void output_check(const char *path);
/* Ends the program if the two paths name one file. */
void output_spare_input(const char *path, const char *input);
/* Ends the program if the file holds anything but an earlier output. `kind` names those, as "a result file".
 */
void output_spare_foreign(const char *path, bool (*is_earlier_output)(const char *path), const char *kind);

/* A name beside `path` that no other process uses, to free. */
char *temporary_name(const char *path);

/* Also for a directory that is built under a temporary name: removes it if the program ends by SIGINT,
 * SIGTERM, SIGHUP or an error first. NULL forgets it. */
void remove_on_exit(const char *path);
