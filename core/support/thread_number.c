/* Numbering threads as they first ask. */
#include "thread_number.h"

#include <pthread.h>
#include <stdatomic.h>

static _Atomic uint64_t latest_number;
static _Thread_local uint64_t own_number;

static void forget_number(void) {
    own_number = 0;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_number);
}

uint64_t thread_number(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!own_number) {
        pthread_once(&once, watch_forks);
        own_number = atomic_fetch_add(&latest_number, 1) + 1;
    }
    return own_number;
}
