/* Releasing the GIL, and taking it back. */
#include "unlocked.h"

#include <time.h>

#define CHECK_MILLISECONDS 100

bool is_check_due(int64_t *next_check) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1000000;
    bool is_due = now >= *next_check;
    if (is_due)
        *next_check = now + CHECK_MILLISECONDS;
    return is_due;
}

void call_begin(unlocked_call *call) {
    *call = (unlocked_call){.thread = pthread_self()};
}

static void unlock(unlocked_call *call) {
    is_check_due(&call->next_check);
    call->state = PyEval_SaveThread();
}

void call_begin_unlocked(unlocked_call *call) {
    call_begin(call);
    unlock(call);
}

bool call_is_cancelled(void *context) {
    unlocked_call *call = context;
    if (call->is_interrupted || !pthread_equal(call->thread, pthread_self()))
        return call->is_interrupted;
    if (call->state && is_check_due(&call->next_check)) {
        call_end(call);
        call->is_interrupted = PyErr_CheckSignals() < 0;
    }
    if (!call->state)
        unlock(call);
    return call->is_interrupted;
}

void call_end(unlocked_call *call) {
    if (call->state)
        PyEval_RestoreThread(call->state);
    call->state = NULL;
}
