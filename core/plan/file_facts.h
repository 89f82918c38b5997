/* What the file system says of a file, without reading it. */
#pragma once

#include "support/memory.h"

/* File systems reuse inode numbers at once, so the birth time is part of a file's identity. */
typedef struct {
    uint64_t device;
    uint64_t inode;
    int64_t birth; /* nanoseconds; 0 where the file system keeps none */
} file_identity;

typedef enum {
    FILE_REGULAR,
    FILE_UNSIZED, /* a regular file that is empty or does not know its size, as under /proc and /sys */
    FILE_PIPE,    /* or a device or a socket: reading it may wait for ever */
    FILE_DIRECTORY,
    FILE_DESCRIBED, /* by the caller: only its length is known */
    FILE_SAVED      /* in a plan that was loaded: its length is known, and its saved_facts */
} file_kind;

typedef struct {
    file_kind kind;
    int64_t length; /* 0 unless it is regular, described or saved */
    file_identity identity;
    int64_t modified;    /* its content, in nanoseconds */
    int64_t changed;     /* its content or its inode */
    int64_t stored_size; /* below the length if it has holes */
} file_facts;

/* These follow links. They return 0 or an errno value. */
int file_examine(const char *path, file_facts *facts);
int descriptor_examine(int descriptor, file_facts *facts);

bool same_file(const file_identity *a, const file_identity *b);
/* For a file that was FILE_UNSIZED: whether it was empty, and not one that hides its size. */
bool is_truly_empty(const char *path);
bool is_standard_input(const char *path);
bool is_dangling_link(const char *path, int failure);

static inline bool is_read_to_end(const file_facts *facts) {
    return facts->kind == FILE_UNSIZED || facts->kind == FILE_PIPE;
}
