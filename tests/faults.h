/* Faults put between the library and the system, by the linker's --wrap. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool short_reads;   /* of 1 to 3 bytes, or one page under O_DIRECT */
    bool interruptions; /* EINTR and EAGAIN */
    bool reversed;      /* completions of io_uring */
    int64_t bad_offset; /* reads from here on give EIO; 0 for none */
    bool no_mmap;
    bool no_direct;
    bool no_threads;
    long file_system;     /* the magic number that fstatfs() gives; 0 for the true one */
    unsigned inode_shift; /* added to what statx() gives, as is the next */
    unsigned birth_shift;
    bool own_groups;              /* files about control groups are read from below the working directory */
    atomic_long allocations_left; /* the allocation that counts it down to 0 fails */
    atomic_long injected;
} fault_plan;

extern fault_plan faults;
