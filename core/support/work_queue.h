/* The threads of a job, seen as hands for chores. A thread that would otherwise wait does the chores that
 * others have posted, which is how one bzip2 file keeps all threads busy. */
#pragma once

#include "support/memory.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct chore chore;
struct chore {
    /* `scratch` belongs to the thread that runs the chore, and lasts from one chore to the next. */
    void (*run)(chore *self, buffer *scratch);
    enum {
        CHORE_POSTED,
        CHORE_RUNNING,
        CHORE_DONE
    } state;
    TAILQ_ENTRY(chore) link;
};

typedef struct {
    pthread_mutex_t lock; /* also guards the job's own state */
    pthread_cond_t changed;
    TAILQ_HEAD(, chore) posted;
    unsigned size;
    unsigned busy; /* members that are reading, and so may post */
} work_crew;

typedef struct {
    work_crew *crew; /* NULL for a reader on its own, whose chores run when it awaits them */
    buffer scratch;  /* from allocate_huge_pages() */
} crew_member;

void crew_init(work_crew *crew);
void crew_destroy(work_crew *crew);

/* With the lock held: does one chore, or sleeps until something changes. */
void crew_help_or_wait(crew_member *member);

/* How many chores this member should keep posted so that the idle ones have work. At least 1. */
size_t crew_share(crew_member *member);
void crew_post(crew_member *member, chore *work);
void crew_await(crew_member *member, chore *work);
/* Afterwards no thread touches the chore, which may or may not have run. */
void crew_withdraw(crew_member *member, chore *work);
