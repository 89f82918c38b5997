/* Anything that can make a pass over a workload: a backend, a peer, a ceiling or a whole program. */
#pragma once

#include "workload/workload.h"

#include <sys/types.h>

typedef struct subject subject;

typedef enum {
    PASS_RIGHT,
    PASS_WRONG,
    PASS_UNAVAILABLE,
    PASS_FAILED
} pass_outcome;

/* Reads the workload from open to close and checks its own answer. Sets the error unless it is right. */
typedef pass_outcome pass_function(subject *self, bool thorough, splitscan_error *error);

struct subject {
    char *name;            /* a backend's string, or it starts with "peer:" or "ceiling:" */
    const char *interface; /* "batch", "record", "job", "process" or "jvm" */
    unsigned threads;
    bool cold;
    const workload *work;
    pass_function *pass;
    pid_t helper; /* a running process that does the work, or 0 */
    void *state;  /* the pass's own; free() releases it unless there is a release */
    void (*release)(void *state);
};

typedef struct {
    subject *items;
    size_t count;
} subject_list;

/* Adds a copy of `model` under this name, with this pass. */
subject *subject_add(subject_list *list, const subject *model, const char *name, pass_function *pass);
void subjects_free(subject_list *list);

/* Compares what a pass found with the workload's answer. */
pass_outcome check_answer(const subject *self, const answer *found, bool thorough, splitscan_error *error);
pass_outcome pass_fails(pass_outcome outcome, splitscan_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
