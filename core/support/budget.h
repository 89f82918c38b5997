/* A job's one budget for memory that grows with the data: long records, blocks decoded ahead, and the windows
 * of decoders. A thread waits for room, unless it has the earliest task. So the job always moves on, and goes
 * over its budget by no more than that one task needs. */
#pragma once

#include "work_queue.h"

/* Buffers up to this size belong to each thread's fixed share, and are not claimed. */
#define UNCLAIMED_SIZE (4 * MIB)

typedef struct {
    size_t limit;
    atomic_size_t used;
    atomic_size_t waiting; /* threads, for room */
} memory_budget;

/* The thread of a job, as its reader sees it. Zeroed, it stands for a reader on its own, which has no limit.
 */
typedef struct {
    queue_member member;
    memory_budget *budget;
    struct block_pool *pool;
    atomic_bool is_earliest; /* every task before its own has ended */
    atomic_bool must_stop;
    bool (*is_cancelled)(void *context); /* the option, with its context */
    void *context;
} job_thread;

static inline bool thread_is_cancelled(const job_thread *thread) {
    return thread->is_cancelled && thread->is_cancelled(thread->context);
}

typedef struct {
    job_thread *owner;
    size_t size;
} memory_claim;

/* Whether claim_try() could get this much now. */
bool has_room_to_spare(const job_thread *thread, size_t size);

/* Raises the claim to at least `size`, waiting if need be. Only the owner calls it. Fails if the job stops.
 */
bool claim_raise(memory_claim *claim, size_t size, splitscan_error *error);
/* The same for work ahead of need, on any thread: false at once if there is no room to spare. */
bool claim_try(memory_claim *claim, size_t size);
/* The same for what a thread cannot work without, of which it has a fixed number. It never waits. */
void claim_force(memory_claim *claim, size_t size);
void claim_release(memory_claim *claim);
