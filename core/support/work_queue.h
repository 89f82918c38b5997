/* Work that one thread of a job hands to the others. A thread that would otherwise wait runs what is posted,
 * which is how one bzip2 file keeps all threads busy. */
#pragma once

#include "memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct work_item work_item;
struct work_item {
    /* `scratch` belongs to the thread that runs the item, and lasts from one item to the next. */
    void (*run)(work_item *self, buffer *scratch);
    enum {
        WORK_POSTED,
        WORK_RUNNING,
        WORK_DONE
    } state;
    TAILQ_ENTRY(work_item) link;
};

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    TAILQ_HEAD(, work_item) posted;
    atomic_uint members;
    atomic_uint idle; /* members in queue_work_until() */
    uint64_t waits;   /* how often one has become idle */
    uint64_t wakes;   /* how often threads were woken */
} work_queue;

/* One thread's place at a queue. */
typedef struct {
    work_queue *queue; /* NULL for a reader on its own, whose items run when it awaits them */
    buffer scratch;    /* from allocate_huge_pages() */
    uint64_t waits_seen;
    unsigned asks_left;     /* before it takes the others for busy */
    atomic_bool is_waiting; /* in queue_work_until() */
} queue_member;

void queue_init(work_queue *queue);
void queue_destroy(work_queue *queue);
/* Each thread calls this once it runs. */
void queue_join(work_queue *queue);

/* Runs posted items, or sleeps, until `is_over` says so. Whoever may have changed its answer calls
 * queue_wake(). */
void queue_work_until(queue_member *member, bool (*is_over)(void *context), void *context);
void queue_wake(work_queue *queue);
/* For a change that one thread is enough to act on. */
void queue_wake_one(work_queue *queue);

/* Says that a thread which is still starting will find no work of its own. */
void queue_expect_idle(work_queue *queue);
/* How many items this member should keep posted for the others. 0 if none has been idle for some asks: a
 * helper that is busy with the results is soon back. */
size_t queue_share(queue_member *member);
void queue_post(queue_member *member, work_item *item);
void queue_await(queue_member *member, work_item *item);
/* Afterwards no thread touches the item, which may or may not have run. */
void queue_withdraw(queue_member *member, work_item *item);
