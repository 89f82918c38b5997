/* A subject is anything that is timed on a workload: a backend, a peer, a ceiling or a whole program. */
#pragma once

#include "subjects/subject_id.h"
#include "workload/workload.h"

typedef struct subject subject;

typedef enum {
    PASS_RIGHT,
    PASS_WRONG,
    PASS_UNAVAILABLE,
    PASS_FAILED
} pass_outcome;

/* Reads the workload from open to close and checks its own answer. Sets the error unless it is right. */
typedef pass_outcome pass_function(subject *self, bool thorough, splitscan_error *error);

typedef struct {
    double cpu_seconds;  /* so far */
    uint64_t peak_bytes; /* resident, since the previous call; 0 if unknown */
} subject_usage;

struct subject {
    char *name;
    subject_interface interface;
    unsigned threads;
    bool cold;
    const workload *work;
    pass_function *pass;
    /* Of the other processes that do the work. NULL where this one does it. */
    subject_usage (*usage)(subject *self);
    void *state; /* the pass's own; free() releases it unless there is a release */
    void (*release)(void *state);
    bool is_timed; /* so an earlier pass was right */
    char *version; /* of a tool, if it is known; the list frees it */
};

static inline subject_id id_of_subject(const subject *self) {
    return (subject_id){self->work->name, self->name, self->cold, self->interface, self->threads};
}

typedef struct {
    subject *items;
    size_t count;
} subject_list;

/* Adds a copy of `model` under this name, with this pass. */
subject *subject_add(subject_list *list, const subject *model, const char *name, pass_function *pass);
void subjects_free(subject_list *list);

/* Compares what a pass found with the workload's answer. */
pass_outcome check_answer(const subject *self, const answer *found, bool with_digest, splitscan_error *error);
pass_outcome pass_fails(pass_outcome outcome, splitscan_error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
