/* A file that several tasks of a job read. It is opened once, so it may be renamed or deleted meanwhile. */
#pragma once

#include "file_cuts.h"
#include "input.h"

typedef struct {
    byte_input input;
    bool is_plain; /* its stored bytes are its text */
    file_cut *latest_cut;
    atomic_size_t users;
    atomic_bool has_failed;
} shared_file;

/* Opens and watches it, with one user. NULL on any failure, which its reader will meet again and report. */
shared_file *shared_file_open(planned_file *file);
/* Both accept NULL. The first returns its argument. */
shared_file *shared_file_use(shared_file *file);
void shared_file_release(shared_file *file);
