/* Calls into the library that let other threads have the GIL, and that answer signals. */
#pragma once

#include <Python.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    pthread_t thread;
    PyThreadState *state; /* while the GIL is released */
    int64_t next_check;
    atomic_bool is_interrupted; /* a signal's handler has raised, and its exception is set */
} unlocked_call;

/* Whether it is time to run the handlers of signals. That is seldom, as it takes the GIL. */
bool is_check_due(int64_t *next_check);

/* The GIL is kept until the library first asks call_is_cancelled(), which it does before it reads or decodes.
 * Most calls only scan, and getting the GIL back from a busy thread would take a thousand times as long. */
void call_begin(unlocked_call *call);
void call_begin_unlocked(unlocked_call *call);
/* For the option is_cancelled. */
bool call_is_cancelled(void *call);
void call_end(unlocked_call *call);
