#include "mapping_guard.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

/* Marks a siginfo that has been through our handler. Linux leaves si_errno at 0 for SIGBUS. */
#define PASSED_ON 0x5350

/* Guards are reused and never freed, so the handler can walk their list without a lock. */
struct mapping_guard {
    _Atomic(uint8_t *) address;
    atomic_size_t length;
    atomic_bool tripped;
    atomic_bool taken;
    mapping_guard *next;
};

static _Atomic(mapping_guard *) guards;
static pthread_mutex_t install_lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction first_displaced;
static struct sigaction last_displaced;
static bool ever_installed;

static bool rescue(const uint8_t *fault) {
    for (mapping_guard *guard = guards; guard; guard = guard->next) {
        uint8_t *address = guard->address;
        size_t length = guard->length;
        if (!address || (uintptr_t)fault - (uintptr_t)address >= length || address != guard->address)
            continue;
        guard->tripped = true;
        return mmap(address, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1,
                    0) != MAP_FAILED;
    }
    return false;
}

static void pass_on(const struct sigaction *action, int number, siginfo_t *info, void *context) {
    bool is_fault = info->si_code > 0;
    if (action->sa_handler == SIG_IGN && !is_fault)
        return;
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN ||
        ((unsigned)action->sa_flags & SA_RESETHAND))
        signal(number, SIG_DFL);
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN)
        raise(number);
    else if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
}

static void on_sigbus(int number, siginfo_t *info, void *context) {
    int saved_errno = errno;
    bool rescued = info->si_code > 0 && rescue(info->si_addr);
    errno = saved_errno;
    if (rescued)
        return;
    /* The handler that we displaced last may have displaced us in its turn, and pass the signal back. */
    bool came_back = info->si_errno == PASSED_ON;
    info->si_errno = PASSED_ON;
    pass_on(came_back ? &first_displaced : &last_displaced, number, info, context);
}

static void install_handler(void) {
    pthread_mutex_lock(&install_lock);
    struct sigaction current;
    sigaction(SIGBUS, NULL, &current);
    bool is_ours = current.sa_sigaction == on_sigbus;
    if (!is_ours)
        last_displaced = current;
    if (!ever_installed)
        first_displaced = current;
    ever_installed = true;
    /* Code that saves and restores a handler with signal() drops SA_SIGINFO. */
    struct sigaction ours = {.sa_sigaction = on_sigbus, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    if (!is_ours || !(current.sa_flags & SA_SIGINFO))
        sigaction(SIGBUS, &ours, NULL);
    pthread_mutex_unlock(&install_lock);
}

mapping_guard *guard_acquire(splitscan_error *error) {
    for (mapping_guard *guard = guards; guard; guard = guard->next)
        if (!atomic_exchange(&guard->taken, true))
            return guard;
    mapping_guard *guard = allocate(1, sizeof *guard, error);
    if (!guard)
        return NULL;
    guard->taken = true;
    guard->next = guards;
    while (!atomic_compare_exchange_weak(&guards, &guard->next, guard))
        ;
    return guard;
}

void guard_release(mapping_guard *guard) {
    if (guard)
        guard->taken = false;
}

bool guard_watch(mapping_guard *guard, void *address, size_t length, splitscan_error *error) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (sigismember(&blocked, SIGBUS))
        return FAIL(error, UNAVAILABLE, "this thread blocks SIGBUS, so a mapping could kill the process");
    install_handler();
    guard->tripped = false;
    guard->length = length;
    guard->address = address;
    return true;
}

void guard_unwatch(mapping_guard *guard) {
    guard->address = NULL;
}

bool guard_tripped(const mapping_guard *guard) {
    return atomic_load_explicit(&guard->tripped, memory_order_relaxed);
}
